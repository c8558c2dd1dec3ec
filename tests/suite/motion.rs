//! The rig, its clips, and the wind.

use glam::Vec3;
use spinney::{Graph, LIBRARY, Model, Primitive, Rig};
use spinney_core::Key;

use crate::support::graphs::{TREE, graph};
use crate::support::motion::{blown, gap, junctions, posed, welds};
use crate::support::process::Folder;
use crate::support::validator::assert_valid;

/// Forks, collars, thin twigs and leaves on all of them, in `leaves`.
const EVERY_JUNCTION: &str = "
    trunk trunk height=4 radius=0.25 segments=8 sides=8
    crown recurse_branch depth=2 segments=5 plant<trunk
    limbs branch stems=all count=2 segments=5 plant<crown
    twigs branch count=1 segments=3 radius=0.2 plant<limbs
    leaf leaf variants=1 segments=1 fold=0
    leaves foliage stems=all levels=9 density=4 plant<twigs leaf<leaf
";

fn model(lines: &str) -> Model {
    Model::clone(&graph(lines).model().unwrap())
}

fn rig(model: &Model) -> &Rig {
    model.rig.as_ref().unwrap()
}

/// Checks forks, side branches and leaves after each of `moves`.
fn assert_nothing_comes_loose(model: &Model, moves: &[&dyn Fn(&Primitive) -> Primitive]) {
    let [wood, leaves] = &model.meshes[0].primitives[..] else { panic!("wood and leaves") };
    let (welds, junctions) = (welds(wood), junctions(wood));
    let stalks: Vec<usize> =
        (0..leaves.positions.len()).filter(|&vertex| leaves.uvs[vertex] == leaves.uvs[0]).collect();
    assert!(junctions.len() > 30 && stalks.len() > 80, "{} {}", junctions.len(), stalks.len());
    for (index, deform) in moves.iter().enumerate() {
        let (moved, moved_leaves) = (deform(wood), deform(leaves));
        assert!(moved_leaves.positions.iter().zip(&leaves.positions).any(|(now, was)| now.distance(*was) > 0.02));
        assert!(moved.positions.iter().zip(&welds).all(|(place, &twin)| place.distance(moved.positions[twin]) < 1e-5));
        for (rim, triangles) in &junctions {
            let [before, after] =
                [wood, &moved].map(|whole| Primitive { triangles: triangles.clone(), ..whole.clone() });
            for &vertex in rim {
                let opened = gap(&after, after.positions[vertex]) - gap(&before, before.positions[vertex]);
                assert!(opened < 1e-3, "move {index}: a branch's base opens by {opened} at {}", wood.positions[vertex]);
            }
        }
        for &stalk in &stalks {
            let opened = gap(&moved, moved_leaves.positions[stalk]);
            assert!(opened < 1e-3, "move {index}: a leaf is {opened} from the wood at {}", leaves.positions[stalk]);
        }
    }
}

#[test]
fn no_pose_opens_a_gap_of_a_millimetre() {
    for joints in [20, 256] {
        let model = model(&format!("{EVERY_JUNCTION} rig rig joints={joints} sway=15 scene<leaves"));
        let poses = [(0, 0.9), (0, 1.9), (0, 3.0), (0, 4.4), (1, 0.0), (1, 2.3), (1, 5.1)].map(|(clip, seconds)| {
            let pose = rig(&model).pose(&rig(&model).clips[clip], seconds);
            move |primitive: &Primitive| posed(primitive, &pose)
        });
        assert_nothing_comes_loose(&model, &poses.each_ref().map(|pose| pose as _));
    }
}

#[test]
fn no_wind_opens_a_gap_of_a_millimetre() {
    let winds = [0, 1, 2, 3].map(|wind| {
        let motions = std::array::from_fn(|motion| Key(wind).with(motion as u64).signed3());
        move |primitive: &Primitive| blown(primitive, motions)
    });
    let model = model(&format!("{EVERY_JUNCTION} wind wind scene<leaves"));
    assert_nothing_comes_loose(&model, &winds.each_ref().map(|wind| wind as _));
}

#[test]
fn five_thousand_branches_fit_the_joint_budget_and_weights_add_up_to_one() {
    for joints in [3, 40, 256] {
        let model = model(&format!(
            "trunk trunk\nlimbs branch count=50 plant<trunk\ntwigs branch count=100 segments=2 plant<limbs\nrig rig joints={joints} scene<twigs"
        ));
        let (rig, wood) = (rig(&model), &model.meshes[0].primitives[0]);
        assert_eq!((rig.joints.len(), wood.skins.len()), (joints, wood.positions.len()));
        assert!(rig.joints.iter().enumerate().skip(1).all(|(index, joint)| usize::from(joint.parent.unwrap()) < index));
        for skin in &wood.skins {
            assert!(skin.weights.iter().map(|&weight| u32::from(weight)).sum::<u32>() == 255);
            assert!(skin.joints.iter().all(|&joint| usize::from(joint) < joints));
        }
        // The trunk first, and then limbs, which start on it.
        let on_trunk = rig.joints[2..].iter().filter(|joint| joint.rest.translation.with_y(0.0).length() < 0.6).count();
        assert!(
            rig.joints[2].rest.translation.length() < 1e-3 && on_trunk >= (joints - 2).min(50) * 3 / 4,
            "{on_trunk}"
        );
    }
}

#[test]
fn grow_runs_from_a_seedling_to_the_rest_pose_with_parents_first_and_leaves_last() {
    let model = Graph::open("recursive_tree").unwrap().set("depth", 4).unwrap().model().unwrap();
    let (rig, wood) = (rig(&model), &model.meshes[0].primitives[0]);
    let clip = rig.clips.iter().find(|clip| clip.name == "grow").unwrap();
    let poses: Vec<_> = (0..=12).map(|step| rig.pose(clip, clip.seconds * step as f32 / 12.0)).collect();
    let sizes: Vec<Vec3> =
        poses.iter().map(|pose| spinney::Bounds::around(posed(wood, pose).positions).size()).collect();
    assert!(sizes[0].y < 0.1 * sizes[12].y && sizes.is_sorted_by(|a, b| a.y <= 1.03 * b.y), "{sizes:?}");
    assert!(sizes[4].x / sizes[4].y < 0.6 * sizes[12].x / sizes[12].y, "branches start folded");
    assert!(
        posed(wood, &poses[12]).positions.iter().zip(&wood.positions).all(|(end, rest)| end.distance(*rest) < 1e-4)
    );
    for pose in &poses {
        let mut joints = rig.joints.iter().zip(&pose.joints).skip(1);
        assert!(joints.all(|(joint, now)| now.scale <= pose.joints[usize::from(joint.parent.unwrap())].scale * 1.0001));
        assert!(pose.closed == 1.0 || pose.joints[2].scale > 0.9);
    }
    assert_eq!(poses[12].closed, 0.0);
}

#[test]
fn sway_loops_with_no_jump_and_large_joints_swing_more_slowly() {
    let model = Graph::open("recursive_tree").unwrap().model().unwrap();
    let clip = rig(&model).clips.iter().find(|clip| clip.name == "sway-loop").unwrap();
    let swings = |keys: &[glam::Quat]| {
        let steps: Vec<_> = keys.windows(2).map(|pair| (pair[0].inverse() * pair[1]).xyz()).collect();
        let largest_change = steps.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
        assert!(keys[0] == keys[keys.len() - 1] && steps[0].distance(steps[steps.len() - 1]) <= 1.3 * largest_change);
        steps.windows(2).filter(|pair| pair[0].x * pair[1].x < 0.0).count() as f32
    };
    let moving = rig(&model).joints.iter().zip(&clip.tracks).filter(|(_, track)| !track.rotations.is_empty());
    let mut rates: Vec<(f32, f32)> =
        moving.map(|(joint, track)| (joint.rest.translation.y, swings(&track.rotations))).collect();
    rates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mean = |rates: &[(f32, f32)]| rates.iter().map(|rate| rate.1).sum::<f32>() / rates.len() as f32;
    assert!(rates.len() > 200 && 1.3 * mean(&rates[..8]) < mean(&rates[200..]), "{rates:?}");
}

#[test]
fn the_exported_skin_and_clips_move_the_mesh_as_the_viewport_does() {
    let (folder, graph) =
        (Folder::new(), graph(&format!("{TREE} turn symmetry copies=2 centre=3,0,0 plant<leaves\nrig rig scene<turn")));
    graph.export(folder.path("a.glb")).unwrap();
    let (file, model) = (gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap(), graph.model().unwrap());
    assert_eq!((file.nodes().filter(|node| node.mesh().is_some()).count(), model.instances()), (1, 1));
    let (skin, blob) = (file.skins().next().unwrap(), |_: gltf::Buffer<'_>| file.blob.as_deref());
    for (animation, clip) in file.animations().zip(rig(&model).clips.iter().rev()) {
        use gltf::animation::util::ReadOutputs;
        let mut locals: Vec<_> = file.nodes().map(|node| node.transform().decomposed()).collect();
        let (mut seconds, mut closed) = (0.0, 0.0);
        for channel in animation.channels() {
            let (reader, local) = (channel.reader(blob), &mut locals[channel.target().node().index()]);
            let key = 2 * reader.read_inputs().unwrap().len() / 5;
            seconds = reader.read_inputs().unwrap().nth(key).unwrap().max(seconds);
            match reader.read_outputs().unwrap() {
                ReadOutputs::Rotations(keys) => local.1 = keys.into_f32().nth(key).unwrap(),
                ReadOutputs::Scales(mut keys) => local.2 = keys.nth(key).unwrap(),
                ReadOutputs::MorphTargetWeights(keys) => closed = keys.into_f32().nth(key).unwrap(),
                ReadOutputs::Translations(_) => panic!("joints do not slide"),
            }
        }
        let matrix = |&(shift, turn, scale): &([f32; 3], [f32; 4], [f32; 3])| {
            glam::Mat4::from_scale_rotation_translation(scale.into(), glam::Quat::from_array(turn), shift.into())
        };
        let mut worlds: Vec<_> = locals.iter().map(matrix).collect();
        for (node, child) in
            file.nodes().flat_map(|node| node.children().map(move |child| (node.index(), child.index())))
        {
            worlds[child] = worlds[node] * worlds[child];
        }
        let pose = rig(&model).pose(clip, seconds);
        assert!(animation.name() == Some(clip.name) && (closed - pose.closed).abs() < 1e-4);
        for ((joint, unbind), ours) in
            skin.joints().zip(skin.reader(blob).read_inverse_bind_matrices().unwrap()).zip(&pose.joints)
        {
            let theirs = worlds[joint.index()] * glam::Mat4::from_cols_array_2d(&unbind);
            assert!(theirs.transform_point3(Vec3::ONE).distance(ours.apply(Vec3::ONE)) < 1e-3);
        }
    }
    let channels: Vec<usize> = file.animations().map(|animation| animation.channels().count()).collect();
    assert!(matches!(channels[..], [sway, grow] if sway == grow), "each clip undoes what the other did");
}

#[test]
fn odd_rigs_are_valid_gltf() {
    let rigs = [
        "trunk trunk\nrig rig joints=3 scene<trunk".to_string(),
        "walk random_walk walks=300 steps=5 form=ribbon\nrig rig joints=256 sway_time=0.01 scene<walk".into(),
        "rock solid\nshown prop organ<rock\nwind wind scene<shown\nrig rig scene<wind".into(),
        format!("{TREE} rig rig grow_time=0 scene<leaves"),
        format!("{TREE} rig rig sway_time=0 grow_time=0 scene<leaves\nwind wind scene<rig"),
    ];
    let folder = Folder::new();
    let export = |(index, lines): (usize, &String)| {
        let path = folder.path(&format!("{index}.glb"));
        graph(lines).export(&path).map(|()| path).unwrap()
    };
    assert_valid(&rigs.iter().enumerate().map(export).collect::<Vec<_>>());
}

#[test]
fn wind_data_changes_nothing_else_and_grows_from_the_ground_to_the_leaves() {
    let (still, mut windy) = (model(TREE), model(&format!("{TREE} wind wind scene<leaves")));
    let [wood, leaves] = &windy.meshes[0].primitives[..] else { panic!("wood and leaves") };
    for (position, give) in wood.positions.iter().zip(&wood.gives) {
        assert!(give[5] == 0.0 && give[0] <= 0.3 * position.length() && (position.y > 0.01 || *give == [0.0; 6]));
    }
    assert!(leaves.gives.iter().all(|give| give[0] > 0.02) && leaves.gives.iter().any(|give| give[5].abs() > 0.005));
    windy.meshes[0].primitives.iter_mut().for_each(|primitive| primitive.gives.clear());
    assert!(windy.meshes == still.meshes);
}

#[test]
fn every_library_plant_has_wind_data_that_moves_it_by_less_than_its_size() {
    for name in LIBRARY.names() {
        let whole = Graph::open(name).unwrap().model().unwrap();
        for model in
            whole.scatters.iter().map(|scatter| scatter.model()).chain(whole.terrain.is_none().then_some(&*whole))
        {
            assert!(model.wind.is_some() && model.primitives().all(|piece| piece.gives.len() == piece.positions.len()));
            let furthest = model
                .primitives()
                .flat_map(|piece| &piece.gives)
                .flatten()
                .fold(0.0, |most, give| give.abs().max(most));
            assert!((0.001..1.0).contains(&(furthest / model.bounds().size().max_element())), "{name}: {furthest}");
        }
    }
}

#[test]
fn a_prop_is_moved_by_neither_wind_nor_bones_and_bears_nothing() {
    let model = model(&format!(
        "{TREE} rock solid\nshown prop organ<rock\nall merge plants<shown plants<leaves\nmore branch stems=all plant<all\nwind wind scene<more\nrig rig scene<wind"
    ));
    let rocks: Vec<_> =
        model.primitives().filter(|piece| piece.material.name != "bark" && !piece.material.is_thin()).collect();
    let seedling = rig(&model).pose(&rig(&model).clips[0], 0.0);
    assert!(Primitive::count(&rocks.iter().copied().cloned().collect::<Vec<_>>()) < 40 && !rocks.is_empty());
    for rock in rocks {
        assert!(
            posed(rock, &seedling).positions == rock.positions
                && blown(rock, [Vec3::ONE; 6]).positions == rock.positions
        );
    }
}
