use std::process::ExitCode;

/// Why a command did not finish.
pub struct Failure {
    messages: Vec<String>,
    exit_code: u8,
}

impl Failure {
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
