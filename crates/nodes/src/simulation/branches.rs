//! Which branches a shoot keeps, and which of its buds sprout.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::Vec3;
use spinney_core::Key;

use super::season::{Season, Source, Traits, Work};
use super::stand::{Internode, Shoot};
use crate::growth;

/// A branch is not shed until it has had this long to reach the light.
const TRIAL_YEARS: u32 = 3;
/// A stem that carries fewer metres than this is a twig.
const THIN_LOAD: f32 = 4.0;

/// About the way that a bud at this angle would grow. It only picks a cell, so a table will do.
#[inline]
fn outward(around: f32) -> Vec3 {
    static WAYS: LazyLock<[Vec3; 32]> =
        LazyLock::new(|| std::array::from_fn(|way| growth::tilted(1.0, way as f32 * TAU / 32.0)));
    WAYS[(around * (32.0 / TAU) + 32.5) as i32 as usize % 32]
}

impl Season<'_> {
    /// Hands on the branches that earn their keep, and the buds that find light and room. Returns how many
    /// internodes it takes to bear the former.
    pub fn bear(
        &self,
        work: &Work,
        traits: &Traits,
        (index, first): (u32, u32),
        internodes: &mut [Internode],
        borne: &mut Vec<Work>,
    ) -> usize {
        let Source::Grown(was) = work.source else { return 0 };
        let (habit, shoot) = (&self.world.habit, &work.shoot);
        let mut children = self.takings.shoots[was].children.clone().map(|child| child as usize).peekable();
        let (mut path, mut bearing) = (shoot.path, 0);
        for (node, internode) in (0..).zip(internodes) {
            path += internode.length;
            let (parent, Internode { end: position, frame, load, .. }) = (Some((index, first + node)), *internode);
            // Most parents are twigs, too thin for it to show.
            let lead = || if load < THIN_LOAD { 0.0 } else { habit.radius(load) };
            let seat = Some((was as u32, shoot.internodes.start + node));
            while let Some(child) = children.next_if(|&child| self.last.shoots[child].parent == seat) {
                if self.keeps(child, position) {
                    let shoot = Shoot { parent, ..self.last.shoots[child].clone() };
                    borne.push(Work { shoot, source: Source::Grown(child), position, frame, lead: lead() });
                    bearing = node as usize + 1;
                }
            }
            if !internode.leafy || internode.dormant == 0 {
                continue;
            }
            // A bud wakes only if it gets light itself, and has more to gain a twig's length away.
            let (chance, own_gain) =
                (traits.branching * internode.length, 1.5 * (self.light.at(position) - habit.least_light));
            for bud in 0..habit.pattern.together {
                let number = u64::from(node * habit.pattern.together + bud);
                let luck = self.draw(shoot.key, 1 + number).unit();
                if internode.dormant & 1 << bud == 0 || luck >= chance * own_gain {
                    continue;
                }
                let around = habit.pattern.seat(Key(self.world.key.0 ^ shoot.key.0), number).1;
                let (light, room) = self.light.and_room(position + frame * outward(around) * habit.room);
                if luck < chance * (light - habit.least_light) * room {
                    let key = shoot.key.with(number);
                    internode.dormant &= !(1 << bud);
                    let control = habit.apical_control;
                    let held_back = control
                        * (0.72 + 0.14 * control * control + 0.2 * (1.0 - control / 2.0) * self.draw(key, 2).signed());
                    let vigour = shoot.vigour * (1.0 - held_back) * (1.0 - 0.3 * self.draw(key, 3).unit());
                    // Limbs differ the most, and twigs hardly at all.
                    let early = (1.0 - path / (0.8 * habit.reach)).max(0.0);
                    let stamina =
                        (shoot.stamina * (1.0 + habit.billows * early * self.draw(key, 4).signed())).clamp(0.4, 1.4);
                    let order = shoot.order + 1;
                    let shoot = Shoot {
                        key,
                        parent,
                        order,
                        internodes: 0..0,
                        path,
                        vigour,
                        stamina,
                        dead: false,
                        born: self.last.year as u16,
                        ..*shoot
                    };
                    borne.push(Work { shoot, source: Source::Bud(around), position, frame, lead: lead() });
                }
            }
        }
        bearing
    }

    /// Whether a branch gathers enough light for its wood, against its whole tree, and stands above the clear trunk.
    fn keeps(&self, child: usize, seat: Vec3) -> bool {
        let (habit, shoot, taking) = (&self.world.habit, &self.last.shoots[child], &self.takings.shoots[child]);
        let tree = &self.takings.trees[self.world.origins[shoot.origin as usize].tree as usize];
        if self.last.year < u32::from(shoot.born) + TRIAL_YEARS {
            return true;
        }
        let browsed = shoot.order == 1 && seat.y < self.browse_line(shoot);
        !browsed && taking.light * tree.wood > habit.shedding * tree.light * taking.wood
    }

    /// The height below which a trunk loses its branches, and no tip grows down.
    pub fn browse_line(&self, shoot: &Shoot) -> f32 {
        let origin = &self.world.origins[shoot.origin as usize];
        origin.ground + self.world.habit.clear_trunk.min(self.takings.trees[origin.tree as usize].height / 3.0)
    }
}
