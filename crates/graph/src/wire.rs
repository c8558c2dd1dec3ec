use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use spinney_core::{Color, Curve, Field, Flora, Image, Land, Material, Organ, Plant, Primitive, Scene, Terrain};

macro_rules! wire_types {
    ($($(#[$doc:meta])* $name:ident($carried:ty),)*) => {
        /// What a wire carries.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum WireType {
            $($(#[$doc])* $name,)*
        }

        /// What one node hands to the next. Cheap to clone.
        #[derive(Clone, Debug)]
        pub enum Value {
            $($(#[$doc])* $name($carried),)*
        }

        impl Value {
            /// The type of wire that carries it.
            pub fn wire_type(&self) -> WireType {
                match self {
                    $(Self::$name(_) => WireType::$name,)*
                }
            }
        }

        $(
            impl From<$carried> for Value {
                fn from(carried: $carried) -> Self {
                    Self::$name(carried)
                }
            }

            impl TryFrom<Value> for $carried {
                type Error = WireType;

                fn try_from(value: Value) -> Result<Self, WireType> {
                    match value {
                        Value::$name(carried) => Ok(carried),
                        other => Err(other.wire_type()),
                    }
                }
            }
        )*
    };
}

wire_types! {
    /// A number, which may vary over the plant.
    Number(Field),
    /// A colour.
    Color(Color),
    /// A point or direction.
    Vector(Vec3),
    /// A curve.
    Curve(Curve),
    /// A name, a choice or a path.
    Text(String),
    /// A picture.
    Image(Arc<Image>),
    /// A surface.
    Material(Arc<Material>),
    /// A leaf or the like.
    Organ(Arc<Organ>),
    /// Stems and their organs.
    Plant(Arc<Plant>),
    /// The ground.
    Terrain(Arc<Terrain>),
    /// Kinds of plant, each with its habitat.
    Species(Arc<Flora>),
    /// Everything that is shown.
    Scene(Arc<Scene>),
}

impl WireType {
    /// Whether a wire of this type may enter a pin of type `pin`. A plant is a scene of one, and so is a terrain.
    pub fn fits(self, pin: Self) -> bool {
        self == pin || matches!((self, pin), (Self::Plant | Self::Terrain, Self::Scene))
    }

    /// What to tell the user that a pin of this type takes.
    pub fn wanted(self) -> String {
        match self {
            Self::Scene => Self::Plant.with_article(),
            other => other.with_article(),
        }
    }

    /// Its name after "a" or "an".
    pub fn with_article(self) -> String {
        format!("{} {self}", if matches!(self, Self::Image | Self::Organ) { "an" } else { "a" })
    }
}

impl fmt::Display for WireType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl Value {
    /// The value as a pin of type `pin` receives it.
    #[must_use]
    pub fn entering(self, pin: WireType) -> Self {
        match (self, pin) {
            (Self::Plant(plant), WireType::Scene) => Self::Scene(Arc::new(plant.into())),
            (Self::Terrain(terrain), WireType::Scene) => Self::Scene(Arc::new(Land::bare(terrain).into())),
            (value, _) => value,
        }
    }

    /// Memory held, in bytes. What is shared counts each time.
    pub(crate) fn bytes(&self) -> usize {
        let material = |material: &Material| material.maps().map(|image| size_of_val(image.texels())).sum::<usize>();
        match self {
            Self::Number(field) => field.bytes(),
            Self::Color(_) | Self::Vector(_) => 0,
            Self::Curve(curve) => size_of_val(curve.points()),
            Self::Text(text) => text.len(),
            Self::Image(image) => size_of_val(image.texels()),
            Self::Material(surface) => material(surface),
            Self::Organ(organ) => {
                // Variants share their textures.
                let textures: usize = organ
                    .variants
                    .iter()
                    .take(1)
                    .flat_map(|shape| shape.iter())
                    .map(|piece| material(&piece.material))
                    .sum();
                textures + organ.variants.iter().flat_map(|shape| shape.iter()).map(Primitive::bytes).sum::<usize>()
            }
            Self::Plant(plant) => plant.bytes(),
            Self::Terrain(terrain) => terrain.bytes(),
            Self::Species(flora) => {
                flora.0.iter().flat_map(|species| &species.variants).map(|variant| variant.scene.plant.bytes()).sum()
            }
            Self::Scene(scene) => scene.plant.bytes() + scene.land.as_ref().map_or(0, |land| land.bytes()),
        }
    }
}
