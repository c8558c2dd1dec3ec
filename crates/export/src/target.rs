use spinney_core::Asset;

use crate::{Error, Format, Gltf, Origin, Shared, godot, three};

/// What an export is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// Any engine: one file that holds everything.
    #[default]
    Gltf,
    /// three.js: compact files, a module that loads them, and a page.
    Three,
    /// Godot 4: scenes, with their textures and shaders.
    Godot,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 3] = [Self::Gltf, Self::Three, Self::Godot];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["gltf", "three", "godot"][self as usize]
    }

    /// The name of the file that an asset is opened by.
    pub fn file_name(self, asset: &str) -> String {
        format!("{asset}.{}", if self == Self::Godot { godot::EXTENSION } else { "glb" })
    }

    /// Writes `asset` under `name`, with whatever it needs that the folder has not yet been given.
    pub fn write(self, asset: &Asset, name: &str, origin: &Origin, shared: Shared<'_>) -> Result<(), Error> {
        let glb =
            |gltf: Gltf<'_>| Ok(shared.folder.write(&self.file_name(name), &|file| gltf.write(Format::Glb, file))?);
        match self {
            Self::Gltf => glb(Gltf::new(asset, origin, shared.textures)?),
            Self::Three => three::write_module(shared).and_then(|()| glb(Gltf::compact(asset, origin, shared)?)),
            Self::Godot => godot::write(asset, name, origin, shared),
        }
    }
}
