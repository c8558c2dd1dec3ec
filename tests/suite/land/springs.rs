//! A live field, read back from the graphics adapter.

use glam::{Vec2, Vec3};
use spinney_core::{Blade, Meadow, Springs};
use spinney_render::{Camera, Gpu, GrassLook, GrassStyle, Look, Moment, Renderer, read_texture};

use crate::support::graphs::graph;

const STEADY: &str = "wind wind speed=8 gusts=0 scene<field";

struct Live {
    gpu: Gpu,
    renderer: Renderer,
    look: Look,
}

impl Live {
    fn new(lines: &str) -> Self {
        let gpu = Gpu::headless().unwrap();
        let mut renderer = Renderer::new(gpu.clone());
        renderer.show(renderer.uploader().upload(&graph(lines).model().unwrap()));
        let camera = Camera { target: Vec3::ZERO, distance: 2.0, elevation: 60.0, ..Camera::OVER_LAND };
        Self { gpu, renderer, look: camera.into() }
    }

    /// A small patch that has stood in still air.
    fn patch(values: &str) -> Self {
        let mut live = Self::new(&format!("field spring_field size=0.6 blades=40 {values}\n{STEADY}"));
        live.draw();
        live
    }

    fn draw(&mut self) {
        self.renderer.draw(&self.look, [32, 32]).unwrap();
    }

    fn blow_until(&mut self, seconds: f32) -> &mut Self {
        self.look.moment = Some(Moment { of: "wind", seconds });
        self.draw();
        self
    }

    fn wait(&mut self, seconds: f32) -> &mut Self {
        self.look.grass.clock += seconds;
        self.draw();
        self
    }

    fn meadow(&self) -> &Meadow {
        self.renderer.model().meadow().unwrap()
    }

    /// Those of the nearest plot, each with its joints.
    fn blades(&self) -> Vec<(Blade, [[f32; 4]; 9])> {
        let plots = self.meadow().tiles.iter().flat_map(|tile| tile.plots.iter().map(move |plot| (tile, plot)));
        let far = |at: Vec3| at.distance(self.look.camera.eye());
        let (tile, _) = plots.min_by(|a, b| far(a.1.translation).total_cmp(&far(b.1.translation))).unwrap();
        tile.blades.iter().copied().zip(self.renderer.springs().unwrap()).collect()
    }

    fn greatest_bend(&self) -> f32 {
        self.blades().iter().flat_map(|(_, joints)| joints).map(|joint| joint[0].hypot(joint[1])).fold(0.0, f32::max)
    }
}

/// The textbook's answer to a step of one.
fn step_response(rate: f64, damping: f64, seconds: f64) -> f64 {
    let (turns, spare) = (rate * seconds, (damping * damping - 1.0).abs().sqrt());
    let left = match damping {
        ..1.0 => libm::cos(spare * turns) + damping / spare * libm::sin(spare * turns),
        1.0 => 1.0 + turns,
        _ => libm::cosh(spare * turns) + damping / spare * libm::sinh(spare * turns),
    };
    1.0 - libm::exp(-damping * turns) * left
}

#[test]
fn springs_on_the_adapter_and_on_the_cpu_follow_the_analytic_curve() {
    for damping in [0.2, 1.0, 3.0] {
        let mut live = Live::patch(&format!("damping={damping}"));
        let springs = live.meadow().springs;
        for seconds in [0.03, 0.1, 0.35, 0.9] {
            for (blade, joints) in live.blow_until(seconds).blades() {
                for (joint, read) in joints.iter().enumerate() {
                    let (rate, held) = (springs.rate_at(&blade, (joint as f32 + 0.5) / 9.0), springs.bend_in(8.0));
                    let exact = held * step_response(rate.into(), damping, seconds.into()) as f32;
                    let twin =
                        held + Springs::after(rate, springs.damping, [-held * Vec2::X, Vec2::ZERO], seconds)[0].x;
                    assert!(
                        (read[0] - exact).abs() < 1e-3 && read[1].abs() < 1e-5,
                        "{damping} {seconds}: {read:?} {exact}"
                    );
                    assert!((twin - exact).abs() < 1e-4);
                }
            }
        }
    }
}

#[test]
fn one_long_step_equals_sixteen_short_ones() {
    for damping in ["damping=0.2", "damping=1", "damping=3"] {
        let (long, mut short) = (Live::patch(damping).blow_until(1.0 / 15.0).blades(), Live::patch(damping));
        (1..=16).for_each(|step| _ = short.blow_until(step as f32 / 240.0));
        assert!(short.greatest_bend() > 0.02);
        for ((_, long), (_, short)) in long.iter().zip(short.blades()) {
            assert!(
                long.as_flattened().iter().zip(short.as_flattened()).all(|(a, b)| (a - b).abs() < 2e-3),
                "{long:?} {short:?}"
            );
        }
    }
}

#[test]
fn a_ten_second_step_stays_finite() {
    for values in [
        "damping=0.01 stiffness=30",
        "damping=10 stiffness=30",
        "damping=1 stiffness=0.05",
        "damping=10 stiffness=0.05",
    ] {
        let mut live = Live::patch(values);
        let blades = live.blow_until(10.0).blades();
        assert!(
            blades.iter().flat_map(|(_, joints)| joints.as_flattened()).all(|number| number.is_finite()),
            "{values}"
        );
        assert!((1e-6..4.0).contains(&live.greatest_bend()), "{values}");
    }
}

#[test]
fn grass_springs_back_from_a_push_and_comes_to_rest_when_the_wind_stops() {
    let mut live = Live::patch("");
    live.look.grass.push = Some([Vec3::NEG_X, Vec3::X]);
    assert!(live.wait(1.0).greatest_bend() > 2.0);
    live.look.grass.push = None;
    let settling = live.meadow().settling_time();
    assert!(live.wait(0.02).greatest_bend() > 1.5 && live.wait(settling).greatest_bend() < 0.03);
    assert!(live.blow_until(2.0).greatest_bend() > 0.5);
    live.look.moment = None;
    assert!(live.wait(0.02).greatest_bend() > 0.4 && live.wait(settling).greatest_bend() < 0.01);
}

#[test]
fn a_blade_keeps_its_root_and_its_length_and_bends_no_further_than_it_may() {
    let live = Live::patch("most_bend=70").blow_until(0.3).blades();
    for (blade, joints) in live {
        let spine = blade.spine(&joints.map(|joint| 3.0 * Vec2::new(joint[0], joint[1])), 70f32.to_radians());
        let length: f32 = spine.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert!(spine[0] == Vec3::new(blade.root.x, 0.0, blade.root.y) && (length - blade.length).abs() < 1e-5);
        assert!(spine.windows(2).all(|pair| (pair[1] - pair[0]).angle_between(Vec3::Y).to_degrees() < 70.1));
    }
}

#[test]
fn each_level_has_the_stated_triangles_and_springs_and_only_what_is_seen_is_drawn() {
    let mut live =
        Live::new(&format!("field spring_field size=30 blades=20000 near=2 middle=4 far=7 furthest=12\n{STEADY}"));
    live.look.camera.elevation = 15.0;
    let counts = live.blow_until(1.0).renderer.grass_counts().unwrap();
    assert!(counts.blades.iter().all(|&blades| blades > 10) && counts.blades.iter().sum::<u32>() < 3000, "{counts:?}");
    for (level, [triangles, springs]) in [[17, 18], [9, 10], [5, 6], [3, 0], [2, 0]].into_iter().enumerate() {
        assert_eq!(
            [counts.triangles[level], counts.springs[level]],
            [triangles, springs].map(|each| each * counts.blades[level])
        );
    }
}

#[test]
fn the_room_for_springs_does_not_grow_with_the_field() {
    let [small, large] = [(60, 360_000), (300, 9_000_000)].map(|(size, blades)| {
        let mut live =
            Live::new(&format!("field spring_field size={size} blades={blades} near=1 middle=2 far=4 furthest=5"));
        live.draw();
        live.renderer.springs().unwrap().len()
    });
    assert!(small < 40_000 && large < small * 3 / 2, "{small} {large}");
}

#[test]
fn the_live_field_and_its_flowers_stand_where_the_exported_ones_do() {
    let mut live = Live::new(
        "red material color=#ff0000\nstalk trunk height=0.4 radius=0.02 lean=30 material<red
        field spring_field size=2 blades=300 width=0.04 color=#ff0000 dry_color=#ff0000 flower_share=0.1 near=50 flowers<stalk",
    );
    let [shown, exported] = [GrassStyle::Live, GrassStyle::Exported].map(|style| {
        let look = Look { grass: GrassLook { style, ..GrassLook::default() }, ..live.look };
        let picture = read_texture(&live.gpu, live.renderer.draw(&look, [300, 300]).unwrap()).unwrap();
        Vec::from_iter(picture.pixels().map(|pixel| u16::from(pixel[0]) > 2 * u16::from(pixel[1])))
    });
    let (red, differing) =
        (shown.iter().filter(|&&red| red).count(), shown.iter().zip(exported).filter(|(a, b)| **a != *b).count());
    assert!(red > 10_000 && differing < red / 30, "{red} {differing}");
}
