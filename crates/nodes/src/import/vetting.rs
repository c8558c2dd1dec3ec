//! What a glTF file must pass before its vertices are read.

use std::sync::Arc;

use gltf::accessor::{DataType, Dimensions};
use gltf::json::extensions::ENABLED_EXTENSIONS;
use gltf::json::{Root, Value, deserialize};
use gltf::{Gltf, Semantic, buffer};
use spinney_graph::eval::Failure;

use super::raw::{failed, text};

/// The library refuses some files that glTF allows, and panics on some that it does not.
pub fn parsed(bytes: &[u8]) -> Result<Gltf, Failure> {
    let (json, blob) = match bytes.strip_prefix(b"glTF") {
        Some([_, _, _, _, ..12, 0, 0, 0, ..]) => return Err(failed("its header is damaged")),
        Some(_) => gltf::Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin.map(Vec::from))).map_err(failed)?,
        None => (bytes.into(), None),
    };
    let mut json: Value = deserialize::from_str(text(&json)?.trim_end_matches('\0')).map_err(failed)?;
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    scenes
        .filter_map(Value::as_object_mut)
        .for_each(|scene| _ = scene.entry("nodes").or_insert(Value::Array(Vec::new())));
    let root: Root = deserialize::from_value(json).map_err(failed)?;
    if let Some(name) = root.extensions_required.iter().find(|name| !ENABLED_EXTENSIONS.contains(&name.as_str())) {
        return Err(failed(format!("it needs {name}; export it again without that, and without compression")));
    }
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|piece| piece.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(failed("a mesh names vertices that are not there"));
    }
    Ok(Gltf { document: gltf::Document::from_json(root).map_err(failed)?, blob })
}

/// Any file at all would otherwise pass for vertices, and end up in an export.
pub fn own_buffer(name: &str) -> Result<&str, Failure> {
    let leaves =
        name.starts_with(['/', '\\']) || name.contains(':') || name.split(['/', '\\']).any(|part| part == "..");
    if leaves || !name.to_lowercase().ends_with(".bin") {
        return Err(failed(format!("its buffer {name} is not a .bin file in or below its own folder")));
    }
    Ok(name)
}

/// The library's readers trust these, and would panic or allocate without end.
pub fn check_layout(file: &Gltf, buffers: &[Arc<[u8]>]) -> Result<(), Failure> {
    let view_fits =
        |view: buffer::View<'_>| view.offset().saturating_add(view.length()) <= buffers[view.buffer().index()].len();
    let accessor_fits = |accessor: gltf::Accessor<'_>| {
        let (room, stride) =
            accessor.view().map_or((0, 0), |view| (view.length(), view.stride().unwrap_or(accessor.size())));
        let end = stride
            .saturating_mul(accessor.count().wrapping_sub(1))
            .saturating_add(accessor.offset())
            .saturating_add(accessor.size());
        stride >= accessor.size() && end <= room && accessor.sparse().is_none()
    };
    let typed =
        |(semantic, accessor): gltf::Attribute<'_>| match (semantic, accessor.dimensions(), accessor.data_type()) {
            (Semantic::Positions | Semantic::Normals, Dimensions::Vec3, DataType::F32)
            | (Semantic::TexCoords(_), Dimensions::Vec2, DataType::F32 | DataType::U16 | DataType::U8)
            | (
                Semantic::Colors(_),
                Dimensions::Vec3 | Dimensions::Vec4,
                DataType::F32 | DataType::U16 | DataType::U8,
            ) => accessor_fits(accessor),
            (semantic, ..) => !matches!(
                semantic,
                Semantic::Positions | Semantic::Normals | Semantic::TexCoords(_) | Semantic::Colors(_)
            ),
        };
    let indexes = |accessor: gltf::Accessor<'_>| {
        matches!(
            (accessor.dimensions(), accessor.data_type()),
            (Dimensions::Scalar, DataType::U8 | DataType::U16 | DataType::U32)
        ) && accessor_fits(accessor)
    };
    let mut primitives = file.meshes().flat_map(|mesh| mesh.primitives());
    if file.views().all(view_fits)
        && primitives.all(|primitive| primitive.attributes().all(typed) && primitive.indices().is_none_or(indexes))
    {
        Ok(())
    } else {
        Err(failed("its vertices are cut short, sparse, or not of the types that glTF allows"))
    }
}
