//! The keys of the two clips.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use spinney_core::{Clip, Joint, Key, Rig, Track, ramp};

const GROW_KEYS: usize = 49;
const SWAY_KEYS_A_SECOND: f32 = 12.0;
/// The fewest keys that draw one swing.
const KEYS_A_SWING: f32 = 8.0;

/// What a joint is to the clips.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub kind: Kind,
    pub key: Key,
    /// Metres of stem between it and the ground.
    pub path: f32,
    /// How far its wood reaches from it.
    pub reach: f32,
    pub suppleness: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// It never moves.
    #[default]
    Ground,
    /// The foot of a stem that stands alone.
    Trunk,
    /// Further along the same line of growth.
    Onward,
    /// The base of a branch, with its parent's heading there.
    Branch(Vec3),
}

fn keyed<T>(keys: usize, value: impl Fn(f32) -> T) -> Vec<T> {
    (0..keys).map(|key| value(key as f32 / (keys - 1) as f32)).collect()
}

/// Growth runs out along the wood from the ground, so a joint starts after its parent and ends after it.
pub fn grow(rig: &Rig, roles: &[Role], seconds: f32, fold: f32) -> Clip {
    let longest = roles.iter().map(|role| role.path).fold(1e-9, f32::max);
    let mut tracks = Vec::with_capacity(roles.len());
    let mut starts: Vec<f32> = Vec::with_capacity(roles.len());
    for (joint, role) in rig.joints.iter().zip(roles) {
        let own = 0.42 * role.path / longest - 0.12
            + if matches!(role.kind, Kind::Branch(_)) { 0.05 * role.key.unit() } else { 0.0 };
        let start = joint.parent.map_or(own, |parent| own.max(starts[usize::from(parent)]));
        starts.push(start);
        let end = 0.72 + 0.4 * (start + 0.12);
        // A branch shoots out and then slows, or its parent's scale would keep it small for most of the clip.
        let left = |at: f32| {
            (1.0 - ramp(start, end, at)) * if role.kind == Kind::Trunk { 1.0 } else { 1.0 - ramp(start, end, at) }
        };
        let scales = |least: f32| keyed(GROW_KEYS, |at| 1.0 - (1.0 - least) * left(at));
        tracks.push(match role.kind {
            Kind::Ground => Track::default(),
            Kind::Trunk => Track { scales: scales(0.05), ..Track::default() },
            Kind::Onward => Track { scales: scales(0.94), ..Track::default() },
            Kind::Branch(parent_heading) => {
                let along_parent = Quat::from_rotation_arc(Vec3::Y, joint.rest.rotation.inverse() * parent_heading);
                let rest = rig.local_rest(joint).rotation;
                let folded = |at: f32| fold * (1.0 - ramp(start + 0.15, end + 0.05, at));
                let rotations =
                    keyed(GROW_KEYS, |at| (rest * Quat::IDENTITY.slerp(along_parent, folded(at))).normalize());
                Track { rotations, scales: scales(0.02) }
            }
        });
    }
    Clip { name: "grow", seconds, keys: GROW_KEYS, tracks, closed: keyed(GROW_KEYS, |at| 1.0 - ramp(0.62, 1.0, at)) }
}

/// Each joint swings two ways, a whole number of times, so that the end meets the start.
pub fn sway(rig: &Rig, roles: &[Role], seconds: f32, angle: f32) -> Clip {
    let steps = (seconds * SWAY_KEYS_A_SECOND).max(2.0 * KEYS_A_SWING) as usize;
    let track = |(joint, role): (&Joint, &Role)| {
        let amount = angle
            * role.suppleness
            * match role.kind {
                Kind::Ground | Kind::Trunk => return Track::default(),
                Kind::Onward => 0.45,
                Kind::Branch(_) => 1.0,
            };
        let [first, second] = [0, 1].map(|way| {
            let (key, most) = (role.key.with(way), (steps as f32 / KEYS_A_SWING).floor());
            let swings = (seconds * (0.6 + 0.4 * key.with(0).unit()) / role.reach.sqrt()).round().clamp(1.0, most);
            let (phase, amount) = (key.with(1).unit(), amount * (0.5 + 0.5 * key.with(2).unit()));
            move |step: usize| amount * libm::sinf(TAU * (swings * (step % steps) as f32 / steps as f32 + phase))
        });
        let rest = rig.local_rest(joint).rotation;
        let swung = |step| (rest * Quat::from_xyzw(first(step) / 2.0, 0.0, second(step) / 2.0, 1.0)).normalize();
        Track { rotations: (0..=steps).map(swung).collect(), ..Track::default() }
    };
    let tracks = rig.joints.iter().zip(roles).map(track).collect();
    Clip { name: "sway-loop", seconds, keys: steps + 1, tracks, closed: Vec::new() }
}
