//! Choosing a file: in the system's dialog, or in the editor's own where the system has none.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use egui_file_dialog::{DialogState, FileDialog};

use crate::{prompt, widgets};

/// rfd answers for a missing dialog just as for Cancel, but sooner than any person could.
const TOO_SOON: Duration = Duration::from_millis(600);

#[derive(Clone)]
pub struct Request {
    pub title: &'static str,
    pub folder: PathBuf,
    /// A kind of file and its extensions; a new file with none of them gets the first.
    pub filter: Option<(&'static str, &'static [&'static str])>,
    pub pick: Pick,
}

#[derive(Clone)]
pub enum Pick {
    /// One that exists.
    File,
    Folder,
    /// One that will be written, with the name to offer.
    NewFile(String),
}

pub enum Answer {
    Waiting,
    Cancelled,
    Chosen(PathBuf),
    /// An extension was added, and the dialog never asked about replacing the file that this names.
    Unconfirmed(PathBuf),
}

enum Dialog {
    System(mpsc::Receiver<(Option<PathBuf>, Duration)>),
    Own(Box<FileDialog>),
}

pub struct Picker {
    request: Request,
    dialog: Dialog,
    /// Whether the next field to take the focus holds a name or a path that typing should replace.
    select_next: bool,
}

impl Picker {
    pub fn open(ctx: &egui::Context, request: Request, try_system: bool) -> Self {
        Self {
            select_next: matches!(request.pick, Pick::NewFile(_)),
            dialog: if try_system { system_dialog(ctx, request.clone()) } else { own_dialog(&request) },
            request,
        }
    }

    pub fn is_system(&self) -> bool {
        matches!(self.dialog, Dialog::System(_))
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Answer {
        prompt::veil(ctx);
        let [slash, escape] =
            [egui::Key::Slash, egui::Key::Escape].map(|key| ctx.input(|input| input.key_pressed(key)));
        self.select_next |= slash && ctx.memory(egui::Memory::focused).is_none();
        match &mut self.dialog {
            Dialog::System(answer) => match answer.try_recv() {
                Err(mpsc::TryRecvError::Empty) => Answer::Waiting,
                Ok((Some(path), _)) => self.completed(path),
                Ok((None, taken)) if taken > TOO_SOON => Answer::Cancelled,
                _ => {
                    self.dialog = own_dialog(&self.request);
                    ctx.request_repaint();
                    Answer::Waiting
                }
            },
            Dialog::Own(dialog) => match dialog.update(ctx).state() {
                DialogState::Open => {
                    if let Some(field) =
                        ctx.memory(egui::Memory::focused).filter(|_| std::mem::take(&mut self.select_next))
                    {
                        widgets::select_all(ctx, field);
                    }
                    // The dialog's own Escape would only leave its text field.
                    if escape { Answer::Cancelled } else { Answer::Waiting }
                }
                DialogState::Selected(path) => self.completed(path),
                _ => Answer::Cancelled,
            },
        }
    }

    fn completed(&self, mut path: PathBuf) -> Answer {
        let filter = self.request.filter.filter(|_| matches!(self.request.pick, Pick::NewFile(_)));
        let Some((_, extensions)) = filter.filter(|(_, extensions)| !ends_in(&path, extensions)) else {
            return Answer::Chosen(path);
        };
        path.add_extension(extensions[0]);
        if path.exists() { Answer::Unconfirmed(path) } else { Answer::Chosen(path) }
    }
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|given| extensions.iter().any(|known| given.eq_ignore_ascii_case(known)))
}

/// On a thread of its own, so that the window keeps answering the desktop.
fn system_dialog(ctx: &egui::Context, request: Request) -> Dialog {
    let (ctx, (sender, receiver)) = (ctx.clone(), mpsc::channel());
    std::thread::spawn(move || {
        let dialog = rfd::FileDialog::new().set_title(request.title).set_directory(request.folder);
        let dialog =
            request.filter.into_iter().fold(dialog, |dialog, (name, extensions)| dialog.add_filter(name, extensions));
        let started = Instant::now();
        let path = match request.pick {
            Pick::NewFile(name) => dialog.set_file_name(name).save_file(),
            Pick::File => dialog.pick_file(),
            Pick::Folder => dialog.pick_folder(),
        };
        sender.send((path, started.elapsed())).ok();
        ctx.request_repaint();
    });
    Dialog::System(receiver)
}

fn own_dialog(request: &Request) -> Dialog {
    let mut dialog = FileDialog::new().title(request.title).initial_directory(request.folder.clone()).as_modal(false);
    dialog = dialog.anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]).default_size([760.0, 440.0]);
    if let Some((name, extensions)) = request.filter {
        dialog = dialog.add_file_filter(name, Arc::new(|path| ends_in(path, extensions))).default_file_filter(name);
    }
    match &request.pick {
        Pick::NewFile(name) => {
            dialog = dialog.default_file_name(name);
            dialog.save_file();
        }
        Pick::File => dialog.select_file(),
        Pick::Folder => dialog.select_directory(),
    }
    Dialog::Own(Box::new(dialog))
}
