//! A graph from a stranger can embed only real images and meshes.

use crate::support::graphs::graph;
use crate::support::process::{Folder, assert_mentions};

fn refusal(folder: &Folder, lines: &str, file: &str) -> String {
    graph(&lines.replace('@', folder.path(file).to_str().unwrap())).model().unwrap_err().to_string()
}

fn secret() -> String {
    "The quick brown fox keeps a key: Zm9vYmFyQmF6UXV4.\n".repeat(200)[..8192].into()
}

#[test]
fn text_is_no_image_mesh_or_terrain_under_any_name() {
    let folder = Folder::new();
    for extension in ["txt", "png", "tga", "tif", "exr", "raw", "r16", "obj", "glb", "gltf"] {
        let file = format!("secret.{extension}");
        folder.write(&file, secret());
        for lines in [
            "it terrain file=@",
            "it mesh file=@\nshown prop organ<it",
            "it image file=@\nskin material image<it\ntrunk trunk material<skin",
        ] {
            assert_mentions(&refusal(&folder, lines, &file), &["node `it`", &file]);
        }
    }
}

#[test]
fn a_gltf_takes_vertices_only_from_a_bin_file_of_its_own() {
    let folder = Folder::new();
    graph("trunk trunk sides=3 segments=1").export(folder.path("whole.gltf")).unwrap();
    let whole = folder.text("whole.gltf");
    ["secret.bin", "pack/secret.txt", "pack/data:secret"]
        .into_iter()
        .for_each(|file| drop(folder.write(file, secret())));
    let mut uris = vec!["secret.txt", "data:secret", "../secret.bin", "%2E%2E/secret.bin", "..\\\\secret.bin"];
    let absolute = folder.path("secret.bin").display().to_string();
    uris.push(&absolute);
    #[cfg(unix)]
    uris.push(std::os::unix::fs::symlink("secret.txt", folder.path("pack/link.bin")).map(|()| "link.bin").unwrap());
    for uri in uris {
        folder.write("pack/a.gltf", format!("{}{uri}\"}}]}}", &whole[..whole.find("data:").unwrap()]));
        let message = refusal(&folder, "it mesh file=@\nshown prop organ<it", "pack/a.gltf");
        assert!(
            message.contains("not a .bin file in") || message.contains("a link to another kind"),
            "{uri}: {message}"
        );
    }
}

#[test]
fn an_export_spares_a_file_that_a_graph_within_the_graph_reads() {
    let folder = Folder::new();
    graph("trunk trunk").export(folder.path("outer.glb")).unwrap();
    graph(&format!("it mesh file={}\nshown prop organ<it", folder.path("outer.glb").display()))
        .save(folder.path("inner.ron"))
        .unwrap();
    graph(&format!("it graph file={}", folder.path("inner.ron").display())).save(folder.path("outer.ron")).unwrap();
    assert_mentions(&folder.run("export outer.ron -o .").err, &["outer.glb", "reads this file"]);
}
