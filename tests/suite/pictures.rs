//! What the renderer draws. Any shader that does not compile fails these too.

use std::collections::HashSet;

use image::RgbaImage;
use spinney::{Graph, Model};
use spinney_render::{Camera, Gpu, Look, Moment, Renderer, read_texture};

use crate::support::graphs::graph;
use crate::support::motion::posed;
use crate::support::process::{Folder, assert_mentions};

const RED: &str = "red material color=#ff0000 roughness=1";

fn picture(model: &Model, camera: Camera) -> RgbaImage {
    looking(model, camera.into())
}

fn red_pixels(picture: &RgbaImage) -> usize {
    red(picture).len()
}

fn from(azimuth: f32, elevation: f32) -> Camera {
    Camera { azimuth, elevation, ..Camera::default() }
}

#[test]
fn render_frames_the_whole_plant_in_an_opaque_picture() {
    let folder = Folder::new();
    folder.ok("render recursive_tree --set depth=5 --size 150x200 -o tree.png");
    let picture = image::open(folder.path("tree.png")).unwrap().into_rgba8();
    assert_eq!(picture.dimensions(), (150, 200));
    assert!(picture.pixels().all(|pixel| pixel[3] == 255));
    let leafy: Vec<_> =
        picture.enumerate_pixels().filter(|(.., pixel)| i16::from(pixel[1]) - i16::from(pixel[2]) > 40).collect();
    assert!(leafy.len() > 1500 && leafy.iter().all(|&(x, y, _)| (1..149).contains(&x) && y > 0), "{}", leafy.len());
}

#[test]
fn a_ribbon_is_seen_from_both_sides() {
    let model =
        graph(&format!("{RED}\nwalk random_walk form=ribbon width=1 steps=3 step=1 wander=0 pull=0 material<red"))
            .model()
            .unwrap();
    let [front, back] = [0.0, 180.0].map(|azimuth| red_pixels(&picture(&model, from(azimuth, 0.0))));
    assert!(front > 1000 && front.abs_diff(back) < front / 10, "{front} {back}");
}

#[test]
fn every_instance_is_drawn() {
    let mut poles: Graph =
        graph(&format!("{RED}\npole trunk gnarl=0 material<red\nturn symmetry centre=1,0,0 plant<pole"));
    let [one, two] = [1, 2].map(|copies| {
        red_pixels(&picture(&poles.set("turn.copies", copies).unwrap().model().unwrap(), from(0.0, 0.0)))
    });
    assert!((1.8..2.3).contains(&(two as f32 / one as f32)), "{one} {two}");
}

#[test]
fn the_sun_casts_a_shadow_on_the_ground() {
    let shaded =
        picture(&graph(&format!("{RED}\npole trunk radius=0.6 material<red")).model().unwrap(), from(0.0, 80.0));
    let bare = picture(&Model::default(), from(0.0, 80.0));
    let darker =
        shaded.enumerate_pixels().filter(|&(x, y, pixel)| pixel[0] < pixel[1] && pixel[1] + 15 < bare[(x, y)][1]);
    let (count, right) = darker.fold((0, 0), |(count, right), (x, ..)| (count + 1, right + usize::from(x > 64)));
    assert!(count > 300 && right > count * 9 / 10, "{count} {right}");
}

#[test]
fn leaves_glow_against_the_sun_and_a_normal_map_catches_it() {
    let sheet = |values: &str| {
        let lines = format!(
            "red material color=#800000 roughness=1 {values}\nwalk random_walk form=ribbon width=3 steps=3 step=1 wander=0 pull=0 material<red"
        );
        picture(&graph(&lines).model().unwrap(), from(180.0, 0.0))[(64, 64)][0]
    };
    assert!(sheet("translucency=0.5") > sheet("translucency=0") + 15);

    let contrast = |relief: f32| {
        let lines = format!(
            "bark bark color=#c00000 mark_color=#c00000 patches=0 features=4 relief={relief}\npole trunk height=4 radius=2 material<bark"
        );
        let picture = picture(&graph(&lines).model().unwrap(), from(0.0, 0.0));
        (40..80)
            .flat_map(|x| (50..70).map(move |y| (x, y)))
            .map(|(x, y)| u32::from(picture[(x, y)][0].abs_diff(picture[(x + 1, y)][0])))
            .sum::<u32>()
    };
    assert!(contrast(2.0) > 2 * contrast(0.0));
}

#[test]
fn the_sun_can_be_moved() {
    let folder = Folder::new();
    let [left, right] = ["-70", "110"].map(|azimuth| {
        folder.ok(&format!("render cactus --size 64x64 --sun-azimuth {azimuth} -o a.png"));
        let picture = image::open(folder.path("a.png")).unwrap().into_rgba8();
        let half = |from: u32| {
            (from..from + 32)
                .flat_map(|x| (0..64).map(move |y| (x, y)))
                .map(|at| i32::from(picture[at][1]))
                .sum::<i32>()
        };
        half(0) - half(32)
    });
    assert!(left > right + 500, "{left} {right}");
}

#[test]
fn a_model_too_large_to_draw_is_drawn_in_part() {
    let model = Graph::open("tumbleweed").unwrap().set("copies", 100_000).unwrap().model().unwrap();
    let drawn = Renderer::new(Gpu::headless().unwrap()).uploader().upload(&model).triangles();
    assert!(drawn > 0 && drawn <= 200_000_000, "{drawn}");
}

fn looking(model: &Model, look: Look) -> RgbaImage {
    let gpu = Gpu::headless().unwrap();
    let mut renderer = Renderer::new(gpu.clone());
    renderer.show(renderer.uploader().upload(model));
    read_texture(&gpu, renderer.draw(&look, [128, 128]).unwrap()).unwrap()
}

fn red(picture: &RgbaImage) -> HashSet<(u32, u32)> {
    let red = picture.enumerate_pixels().filter(|(.., pixel)| u16::from(pixel[0]) > 2 * u16::from(pixel[1]));
    red.map(|(x, y, _)| (x, y)).collect()
}

#[test]
fn the_gpu_skins_as_the_cpu_does() {
    let lines = "trunk trunk height=1.5 material<red\ncrown recurse_branch depth=2 length=1.2 plant<trunk\nleaf leaf length=0.4 material<red\nleaves foliage density=4 plant<crown leaf<leaf\nrig rig sway=30 scene<leaves";
    let model = graph(&format!("{RED}\n{lines}")).model().unwrap();
    let rig = model.rig.as_ref().unwrap();
    for (clip, seconds) in [(&rig.clips[0], 2.8), (&rig.clips[0], 4.6), (&rig.clips[1], 11.0)] {
        let mut still = Model::clone(&model);
        still.meshes[0].primitives.iter_mut().for_each(|piece| *piece = posed(piece, &rig.pose(clip, seconds)));
        let moved = red(&looking(&model, Look { moment: Some(Moment { of: clip.name, seconds }), ..Look::default() }));
        let [expected, at_rest] = [&still, &*model].map(|model| red(&looking(model, Look::default())));
        let (wrong, changed) =
            (moved.symmetric_difference(&expected).count(), moved.symmetric_difference(&at_rest).count());
        assert!(wrong * 4 < changed, "{} at {seconds}: {wrong} {changed}", clip.name);
    }
}

#[test]
fn the_wind_bends_a_pole_downwind_and_leaves_it_in_a_calm() {
    let lean = |values: &str| {
        let model = graph(&format!(
            "{RED}\npole trunk height=3 radius=0.06 gnarl=0 material<red\nwind wind bend=3 {values} scene<pole"
        ))
        .model()
        .unwrap();
        let pixels =
            red(&looking(&model, Look { moment: Some(Moment { of: "wind", seconds: 1.0 }), ..from(0.0, 0.0).into() }));
        pixels.iter().map(|&(x, _)| x as f32 - 63.5).sum::<f32>() / pixels.len() as f32
    };
    let [calm, east, west] = ["speed=0", "speed=15", "speed=15 direction=180"].map(lean);
    assert!(calm.abs() < 0.3 && east > 2.0 && west < -2.0, "{calm} {east} {west}");
}

#[test]
fn render_shows_a_moment_the_bones_or_the_skeleton_and_names_a_missing_clip() {
    let folder = Folder::new();
    let options = ["", "--time 3", "--time 3 --clip wind", "--bones", "--skeleton age", "--skeleton light"];
    let pictures = options.map(|options| {
        folder.ok(&format!("render recursive_tree --set depth=3 --size 64x64 {options} -o a.png"));
        folder.read("a.png")
    });
    assert_eq!(pictures.iter().collect::<HashSet<_>>().len(), 6);
    assert_mentions(&folder.run("render cactus --time 1 --clip grow -o a.png").err, &["no clip `grow`", "it has wind"]);
}
