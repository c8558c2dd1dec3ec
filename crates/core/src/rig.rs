//! Bones, the clips that move them, and the poses that those give.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

/// What is asked of a rig.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rigging {
    /// The most joints, from 3 to 256.
    pub joints: u32,
    /// The seconds of the clip `grow`, and the share of its angle by which a branch starts folded.
    pub grow: Option<(f32, f32)>,
    /// The seconds of the clip `sway-loop`, and the radians that a slender branch swings.
    pub sway: Option<(f32, f32)>,
}

/// The joints that move one vertex, as glTF has them. The weights add up to 255.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Skin {
    /// Zero where the weight is.
    pub joints: [u8; 4],
    /// Only the first two are used.
    pub weights: [u8; 4],
}

/// An even scaling, a turn and a shift, in that order.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Similarity {
    /// The turn.
    pub rotation: Quat,
    /// The shift.
    pub translation: Vec3,
    /// The scaling.
    pub scale: f32,
}

impl Similarity {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3::ZERO, scale: 1.0 };

    /// Where it takes `point`.
    #[inline]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.rotation * point * self.scale + self.translation
    }

    /// `inner`, and then this.
    #[must_use]
    pub fn around(&self, inner: &Self) -> Self {
        let rotation = (self.rotation * inner.rotation).normalize();
        Self { rotation, translation: self.apply(inner.translation), scale: self.scale * inner.scale }
    }

    /// What undoes it.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let (rotation, scale) = (self.rotation.conjugate(), self.scale.recip());
        Self { rotation, translation: rotation * -self.translation * scale, scale }
    }
}

/// A pivot on a stem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// Always an earlier one. Only the first joint has none, and it never moves.
    pub parent: Option<u8>,
    /// Its frame in the full-grown plant. Y runs along the stem.
    pub rest: Similarity,
    /// Where its bone ends in that plant.
    pub end: Vec3,
}

/// One joint's keys in a clip. An empty list leaves it at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// In its parent's frame.
    pub rotations: Vec<Quat>,
    /// Compounded with its parent's.
    pub scales: Vec<f32>,
}

/// An animation. Its keys are evenly spaced, from the start to the very end.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// It loops if this ends in `-loop`.
    pub name: &'static str,
    /// Its length.
    pub seconds: f32,
    /// The length of every list of keys that is not empty. Two or more.
    pub keys: usize,
    /// One for each joint.
    pub tracks: Vec<Track>,
    /// How far the leaves are closed, from 0 to 1.
    pub closed: Vec<f32>,
}

impl Clip {
    /// Whether it ends as it starts.
    pub fn loops(&self) -> bool {
        self.name.ends_with("-loop")
    }
}

/// A plant at one moment of a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// For each joint, what takes its vertices from rest to their places.
    pub joints: Vec<Similarity>,
    /// The share of its closing offset by which each vertex moves first.
    pub closed: f32,
}

/// A model's joints and clips.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    /// Parents first.
    pub joints: Vec<Joint>,
    /// Any number.
    pub clips: Vec<Clip>,
}

impl Rig {
    /// A joint's frame at rest, in its parent's.
    pub fn local_rest(&self, joint: &Joint) -> Similarity {
        joint.parent.map_or(joint.rest, |parent| self.joints[usize::from(parent)].rest.inverse().around(&joint.rest))
    }

    /// The pose at `seconds` into one of its clips, which repeats if it loops and otherwise holds its ends.
    pub fn pose(&self, clip: &Clip, seconds: f32) -> Pose {
        let through = seconds / clip.seconds;
        let at = if clip.loops() { through.rem_euclid(1.0) } else { through.clamp(0.0, 1.0) } * (clip.keys - 1) as f32;
        let key = (at as usize).min(clip.keys - 2);
        let (pair, share) = (key..key + 2, at - key as f32);
        let blend = |keys: &[f32], rest| keys.get(pair.clone()).map_or(rest, |two| two[0] + (two[1] - two[0]) * share);

        let mut frames: Vec<Similarity> = Vec::with_capacity(self.joints.len());
        for (joint, track) in self.joints.iter().zip(&clip.tracks) {
            let rest = self.local_rest(joint);
            let rotation = track.rotations.get(pair.clone()).map_or(rest.rotation, |two| two[0].slerp(two[1], share));
            let local = Similarity { rotation, scale: blend(&track.scales, 1.0), ..rest };
            frames.push(joint.parent.map_or(local, |parent| frames[usize::from(parent)].around(&local)));
        }
        let joints = frames.iter().zip(&self.joints).map(|(frame, joint)| frame.around(&joint.rest.inverse()));
        Pose { joints: joints.collect(), closed: blend(&clip.closed, 0.0) }
    }

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        let tracks = self.clips.iter().flat_map(|clip| &clip.tracks);
        tracks.map(|track| size_of_val(&track.rotations[..]) + size_of_val(&track.scales[..])).sum()
    }
}
