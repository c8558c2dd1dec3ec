//! What each part of a tree carries and what light it gathers, summed from the tips to the ground.

use std::ops::Range;

use rayon::prelude::*;

use super::light::Light;
use super::stand::{Origin, Stand};

/// The sums over a shoot and all that grows on it.
#[derive(Clone, Default)]
pub struct Taking {
    /// Metres of leafy stem, each times its light.
    pub light: f32,
    /// Metres of stem.
    pub wood: f32,
    /// The shoots that it bears, which lie together in the stand.
    pub children: Range<u32>,
}

/// The same sums over a whole tree, and the height of its highest tip above its ground.
#[derive(Clone, Default)]
pub struct Tree {
    pub light: f32,
    pub wood: f32,
    pub height: f32,
}

pub struct Takings {
    pub shoots: Vec<Taking>,
    /// For each internode, the metres of stem from its start outward.
    pub carried: Vec<f32>,
    pub trees: Vec<Tree>,
}

impl Takings {
    /// The wood. It needs no light, so it can be summed while that is cast.
    pub fn weigh(origins: &[Origin], stand: &Stand) -> Self {
        let trees = origins.iter().map(|origin| origin.tree as usize + 1).max().unwrap_or(0);
        let mut all = Self {
            shoots: vec![Taking::default(); stand.shoots.len()],
            carried: vec![0.0; stand.internodes.len()],
            trees: vec![Tree::default(); trees],
        };
        for (index, shoot) in stand.shoots.iter().enumerate().rev() {
            let (mut wood, origin) = (0.0, &origins[shoot.origin as usize]);
            for (internode, carried) in stand.internodes[shoot.run()].iter().zip(&mut all.carried[shoot.run()]).rev() {
                wood += *carried + internode.length;
                *carried = wood;
            }
            all.shoots[index].wood = wood;
            let tree = &mut all.trees[origin.tree as usize];
            tree.height = tree.height.max(stand.internodes[shoot.run().end - 1].end.y - origin.ground);
            let Some((parent, node)) = shoot.parent else {
                tree.wood += wood;
                continue;
            };
            all.carried[node as usize] += wood;
            let parent = &mut all.shoots[parent as usize];
            parent.children = index as u32..parent.children.end.max(index as u32 + 1);
        }
        all
    }

    /// Adds the light.
    pub fn gather(&mut self, origins: &[Origin], stand: &Stand, light: &Light) {
        self.shoots.par_iter_mut().zip(&stand.shoots).with_min_len(1024).for_each(|(taking, shoot)| {
            let leafy = stand.internodes[shoot.run()].iter().rev().take_while(|internode| internode.leafy);
            taking.light = leafy.map(|internode| internode.length * light.at(internode.end)).sum();
        });
        for (index, shoot) in stand.shoots.iter().enumerate().rev() {
            let gathered = self.shoots[index].light;
            match shoot.parent {
                Some((parent, _)) => self.shoots[parent as usize].light += gathered,
                None => self.trees[origins[shoot.origin as usize].tree as usize].light += gathered,
            }
        }
    }
}
