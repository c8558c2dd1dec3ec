//! What must hold of whatever a graph gives.

use spinney::{Asset, Graph};
use spinney_export::{Format, Gltf, Origin, Textures};

use super::surface::assert_sound;

/// The GLB of a graph's first level, or none if a node or the exporter says why not.
pub fn glb_or_clear_error(graph: &Graph, context: &str) -> Option<Vec<u8>> {
    let level = graph.level(0).inspect_err(|error| {
        assert!(error.problem.node().is_some() && !error.to_string().contains("internal"), "{context}: {error}");
    });
    let (asset, textures, mut glb) = (Asset::new(vec![level.ok()?]), Textures::default(), Vec::new());
    assert_sound(&asset.levels[0].model, context);
    let gltf = Gltf::new(&asset, &Origin::default(), &textures).inspect_err(|error| {
        assert!(
            matches!(error, spinney_export::Error::Empty | spinney_export::Error::TooLarge(_)),
            "{context}: {error}"
        );
    });
    gltf.ok()?.write(Format::Glb, &mut glb).unwrap();
    // JSON has no NaN, which is written as null.
    let json = gltf::Glb::from_slice(&glb).unwrap().json;
    assert!(!json.windows(4).any(|word| word == b"null"), "{context}: {}", String::from_utf8_lossy(&json));
    Some(glb)
}
