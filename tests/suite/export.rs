use glam::{Quat, Vec2, Vec3};
use serde_json::{Value, json};
use spinney::{Asset, Graph, LIBRARY, Model};

use crate::support::graphs::{TREE, graph};
use crate::support::process::{Folder, assert_mentions};
use crate::support::validator::assert_valid;

pub fn json_of(glb: &[u8]) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

fn assert_holds(glb: &[u8], asset: &Asset) {
    let (file, meshes) = (
        gltf::Gltf::from_slice(glb).unwrap(),
        Vec::from_iter(asset.distinct().into_iter().flat_map(|(_, level)| &level.model.meshes)),
    );
    assert_eq!(file.meshes().count(), meshes.len());
    for (written, mesh) in file.meshes().zip(meshes) {
        // The back of paired faces is a primitive of its own, or Godot would simplify both away.
        let faces = mesh
            .primitives
            .iter()
            .flat_map(|front| [(front, front.triangles.clone()), (front, front.backs().collect())]);
        let faces: Vec<_> = faces.filter(|(_, triangles)| !triangles.is_empty()).collect();
        assert_eq!(written.primitives().count(), faces.len());
        for (written, (primitive, triangles)) in written.primitives().zip(faces) {
            let reader = written.reader(|_| file.blob.as_deref());
            let apart =
                reader.read_positions().unwrap().zip(&primitive.positions).map(|(read, own)| own.distance(read.into()));
            // In a ray tracer, a back that lay on its front would be black.
            let allowed = if triangles == primitive.triangles { 0.0..=0.0 } else { 1e-7..=6e-4 };
            assert_eq!(apart.filter(|apart| allowed.contains(apart)).count(), primitive.positions.len());
            assert!(reader.read_normals().unwrap().map(Vec3::from).eq(primitive.normals.iter().copied()));
            assert!(reader.read_tex_coords(0).unwrap().into_f32().map(Vec2::from).eq(primitive.uvs.iter().copied()));
            assert!(
                reader
                    .read_colors(0)
                    .into_iter()
                    .flat_map(|tints| tints.into_rgba_u8())
                    .eq(primitive.tints.iter().map(|tint| tint.0))
            );
            assert!(reader.read_indices().unwrap().into_u32().eq(triangles.as_flattened().iter().copied()));
            assert!(reader.read_tangents().into_iter().flatten().eq(primitive.tangents.iter().copied()));
            for pair in 0..3 {
                let written = reader.read_tex_coords(1 + pair as u32).into_iter().flat_map(|pairs| pairs.into_f32());
                assert!(written.eq(primitive.gives.iter().map(|give| give.as_chunks().0[pair])));
            }
            let skins = reader
                .read_joints(0)
                .into_iter()
                .flat_map(|joints| joints.into_u16())
                .zip(reader.read_weights(0).into_iter().flat_map(|weights| weights.into_u8()));
            assert!(skins.eq(primitive.skins.iter().map(|skin| (skin.joints.map(u16::from), skin.weights))));
            assert_eq!(written.material().normal_texture().is_some(), !primitive.tangents.is_empty());
            let surface = written.material().pbr_metallic_roughness();
            assert_eq!(
                (surface.base_color_factor(), surface.metallic_factor()),
                (primitive.material.color.linear().extend(1.0).into(), 0.0)
            );
        }
        let nodes = file.nodes().filter(|node| node.mesh().is_some_and(|other| other.index() == written.index()));
        let placed = nodes
            .map(|node| node.transform().decomposed())
            .map(|(shift, turn, _)| (Vec3::from(shift), Quat::from_array(turn)));
        assert!(placed.eq(mesh.placements.iter().map(|at| (at.translation, at.rotation))));
    }
}

/// Under its one root are the ground and every copy, each with its own mesh and in its own place.
pub fn assert_holds_land(glb: &[u8], land: &Model) {
    let file = gltf::Gltf::from_slice(glb).unwrap();
    let root = file.default_scene().unwrap().nodes().next().unwrap();
    let (ground, species): (Vec<_>, Vec<_>) = root.children().partition(|node| node.mesh().is_some());
    assert!(ground.iter().map(gltf::Node::name).eq(land.terrain.as_ref().unwrap().exported.then_some(Some("terrain"))));
    let mut copies = species.iter().flat_map(gltf::Node::children);
    for scatter in &land.scatters {
        let copies = Vec::from_iter(copies.by_ref().take(scatter.spots.len()));
        let (mesh, own) = (copies[0].mesh().unwrap(), &scatter.model().meshes[0].primitives[0]);
        let written = mesh.primitives().next().unwrap();
        assert!(
            written
                .reader(|_| file.blob.as_deref())
                .read_positions()
                .unwrap()
                .map(Vec3::from)
                .eq(own.positions.iter().copied())
        );
        let placed =
            scatter.spots.iter().map(|at| (mesh.index(), (at.translation.into(), at.rotation.into(), [at.scale; 3])));
        assert!(copies.iter().map(|node| (node.mesh().unwrap().index(), node.transform().decomposed())).eq(placed));
    }
    assert!(copies.next().is_none());
}

#[test]
fn every_library_graph_is_valid_in_both_formats_and_reads_back_as_its_preview() {
    let (folder, mut files) = (Folder::new(), Vec::new());
    for name in LIBRARY.names() {
        for file in [format!("{name}.glb"), format!("{name}.gltf")] {
            folder.ok(&format!("export {name} -o {file}"));
            files.push(folder.path(&file));
        }
        let (glb, asset) = (folder.read(&format!("{name}.glb")), Graph::open(name).unwrap().asset().unwrap());
        if asset.levels[0].model.terrain.is_some() {
            assert_holds_land(&glb, &asset.levels[0].model)
        } else {
            assert_holds(&glb, &asset)
        }
    }
    assert_valid(&files);
    assert_eq!(folder.names().len(), files.len(), "each export is one file");
}

#[test]
fn a_tree_is_one_upright_mesh_with_masked_two_sided_leaves() {
    let folder = Folder::new();
    graph(TREE).export(folder.path("tree.glb")).unwrap();
    let file = json_of(&folder.read("tree.glb"));
    assert_eq!(file["nodes"], json!([{ "name": "plant", "mesh": 0 }]));
    assert_eq!(
        [&file["materials"][1]["alphaMode"], &file["materials"][1]["doubleSided"]],
        [&json!("MASK"), &json!(true)]
    );
    assert!(file["extensionsRequired"].is_null());

    let pole = graph("trunk trunk height=10 gnarl=0 taper=1").model().unwrap().bounds();
    assert!(pole.min.y == 0.0 && (pole.max.y - 10.0).abs() < 1e-4 && pole.centre().with_y(0.0).length() < 1e-4);
}

#[test]
fn the_tumbleweed_is_a_metre_across_and_its_file_holds_one_copy() {
    let folder = Folder::new();
    folder.ok("export tumbleweed -o weed.glb");
    let file = json_of(&folder.read("weed.glb"));
    assert_eq!((file["meshes"].as_array().unwrap().len(), &file["accessors"][0]["count"]), (1, &json!(60_002)));
    assert_eq!(file["nodes"].as_array().unwrap().iter().filter(|node| node["mesh"] == 0).count(), 8);
    let bounds = Graph::open("tumbleweed").unwrap().model().unwrap().bounds();
    assert!(bounds.size().abs_diff_eq(Vec3::splat(1.15), 0.15) && bounds.min.y.abs() < 0.06, "{bounds:?}");
}

#[test]
fn meshes_around_the_sixteen_bit_limit_stay_intact() {
    let (folder, mut files) = (Folder::new(), Vec::new());
    // A six-sided tube has seven vertices a ring, seven in its foot and one at its tip.
    let sizes = [
        ("steps=9360 sides=6 radius=0.02", 65_535),
        ("steps=32767 form=ribbon", 65_536),
        ("steps=99999 form=ribbon", 200_000),
    ];
    for (values, vertices) in sizes {
        let (graph, name) = (graph(&format!("walk random_walk {values}")), format!("{vertices}.glb"));
        assert_eq!(graph.model().unwrap().meshes[0].primitives[0].positions.len(), vertices);
        graph.export(folder.path(&name)).unwrap();
        assert_holds(&folder.read(&name), &graph.asset().unwrap());
        files.push(folder.path(&name));
    }
    assert_valid(&files);
}

#[test]
fn an_export_records_what_regrows_it() {
    let folder = Folder::new();
    folder.ok("export recursive_tree --seed 99 --set depth=3 --set leaf.color=#aa3311 --set crown.angle=(value:30,spread:2) --set crown.angle=35 --set crown.length=(value:2) --set crown.children=2 -o lucky.glb");
    let record = json_of(&folder.read("lucky.glb"))["asset"]["extras"].clone();
    let mut regrown = Graph::open(record["graph"].as_str().unwrap()).unwrap();
    regrown.set_seed(record["seed"].as_u64().unwrap()).unwrap();
    for (target, value) in record["overrides"].as_object().unwrap() {
        regrown.set_from_text(target, value.as_str().unwrap()).unwrap();
    }
    regrown.export(folder.path("again.glb")).unwrap();
    assert!(folder.read("again.glb") == folder.read("lucky.glb"));
}

#[test]
fn names_stay_text() {
    let (folder, name) = (Folder::new(), "=a \"b\"\n\\ }]} 木");
    let mut graph = graph("bark material\ntrunk trunk material<bark");
    graph.set("bark.name", name).unwrap().save(folder.path("named.ron")).unwrap();
    Graph::open(folder.path("named.ron")).unwrap().export(folder.path("named.glb")).unwrap();
    assert_eq!(json_of(&folder.read("named.glb"))["materials"][0]["name"], name);
}

#[test]
fn an_empty_plant_or_endless_nodes_are_refused_and_nothing_is_written() {
    let folder = Folder::new();
    let refusal = |lines: &str| graph(lines).export(folder.path("a.glb")).unwrap_err().to_string();
    assert_mentions(&refusal("walk random_walk walks=0"), &["nothing to export"]);
    assert_mentions(&refusal("trunk trunk\nturn symmetry copies=100001 plant<trunk"), &["100,000", "`copies`"]);
    assert!(folder.names().is_empty());
}
