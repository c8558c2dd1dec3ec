//! The real program in a real window, on a display of its own.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use spinney::Graph;

use crate::support::process::{Folder, assert_mentions, finish, without_adapter};
use crate::support::validator::assert_valid;

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn start() -> Self {
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1600x900x24".split(' ');
        let mut server =
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: Running(server) }
    }

    fn xdotool(&self, arguments: &str) -> String {
        finish(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.name)).out
    }

    /// Waits for a window with this title, and gives it the keyboard.
    fn await_title(&self, title: &str) {
        let search = format!("search --onlyvisible --name ^{}.-.Spinney$", title.replace('*', "\\*"));
        eventually(title, || !self.xdotool(&search).is_empty());
        self.xdotool(&format!("{search} windowfocus --sync"));
    }

    fn drag(&self, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        self.xdotool(&format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"));
    }

    /// Accepts the name that the file dialog offers, once it has opened.
    fn accept_dialog(&self, folder: &Folder, name: &str) {
        eventually(name, || {
            self.xdotool("sleep 0.5 key Return sleep 0.5");
            folder.path(name).exists()
        });
    }
}

fn eventually(what: &str, mut done: impl FnMut() -> bool) {
    let reached = (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(200));
        done()
    });
    assert!(reached, "gave up waiting for {what}");
}

#[test]
fn a_tree_is_built_saved_reopened_and_exported_with_mouse_and_keys() {
    let (display, folder) = (Display::start(), Folder::new());
    let launch = |arguments: &str| Running(folder.command(arguments).env("DISPLAY", &display.name).spawn().unwrap());
    let quit = |mut editor: Running| {
        eventually("the editor to quit", || {
            display.xdotool("key Escape key ctrl+q sleep 0.5");
            editor.0.try_wait().unwrap().is_some()
        });
        assert!(editor.0.wait().unwrap().success());
    };

    let editor = launch("");
    display.await_title(spinney::LIBRARY.0[0].0);
    display.xdotool("mousemove 300 300 key ctrl+n");
    display.await_title("plant");
    for (keys, query) in [("shift+a", "trunk"), ("Tab", "recurse"), ("shift+a", "output")] {
        display.xdotool(&format!(
            "mousemove {} key {keys} type {query}",
            if query == "output" { "300 380" } else { "260 80" }
        ));
        display.xdotool("key Return");
    }
    // From the output's pin to a node's title, which gives the wire its output.
    display.drag([300, 422], [540, 92]);
    display.await_title("plant*");
    display.xdotool("key ctrl+s");
    display.accept_dialog(&folder, "plant.ron");
    quit(editor);
    assert!(Graph::open(folder.path("plant.ron")).unwrap().model().unwrap().triangles() > 5000);

    let editor = launch("plant.ron");
    display.await_title("plant");
    display.xdotool("key ctrl+e");
    display.accept_dialog(&folder, "plant.glb");
    quit(editor);
    folder.ok("export plant.ron -o command.glb");
    assert!(folder.read("plant.glb") == folder.read("command.glb"));
    assert_valid(&[folder.path("plant.glb")]);
}

#[test]
fn edits_are_offered_back_after_a_kill() {
    let (display, folder) = (Display::start(), Folder::new());
    folder.ok("new cactus");
    let seed = || Graph::open(folder.path("cactus.ron")).unwrap().document().seed();
    let (first, launch) =
        (seed(), || Running(folder.command("cactus.ron").env("DISPLAY", &display.name).spawn().unwrap()));
    let editor = launch();
    display.await_title("cactus");
    display.xdotool("key r");
    let aside = || std::fs::read_dir(folder.path(".config/spinney/unsaved")).into_iter().flatten().flatten();
    eventually("the edit to be written aside", || {
        aside().any(|file| file.path().extension().is_some_and(|end| end == "ron"))
    });
    drop(editor);

    let _editor = launch();
    display.await_title("cactus");
    display.xdotool("key Return");
    display.await_title("cactus*");
    display.xdotool("key ctrl+s");
    eventually("the save to leave nothing aside", || seed() == first + 1 && aside().count() == 0);
}

#[test]
fn with_a_display_but_no_adapter_the_editor_says_so() {
    let (display, folder) = (Display::start(), Folder::new());
    let run = finish(without_adapter(&mut folder.command("")).env("DISPLAY", &display.name));
    assert_eq!(run.code, Some(1));
    assert_mentions(&run.err, &["no graphics adapter", "spinney export"]);
}
