//! The Khronos glTF validator, which `tests/run` installs.

use std::path::PathBuf;
use std::process::Command;

use super::process::finish;

const SCRIPT: &str = "
    for (const file of process.argv.slice(1)) {
        require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(file))).then(({ issues }) => {
            const faults = issues.messages.filter((message) => message.severity <= 1).slice(0, 5);
            console.log(faults.length ? file + JSON.stringify(faults) : 'valid');
        });
    }";

/// Fails on any error or warning.
pub fn assert_valid(files: &[PathBuf]) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/js");
    let run =
        finish(Command::new("node").current_dir(folder).args(["--input-type=commonjs", "-e", SCRIPT]).args(files));
    assert_eq!(run.code, Some(0), "the validator did not run; tests/run installs it\n{}", run.err);
    assert_eq!(run.out.replace("valid\n", ""), "");
    assert_eq!(run.out.lines().count(), files.len());
}
