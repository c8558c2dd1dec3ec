//! What moves the model in a frame, and the uniform that tells the shaders.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use spinney_core::{Model, Rig, Similarity, Wind};

/// The name under which the wind is listed among the clips.
pub const WIND: &str = "wind";
/// The wind never repeats; this much of it can be scrubbed.
const WIND_SECONDS: f32 = 60.0;

/// One way in which a model can move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playable {
    /// A clip's, or `wind`.
    pub name: &'static str,
    /// Its length.
    pub seconds: f32,
    /// Whether it goes on after that.
    pub endless: bool,
}

/// A time in one of those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Its name. A model that has none of that name stands at rest.
    pub of: &'static str,
    /// From its start.
    pub seconds: f32,
}

/// Which vertex shader draws the plant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gait {
    Still,
    Blown,
    Posed,
    /// At spots that the culling listed.
    Scattered,
    ScatteredBlown,
    /// On a blade's springs.
    Flower,
}

/// The shaders' `Motion`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MotionUniform {
    wind: Vec4,
    pace: f32,
    seconds: f32,
    closed: f32,
    measure: u32,
    joints: [Similarity; 256],
}

impl MotionUniform {
    pub fn measuring(self, measure: u32) -> Self {
        Self { measure, ..self }
    }
}

/// All that is needed of a model to play it.
#[derive(Default)]
pub(crate) struct Movements {
    pub rig: Option<Rig>,
    pub wind: Option<Wind>,
}

impl Movements {
    pub fn of(model: &Model) -> Self {
        Self { rig: model.rig.clone(), wind: model.wind }
    }

    /// The wind, if that is what is playing.
    pub fn blowing(&self, moment: Option<Moment>) -> Option<Wind> {
        self.wind.filter(|_| moment.is_some_and(|moment| moment.of == WIND))
    }

    pub fn playables(&self) -> Vec<Playable> {
        let clips = self.rig.iter().flat_map(|rig| &rig.clips);
        let clips = clips.map(|clip| Playable { name: clip.name, seconds: clip.seconds, endless: clip.loops() });
        clips.chain(self.wind.map(|_| Playable { name: WIND, seconds: WIND_SECONDS, endless: true })).collect()
    }

    pub fn at(&self, moment: Option<Moment>) -> (Gait, MotionUniform) {
        let mut uniform = MotionUniform { joints: [Similarity::IDENTITY; 256], ..MotionUniform::zeroed() };
        let Some(Moment { of, seconds }) = moment else { return (Gait::Still, uniform) };
        if let Some(Wind { direction, speed, gusts, pace }) = self.blowing(moment) {
            return (Gait::Blown, MotionUniform { wind: (direction, speed, gusts).into(), pace, seconds, ..uniform });
        }
        let pose =
            self.rig.as_ref().and_then(|rig| Some(rig.pose(rig.clips.iter().find(|clip| clip.name == of)?, seconds)));
        let Some(pose) = pose else { return (Gait::Still, uniform) };
        uniform.joints[..pose.joints.len()].copy_from_slice(&pose.joints);
        (Gait::Posed, MotionUniform { closed: pose.closed, ..uniform })
    }
}
