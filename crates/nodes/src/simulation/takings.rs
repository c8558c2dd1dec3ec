//! What each part of a tree carries and what light it gathers, summed from the tips to the ground.

use std::ops::Range;

use rayon::prelude::*;

use super::light::Light;
use super::stand::{Internode, Origin, Stand};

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
    pub fn count(origins: &[Origin], stand: &Stand, light: &Light) -> Self {
        let trees = origins.iter().map(|origin| origin.tree as usize + 1).max().unwrap_or(0);
        let mut all = Self {
            shoots: vec![Taking::default(); stand.shoots.len()],
            carried: vec![0.0; stand.internodes.len()],
            trees: vec![Tree::default(); trees],
        };
        let lit =
            |internode: &Internode| (internode.length, if internode.leafy { light.at(internode.end) } else { 0.0 });
        let lit: Vec<(f32, f32)> = stand.internodes.par_iter().with_min_len(4096).map(lit).collect();
        for (index, shoot) in stand.shoots.iter().enumerate().rev() {
            let (mut gathered, mut wood, origin) = (all.shoots[index].light, 0.0, &origins[shoot.origin as usize]);
            for ((length, light), carried) in lit[shoot.run()].iter().zip(&mut all.carried[shoot.run()]).rev() {
                wood += *carried + length;
                *carried = wood;
                gathered += length * light;
            }
            (all.shoots[index].light, all.shoots[index].wood) = (gathered, wood);
            let tree = &mut all.trees[origin.tree as usize];
            tree.height = tree.height.max(stand.internodes[shoot.run().end - 1].end.y - origin.ground);
            let Some((parent, node)) = shoot.parent else {
                (tree.light, tree.wood) = (tree.light + gathered, tree.wood + wood);
                continue;
            };
            all.carried[node as usize] += wood;
            let parent = &mut all.shoots[parent as usize];
            parent.light += gathered;
            parent.children = index as u32..parent.children.end.max(index as u32 + 1);
        }
        all
    }
}
