//! Godot's text format for scenes and resources.

use std::fmt::{Display, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Affine3A;
use spinney_core::Bounds;

/// A string as a value. Godot reads JSON's escapes.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A name that a node may have.
pub fn safe_name(text: &str) -> String {
    let allowed = |letter: char| if letter.is_control() || r#".:@/"%\"#.contains(letter) { '_' } else { letter };
    if text.is_empty() { "plant".into() } else { text.chars().map(allowed).collect() }
}

/// The same, as a value.
pub fn node_name(text: &str) -> String {
    quoted(&safe_name(text))
}

/// A value such as `Vector2(1, 0)`.
pub fn numbers(kind: &str, numbers: impl IntoIterator<Item = f32>) -> String {
    let written = |number: f32| if number.is_nan() { "nan".into() } else { number.to_string() };
    format!("{kind}({})", numbers.into_iter().map(written).collect::<Vec<_>>().join(", "))
}

pub fn bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() / 3 * 4 + 32) + "PackedByteArray(\"";
    STANDARD.encode_string(bytes, &mut text);
    text + "\")"
}

pub fn aabb(bounds: Bounds) -> String {
    numbers("AABB", bounds.min.to_array().into_iter().chain(bounds.size().to_array()))
}

/// Its turn goes row by row.
pub fn transform(affine: Affine3A) -> String {
    numbers("Transform3D", affine.matrix3.transpose().to_cols_array().into_iter().chain(affine.translation.to_array()))
}

fn lines(properties: &[(&str, String)]) -> impl Iterator<Item = String> {
    properties.iter().map(|(key, value)| format!("{key} = {value}\n"))
}

/// A heading in brackets, and a line for each property.
pub fn section(text: &mut String, heading: impl Display, properties: &[(&str, String)]) {
    writeln!(text, "[{heading}]").ok();
    text.extend(lines(properties));
    text.push('\n');
}

/// A scene as it is put together. Godot wants its three parts in this order.
#[derive(Default)]
pub struct SceneText {
    external: Vec<(&'static str, String)>,
    /// In pieces, so that a mesh's text is never copied.
    resources: Vec<String>,
    resource_count: usize,
    nodes: String,
}

impl SceneText {
    /// Refers to a file by its path from the scene's own folder, so that the folder can lie anywhere.
    pub fn external(&mut self, kind: &'static str, path: &str) -> String {
        let index = self.external.iter().position(|(_, known)| known == path).unwrap_or_else(|| {
            self.external.push((kind, path.into()));
            self.external.len() - 1
        });
        format!("ExtResource(\"{}\")", index + 1)
    }

    /// Adds a resource, and refers to it.
    pub fn resource(&mut self, kind: &str, properties: &[(&str, String)]) -> String {
        self.resource_in_pieces(kind, lines(properties))
    }

    /// The same, given the text of its properties.
    pub fn resource_in_pieces(&mut self, kind: &str, pieces: impl IntoIterator<Item = String>) -> String {
        self.resource_count += 1;
        let id = format!("\"{kind}_{}\"", self.resource_count);
        self.resources.push(format!("[sub_resource type=\"{kind}\" id={id}]\n"));
        self.resources.extend(pieces.into_iter().chain(["\n".into()]));
        format!("SubResource({id})")
    }

    /// Adds a node. `heading` gives its type or what it is an instance of, and its parent.
    pub fn node(&mut self, name: &str, heading: &str, properties: &[(&str, String)]) {
        section(&mut self.nodes, format_args!("node name={} {heading}", node_name(name)), properties);
    }

    pub fn write(&self, file: &mut dyn std::io::Write) -> std::io::Result<()> {
        // Format 4 is the first with bytes in base 64.
        let mut head = String::from("[gd_scene format=4]\n\n");
        for ((kind, path), id) in self.external.iter().zip(1..) {
            section(
                &mut head,
                format_args!("ext_resource type=\"{kind}\" path={} id=\"{id}\"", quoted(&format!("./{path}"))),
                &[],
            );
        }
        [&head]
            .into_iter()
            .chain(&self.resources)
            .chain([&self.nodes])
            .try_for_each(|part| file.write_all(part.as_bytes()))
    }
}
