//! The file's one binary buffer, and the views and accessors into it.

use std::borrow::Cow;
use std::io::{self, Write};

use bytemuck::Pod;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Root};

/// Pieces of data in file order, each padded to four bytes when written.
#[derive(Default)]
pub struct Buffer<'a> {
    pieces: Vec<Cow<'a, [u8]>>,
    len: usize,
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

    /// An accessor for triangles, in 16 bits where they fit. glTF reserves the index 65,535.
    pub fn indices(&mut self, root: &mut Root, triangles: &'a [[u32; 3]], vertices: usize) -> Accessor {
        let indices = triangles.as_flattened();
        let (bytes, component) = if vertices <= usize::from(u16::MAX) {
            (indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect(), ComponentType::U16)
        } else {
            (bytemuck::cast_slice(indices).into(), ComponentType::U32)
        };
        accessor(self.view(root, bytes, Some(Target::ElementArrayBuffer)), indices.len(), Type::Scalar, component)
    }
}

pub fn accessor(view: Index<View>, count: usize, shape: Type, component: ComponentType) -> Accessor {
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
