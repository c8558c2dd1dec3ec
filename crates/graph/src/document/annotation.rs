use super::Position;

/// Words on the canvas. They change no plant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// Whether it is a frame, which takes the nodes within it along, or else a note.
    pub is_frame: bool,
    /// A frame's title, or a note's words.
    pub text: String,
    /// Its top left corner.
    pub at: Position,
    /// Its width and height.
    pub size: [i32; 2],
}
