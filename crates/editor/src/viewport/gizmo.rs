//! Arrows, rings and handles for the selected node's place, turn and size.

use egui::{Mesh, Response, Rgba, Stroke, Ui};
use glam::camera::rh::proj::opengl;
use glam::{Affine3A, DQuat, DVec3, EulerRot, Mat4};
use spinney_core::Bounds;
use spinney_graph::{Category, Document, Edit, Handle, Literal, Spec};
use transform_gizmo::math::Transform;
use transform_gizmo::{EnumSet, GizmoConfig, GizmoInteraction, GizmoMode, GizmoResult, GizmoVisuals};

use super::dial::Dial;
use super::lens::Lens;
use crate::live::Live;
use crate::session::Session;
use crate::{theme, words};

#[derive(Default)]
pub struct Gizmo {
    handles: transform_gizmo::Gizmo,
    /// During a drag, the unrounded transform, and the way from the node's space to the picture's as the drag found it.
    held: Option<(Transform, Affine3A)>,
}

/// A node's handles, each with its range.
struct Handles<'a>(Vec<(Handle, Dial<'a>, &'static Spec)>);

impl<'a> Handles<'a> {
    fn of(document: &'a Document, id: &str) -> Option<Self> {
        // A shape that is used as a leaf has no one place.
        let is_leaf = document
            .readers(id)
            .any(|(reader, _)| document.declaration(reader).is_some_and(|kind| kind.category == Category::Organs));
        let (node, kind) = (&document.nodes()[id], document.declaration(id)?);
        let params = kind
            .params
            .iter()
            .filter(|param| node.uses(param) && !node.muted && !(is_leaf && kind.category == Category::Organs));
        let handles = Vec::from_iter(
            params.filter_map(|param| Some((param.handle?, Dial::of(document, id, param.key)?, &param.spec))),
        );
        (!handles.is_empty()).then_some(Self(handles))
    }

    fn get(&self, wanted: Handle) -> Option<&Dial<'a>> {
        self.0.iter().find(|(handle, ..)| *handle == wanted).map(|(_, dial, _)| dial)
    }

    fn modes(&self) -> EnumSet<GizmoMode> {
        use GizmoMode::{
            RotateX, RotateY, RotateZ, ScaleUniform, ScaleX, ScaleY, ScaleZ, TranslateX, TranslateXZ, TranslateY,
            TranslateZ,
        };
        let modes = self.0.iter().flat_map(|(handle, dial, _)| match (handle, dial.value) {
            (Handle::Place, _) => TranslateX | TranslateY | TranslateZ | TranslateXZ,
            (Handle::Turn, _) => RotateX | RotateY | RotateZ,
            (Handle::Size, Literal::Vector(_)) => ScaleX | ScaleY | ScaleZ,
            (Handle::Size, _) => ScaleUniform.into(),
        });
        modes.collect()
    }

    fn transform(&self, space: Affine3A) -> Transform {
        let read = |handle, unset| self.get(handle).map_or(unset, Dial::vector);
        let [x, y, z] = read(Handle::Turn, DVec3::ZERO).to_array().map(f64::to_radians);
        let rotation = turn_of(space) * DQuat::from_euler(EulerRot::YXZ, y, x, z);
        let place = space.transform_point3(read(Handle::Place, DVec3::ZERO).as_vec3()).as_dvec3();
        Transform::from_scale_rotation_translation(
            read(Handle::Size, DVec3::ONE).max(DVec3::splat(1e-3)).to_array(),
            rotation.to_array(),
            place.to_array(),
        )
    }

    fn setting(&self, document: &Document, handle: Handle, to: Transform, space: Affine3A) -> Vec<Edit> {
        let (vector, steps) = match handle {
            Handle::Place => (
                space.inverse().transform_point3(DVec3::from_array(to.translation.into()).as_vec3()).as_dvec3(),
                1000.0,
            ),
            Handle::Size => (DVec3::from_array(to.scale.into()), 1000.0),
            Handle::Turn => {
                let (y, x, z) =
                    (turn_of(space).inverse() * DQuat::from_array(to.rotation.into())).to_euler(EulerRot::YXZ);
                ([x, y, z].map(f64::to_degrees).into(), 10.0)
            }
        };
        let Some((_, dial, spec)) = self.0.iter().find(|(own, ..)| *own == handle && vector.is_finite()) else {
            return Vec::new();
        };
        let vector = vector
            .to_array()
            .map(|number| ((number * steps).round() / steps).clamp(spec.range[0], spec.range[1]) + 0.0);
        if let Literal::Vector(_) = dial.value { dial.set(document, vector) } else { dial.set(document, vector[0]) }
    }
}

fn turn_of(space: Affine3A) -> DQuat {
    space.to_scale_rotation_translation().1.as_dquat().normalize()
}

/// Takes the space in which a node works to the picture's, by way of a stem that is in both.
fn space_of(document: &Document, id: &str, live: &Live) -> Option<Affine3A> {
    let own =
        document.downstream(id).into_iter().find_map(|id| live.reports.get(id)?.as_ref().ok()?.plant.upgrade())?;
    let (stem, shown) = (own.standing().find(|each| !each.body.style_of(each.stem).inert)?, live.shown.plant.as_ref()?);
    Some(stem.onto(&shown.counterpart(&stem)?)).filter(|space| space.is_finite() && space.matrix3.determinant() > 0.0)
}

impl Gizmo {
    /// Gives whether it has the pointer.
    pub fn show(&mut self, ui: &Ui, response: &Response, lens: Lens, live: &Live, session: &mut Session) -> bool {
        let (document, is_previewing) =
            (session.document().clone(), session.previewed.is_some() && live.shown.plant.is_none());
        let Some((id, handles)) = session
            .sole_node()
            .filter(|_| !is_previewing)
            .and_then(|id| Some((id.clone(), Handles::of(&document, id)?)))
        else {
            self.held = None;
            return false;
        };
        let (target, space) = self.held.unwrap_or_else(|| {
            let space = space_of(&document, &id, live).unwrap_or_default();
            (handles.transform(space), space)
        });
        let own_box = live.reports.get(&id).and_then(|report| report.as_ref().ok()?.bounds);
        let side = handles
            .get(Handle::Size)
            .filter(|dial| matches!(dial.value, Literal::Vector(_)))
            .map(|dial| dial.vector().as_vec3());
        let standing = side.map(|side| Bounds { min: (-side / 2.0).with_y(0.0), max: (side / 2.0).with_y(side.y) });
        own_box.or(standing).into_iter().for_each(|bounds| paint_box(ui, lens, bounds, space));

        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        self.handles.update_config(config(lens, handles.modes(), ui.ctx().pixels_per_point(), modifiers.command));
        let interaction = GizmoInteraction {
            cursor_pos: pointer.latest_pos().unwrap_or_default().into(),
            hovered: response.hovered(),
            drag_started: pointer.primary_pressed(),
            dragging: pointer.primary_down(),
        };
        let moved = self.handles.update(interaction, &[target]);
        self.held = moved.as_ref().map(|(_, targets)| (targets[0], space));
        if let Some((result, targets)) = moved.filter(|_| pointer.is_decidedly_dragging()) {
            let (handle, verb) = match result {
                GizmoResult::Translation { .. } => (Handle::Place, "Move"),
                GizmoResult::Scale { .. } => (Handle::Size, "Resize"),
                GizmoResult::Rotation { .. } | GizmoResult::Arcball { .. } => (Handle::Turn, "Turn"),
            };
            session.apply_as(
                &format!("{verb} {} in the viewport", words::title(&document, &id)),
                handles.setting(&document, handle, targets[0], space),
            );
        }
        let (drawn, mut mesh) = (self.handles.draw(), Mesh::default());
        for (at, [red, green, blue, alpha]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(at.into(), Rgba::from_rgba_premultiplied(red, green, blue, alpha).into());
        }
        ui.painter_at(lens.rect).add(Mesh { indices: drawn.indices, ..mesh });
        self.handles.is_focused()
    }
}

/// The gizmo library needs a projection with a far plane.
fn config(lens: Lens, modes: EnumSet<GizmoMode>, pixels_per_point: f32, snapping: bool) -> GizmoConfig {
    let (camera, aspect, half) = (lens.camera, lens.rect.aspect_ratio(), lens.camera.span_at(1.0) / 2.0);
    let projection = if camera.is_flat {
        opengl::orthographic(
            -half * aspect,
            half * aspect,
            -half,
            half,
            -100.0 * camera.distance,
            100.0 * camera.distance,
        )
    } else {
        opengl::perspective(2.0 * half.atan(), aspect, camera.distance / 100.0, camera.distance * 100.0)
    };
    let rows = |matrix: Mat4| matrix.as_dmat4().transpose().to_cols_array_2d().into();
    let [x_color, y_color, z_color] = theme::AXES;
    GizmoConfig {
        view_matrix: rows(camera.matrices(aspect).0),
        projection_matrix: rows(projection),
        viewport: lens.rect,
        visuals: GizmoVisuals {
            x_color,
            y_color,
            z_color,
            inactive_alpha: 0.85,
            stroke_width: 3.0,
            ..GizmoVisuals::default()
        },
        snap_angle: 15f32.to_radians(),
        snap_distance: 0.25,
        modes,
        snapping,
        pixels_per_point,
        ..GizmoConfig::default()
    }
}

/// An obstacle is no part of the picture, so its box is drawn.
fn paint_box(ui: &Ui, lens: Lens, bounds: Bounds, space: Affine3A) {
    let corners = bounds.corners().map(|corner| lens.project(space.transform_point3(corner)));
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis])).filter(|[from, to]| from != to);
    for ends in edges.filter_map(|[from, to]| Some([corners[from]?, corners[to]?])) {
        ui.painter_at(lens.rect).line_segment(ends, Stroke::new(1.2, theme::SUN));
    }
}
