//! However an export ends, the files that were there are whole.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::support::process::{Folder, assert_mentions};

/// Each with the file that it would replace.
const EXPORTS: [(&str, &str); 5] = [
    ("tumbleweed -o out/a.glb", "out/a.glb"),
    ("tumbleweed -o out/a.gltf", "out/a.gltf"),
    ("lowpoly_forest -o out/a.csv", "out/a.csv"),
    ("tumbleweed --target godot -o out", "out/tumbleweed.tscn"),
    ("tumbleweed --target three -o out", "out/tumbleweed.glb"),
];

fn assert_spared(line: &str, mode: u32, complaint: Option<&str>) {
    for (export, file) in EXPORTS {
        let folder = Folder::new();
        folder.write(file, "old");
        set_permissions(folder.path("out"), Permissions::from_mode(mode)).unwrap();
        let run = folder.run_after(line, &format!("export {export}"));
        set_permissions(folder.path("out"), Permissions::from_mode(0o755)).unwrap();
        assert_eq!((run.code, &*folder.text(file)), (complaint.map(|_| 1), "old"), "{export}: {}", run.err);
        if let Some(complaint) = complaint {
            assert_mentions(&run.err, &["cannot write", complaint]);
            assert_eq!(folder.path("out").read_dir().unwrap().count(), 1, "{export} left something behind");
        }
    }
}

#[test]
fn a_kill_in_the_middle_of_a_file() {
    // The signal comes with the byte that passes the limit.
    assert_spared("ulimit -c 0; ulimit -f 8; exec", 0o755, None);
}

#[test]
fn a_disk_that_fills() {
    assert_spared("trap '' XFSZ; ulimit -f 8; exec", 0o755, Some("too large"));
}

#[test]
fn a_read_only_folder() {
    // Root may write anywhere, unless it gives that up.
    assert_spared("exec $([ $(id -u) = 0 ] && echo setpriv --bounding-set -dac_override)", 0o555, Some("denied"));
}

#[test]
fn ctrl_c_in_a_batch() {
    let folder = Folder::new();
    folder.write("out/tumbleweed_1.glb", "old");
    let mut export = folder
        .command("export tumbleweed --variants 9999 -o out")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_begun = || {
        let mut aside =
            folder.path("out").read_dir().unwrap().flatten().filter_map(|entry| entry.path().read_dir().ok());
        aside.any(|files| files.count() > 2)
    };
    while !has_begun() {
        assert!(export.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(Command::new("/bin/sh").args(["-c", &format!("kill -INT {}", export.id())]).status().unwrap().success());
    assert_eq!(export.wait().unwrap().code(), Some(130));
    assert!(folder.text("out/tumbleweed_1.glb") == "old" && folder.path("out").read_dir().unwrap().count() == 1);
}
