use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Build, Color, Material, Primitive};
use spinney_graph::eval::Failure;

use super::raw::{Beside, Raw, failed, text};
use crate::picture;

pub fn read(bytes: &[u8], beside: Beside<'_>, warn: &dyn Fn(String)) -> Result<Vec<Primitive>, Failure> {
    let library = |name: &Path| {
        let name = name.to_string_lossy();
        let read = beside(name.trim_matches('"')).and_then(|bytes| text(&bytes));
        // An OBJ often travels without its material library.
        let read = read.and_then(|text| tobj::load_mtl_buf(&mut plain(&text)?.as_bytes()).map_err(failed));
        let grey = |failure: &Failure| warn(format!("the mesh is grey for want of {name}: {}", failure.error));
        Ok(read.inspect_err(grey).unwrap_or_default())
    };
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let (models, library) =
        tobj::load_obj_buf(&mut plain(&text(bytes)?)?.as_bytes(), &options, library).map_err(failed)?;
    let (library, mut materials) = (library.unwrap_or_default(), HashMap::<_, Arc<Material>>::new());
    let vectors = |numbers: &[f32]| Vec::from_iter(numbers.as_chunks().0.iter().copied().map(Vec3::from));
    let piece = |tobj::Model { mesh, .. }| {
        let worn = match (materials.get(&mesh.material_id), mesh.material_id.and_then(|id| library.get(id))) {
            (Some(known), _) => known.clone(),
            (None, Some(given)) => Arc::new(material(given, beside, warn)?),
            (None, None) => Arc::new(Material::plain("mesh", Color([200; 3]))),
        };
        materials.insert(mesh.material_id, worn.clone());
        let (positions, mut rest) = (vectors(&mesh.positions), &mesh.indices[..]);
        let faces = mesh.face_arities.iter().filter_map(|&corners| rest.split_off(..corners as usize));
        let mut indices = Vec::from_iter(faces.flat_map(|face| triangles(face, &positions)));
        // Where all faces are triangles, none is listed.
        indices.extend(rest);
        let raw = Raw {
            normals: vectors(&mesh.normals),
            // OBJ counts V from the bottom of the image.
            uvs: mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),
            colors: vectors(&mesh.vertex_color),
            positions,
            indices,
        };
        raw.checked(worn)
    };
    models.into_iter().map(piece).collect()
}

/// The statements that matter, one to a line and in the one form of each that the parser knows.
fn plain(text: &str) -> Result<String, Failure> {
    let lines = text.replace("\r\n", "\n").replace('\r', "\n");
    // A comment may end in a Windows path, whose backslash continues nothing.
    let said = lines.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#'));
    let joined = String::from_iter(said).replace("\\\n", " ");
    let (mut plain, mut last_form) = (String::with_capacity(joined.len()), None);
    let mut listed = [0i64; 3];
    for line in joined.lines() {
        let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let mut words = Vec::from_iter(rest.split_whitespace().take_while(|word| !word.starts_with('#')));
        ["v", "vt", "vn"].iter().zip(&mut listed).for_each(|(list, count)| *count += i64::from(*list == keyword));
        match (keyword, &words[..]) {
            ("v", [_, _, _, _, _, _, _]) => words.truncate(6),
            ("vt", [_]) => words.push("0"),
            ("Kd", [_, _, _, _]) => words.truncate(3),
            ("Kd", &[grey]) => words = vec![grey; 3],
            ("f", [corner, _, _, ..]) => {
                // The parser would count on from the other end.
                let is_before_first =
                    |(index, count): (&str, i64)| index.parse().is_ok_and(|index: i64| index < -count);
                if words.iter().any(|corner| corner.split('/').zip(listed).any(is_before_first)) {
                    return Err(failed("a face names a vertex that is not there"));
                }
                // Faces with and without UVs or normals would run out of step in one group.
                let form = Some((corner.matches('/').count(), corner.contains("//")));
                plain += if std::mem::replace(&mut last_form, form) == form { "" } else { "g\n" };
            }
            ("newmtl", []) => words.push("unnamed"),
            ("v" | "vt" | "vn", [_, ..]) | ("Kd", [_, _, _]) => {}
            ("mtllib", [_, _, ..]) if words.iter().all(|name| name.ends_with(".mtl")) => {
                words.iter().for_each(|name| plain.extend(["mtllib ", name, "\n"]));
                continue;
            }
            ("mtllib" | "usemtl" | "newmtl" | "map_Kd" | "map_d", _) if !rest.is_empty() => words = vec![rest.trim()],
            _ => continue,
        }
        plain.extend([keyword, " ", &words.join(" "), "\n"]);
    }
    Ok(plain)
}

/// The corners of a face's triangles, which stay within it even if it is concave.
fn triangles(face: &[u32], positions: &[Vec3]) -> Vec<u32> {
    let at = |corner: usize| positions[face[corner] as usize] - positions[face[0] as usize];
    let facing = |[a, b, c]: [usize; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let mut corners = Vec::from_iter((2..face.len()).flat_map(|last| [0, last - 1, last]));
    let normal = corners.as_chunks().0.iter().copied().map(facing).sum::<Vec3>().normalize_or_zero();
    let is_reversed = |triangle: &[usize; 3]| facing(*triangle).dot(normal) < 0.0;
    if corners.as_chunks().0.iter().any(is_reversed) {
        let (across, along) = normal.any_orthonormal_pair();
        let flat = (0..face.len()).map(|corner| [at(corner).dot(across), at(corner).dot(along)]);
        earcut::Earcut::new().earcut(flat, &[], &mut corners);
        corners
            .as_chunks_mut()
            .0
            .iter_mut()
            .filter(|triangle| is_reversed(triangle))
            .for_each(|triangle| triangle.swap(1, 2));
    }
    corners.into_iter().map(|corner| face[corner]).collect()
}

fn material(given: &tobj::Material, beside: Beside<'_>, warn: &dyn Fn(String)) -> Result<Material, Failure> {
    let read = |statement: &Option<String>| {
        statement.as_deref().map(file_of_map).map(|name| picture::decode(&beside(name)?, name)).transpose()
    };
    let solid = |failure: &Failure| warn(format!("the mesh has no opacity map: {}", failure.error));
    let (image, opacity) =
        (read(&given.diffuse_texture)?, read(&given.dissolve_texture).inspect_err(solid).unwrap_or(None));
    let color = if image.is_some() { Color::WHITE } else { Vec3::from(given.diffuse.unwrap_or([0.6; 3])).into() };
    let color_map = picture::color_map(image.as_ref(), opacity.as_ref());
    let build = if color_map.as_ref().is_none_or(|map| map.is_opaque()) { Build::Solid } else { Build::Sheet };
    Ok(Material { color_map, build, ..Material::plain(&given.name, color) })
}

/// What follows a map's options, such as `-s 1 1 1` or `-clamp on`.
fn file_of_map(mut statement: &str) -> &str {
    let mut is_in_options = false;
    while let Some((word, rest)) = statement.split_once(char::is_whitespace) {
        let is_value = word.len() == 1 || ["on", "off"].contains(&word) || word.parse::<f32>().is_ok();
        is_in_options = word.starts_with('-') || (is_in_options && is_value);
        if !is_in_options {
            break;
        }
        statement = rest.trim_start();
    }
    statement.trim_matches('"')
}
