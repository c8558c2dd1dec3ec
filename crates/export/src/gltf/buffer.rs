//! The file's binary buffer, and the views and accessors into it.

use std::borrow::Cow;
use std::io::{self, Write};

use bytemuck::Pod;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Root};
use serde_json::{Value, json};

use super::requiring;
use crate::Error;

pub const COMPRESSION: &str = "EXT_meshopt_compression";

/// Pieces of data in file order, each padded to four bytes when written.
#[derive(Default)]
pub struct Buffer<'a> {
    pieces: Vec<Cow<'a, [u8]>>,
    len: usize,
    /// The length of the second buffer, which has no data: a reader decompresses into it.
    pub unpacked_len: usize,
}

impl<'a> Buffer<'a> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        self.pieces.iter().try_for_each(|piece| {
            writer.write_all(piece)?;
            writer.write_all(&[0; 3][..piece.len().next_multiple_of(4) - piece.len()])
        })
    }

    pub fn view(&mut self, root: &mut Root, bytes: Cow<'a, [u8]>, target: Option<Target>) -> Index<View> {
        let view = root.push(View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(self.len.into()),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        });
        self.len += bytes.len().next_multiple_of(4);
        self.pieces.push(bytes);
        view
    }

    /// An accessor for a vertex attribute. Bytes stand for numbers from 0 to 1.
    pub fn attribute<T: Pod>(
        &mut self,
        root: &mut Root,
        items: &'a [T],
        shape: Type,
        component: ComponentType,
    ) -> Accessor {
        let view = self.view(root, bytemuck::cast_slice(items).into(), Some(Target::ArrayBuffer));
        Accessor { normalized: component == ComponentType::U8, ..accessor(view, items.len(), shape, component) }
    }

    /// Accessors for attributes that lie side by side in each item, all of one size.
    pub fn interleaved<T: Pod, const N: usize>(
        &mut self,
        root: &mut Root,
        items: &'a [T],
        shape: Type,
        component: ComponentType,
    ) -> [Accessor; N] {
        let view = self.view(root, bytemuck::cast_slice(items).into(), Some(Target::ArrayBuffer));
        root.buffer_views[view.value()].byte_stride = Some(Stride(size_of::<T>()));
        std::array::from_fn(|part| Accessor {
            byte_offset: Some((part * size_of::<T>() / N).into()),
            ..accessor(view, items.len(), shape, component)
        })
    }

    /// An accessor for triangles.
    pub fn indices(&mut self, root: &mut Root, triangles: Cow<'a, [[u32; 3]]>, vertices: usize) -> Accessor {
        let (count, component) = (3 * triangles.len(), index_type(vertices));
        let bytes = match triangles {
            _ if component == ComponentType::U16 => {
                triangles.as_flattened().iter().flat_map(|&index| (index as u16).to_le_bytes()).collect()
            }
            Cow::Borrowed(triangles) => bytemuck::cast_slice(triangles).into(),
            Cow::Owned(triangles) => bytemuck::cast_slice(&triangles).to_vec().into(),
        };
        accessor(self.view(root, bytes, Some(Target::ElementArrayBuffer)), count, Type::Scalar, component)
    }

    /// An accessor for a vertex attribute of floats, which are copied.
    pub fn owned_attribute<T: Pod>(&mut self, root: &mut Root, items: &[T], shape: Type) -> Accessor {
        let view = self.view(root, bytemuck::cast_slice(items).to_vec().into(), Some(Target::ArrayBuffer));
        accessor(view, items.len(), shape, ComponentType::F32)
    }

    /// The same for floats that are no vertex attribute.
    pub fn floats<T: Pod>(&mut self, root: &mut Root, items: &[T], shape: Type) -> Index<Accessor> {
        let view = self.view(root, bytemuck::cast_slice(items).to_vec().into(), None);
        root.push(accessor(view, items.len(), shape, ComponentType::F32))
    }

    /// An accessor for a compressed attribute. `filter` names what a reader must undo after decompressing it.
    pub fn compressed<T: Pod>(
        &mut self,
        root: &mut Root,
        items: &[T],
        shape: Type,
        component: ComponentType,
        filter: &str,
    ) -> Result<Accessor, Error> {
        // The extension allows only the codec's version 0.
        let bytes = meshopt::encode_vertex_buffer_level(items, 2, Some(0))?;
        let view = self.packed_view(
            root,
            bytes,
            (items.len(), size_of::<T>()),
            json!({ "mode": "ATTRIBUTES", "filter": filter }),
        );
        let written = &mut root.buffer_views[view.value()];
        (written.byte_stride, written.target) = (Some(Stride(size_of::<T>())), Some(Valid(Target::ArrayBuffer)));
        Ok(Accessor { normalized: component != ComponentType::F32, ..accessor(view, items.len(), shape, component) })
    }

    /// The same for floats, of which `bits` are kept; and the values that a reader will get.
    pub fn rounded<const N: usize>(
        &mut self,
        root: &mut Root,
        items: &[[f32; N]],
        bits: i32,
        shape: Type,
    ) -> Result<(Accessor, Vec<[f32; N]>), Error>
    where
        [u32; N]: Pod,
    {
        let mut packed = meshopt::encode_filter_exp(items, bits, meshopt::EncodeExpMode::SharedComponent);
        let accessor = self.compressed(root, &packed, shape, ComponentType::F32, "EXPONENTIAL")?;
        meshopt::decode_filter_exp(&mut packed);
        Ok((accessor, packed.into_iter().map(|item| item.map(f32::from_bits)).collect()))
    }

    /// An accessor for compressed triangles.
    pub fn compressed_indices(
        &mut self,
        root: &mut Root,
        triangles: &[[u32; 3]],
        vertices: usize,
    ) -> Result<Accessor, Error> {
        let (indices, component) = (triangles.as_flattened(), index_type(vertices));
        let bytes = meshopt::encode_index_buffer(indices, vertices)?;
        let view = self.packed_view(root, bytes, (indices.len(), component.size()), json!({ "mode": "TRIANGLES" }));
        root.buffer_views[view.value()].target = Some(Valid(Target::ElementArrayBuffer));
        Ok(accessor(view, indices.len(), Type::Scalar, component))
    }

    fn packed_view(
        &mut self,
        root: &mut Root,
        bytes: Vec<u8>,
        (count, stride): (usize, usize),
        mut how: Value,
    ) -> Index<View> {
        let place = [
            ("buffer", 0),
            ("byteOffset", self.len),
            ("byteLength", bytes.len()),
            ("byteStride", stride),
            ("count", count),
        ];
        place.into_iter().for_each(|(key, number)| how[key] = number.into());
        let (index, extension) = (self.view(root, bytes.into(), None), requiring(root, COMPRESSION));
        let view = &mut root.buffer_views[index.value()];
        (view.buffer, view.byte_offset, view.byte_length) =
            (Index::new(1), Some(self.unpacked_len.into()), (count * stride).into());
        view.extensions.get_or_insert_default().others.insert(extension, how);
        self.unpacked_len += (count * stride).next_multiple_of(4);
        index
    }
}

/// Sixteen bits where they are enough. glTF reserves the index 65,535.
fn index_type(vertices: usize) -> ComponentType {
    if vertices <= usize::from(u16::MAX) { ComponentType::U16 } else { ComponentType::U32 }
}

fn accessor(view: Index<View>, count: usize, shape: Type, component: ComponentType) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}
