use std::process::ExitCode;

/// Why a command did not finish.
pub struct Failure {
    messages: Vec<String>,
    exit_code: u8,
}

impl Failure {
    /// What a shell reports of a program that Ctrl+C has ended.
    pub const INTERRUPTED: u8 = 130;

    pub fn interrupted() -> Self {
        Self { exit_code: Self::INTERRUPTED, ..Self::new("interrupted; nothing was written") }
    }

    pub fn new(message: impl Into<String>) -> Self {
        Self { messages: vec![message.into()], exit_code: 1 }
    }

    /// The command was typed wrongly.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { exit_code: 2, ..Self::new(message) }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.messages.extend(other.messages);
        self
    }

    pub fn report(self) -> ExitCode {
        self.messages.iter().for_each(|message| eprintln!("error: {message}"));
        self.exit_code.into()
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}

#[cfg(feature = "render")]
pub fn without_graphics(cause: impl std::fmt::Display) -> Failure {
    Failure::new(format!(
        "{cause}\n`spinney export GRAPH -o plant.glb` needs neither a display nor a graphics adapter."
    ))
}
