//! Any node's result as something to look at.

use std::sync::Arc;

use spinney_core::{
    Build, Cancel, Color, Digest, Error, Field, Image, Material, Model, Plant, Primitive, Scene, Skeleton,
};
use spinney_graph::eval::{Evaluated, Failure, Run};
use spinney_graph::{Value, WireType};
use spinney_mesh::specimen;

use crate::{Figure, Grower};

/// The pixels of a node's thumbnail.
const THUMBNAIL: [u32; 2] = [340, 160];
const ASPECT: f32 = THUMBNAIL[0] as f32 / THUMBNAIL[1] as f32;

fn sheet(image: &Arc<Image>) -> Arc<Material> {
    Arc::new(Material { color_map: Some(image.clone()), translucency: 0.0, ..Material::leaf(Color::WHITE) })
}

impl Grower {
    /// What the node `id` gives, if that is no scene, with any words that explain it.
    pub(crate) fn preview(
        &self,
        run: &Run<'_>,
        id: &str,
        cancel: &Cancel,
    ) -> Result<(Figure, Option<String>), Failure> {
        let result = run.node(id)?;
        let meshed = |plant: Plant| spinney_mesh::model(&Arc::new(plant).into(), cancel);
        let model = |make: &dyn Fn() -> Result<Model, Error>| {
            Ok((Figure::Model(self.cached(Digest::of(("preview", result.identity)), make, Model::bytes)?), None))
        };
        let words = |words: String| Ok((Figure::default(), Some(words)));
        let shown: Result<_, Error> = match &result.value {
            Value::Organ(organ) => {
                model(&|| Ok(specimen::shown(specimen::row(organ.variants.iter().map(|shape| &**shape)))))
            }
            Value::Material(material) if material.color_map.as_ref().is_some_and(|map| !map.is_opaque()) => {
                let sheet = Arc::new(Material { build: Build::Sheet, ..Material::clone(material) });
                model(&|| Ok(specimen::shown(specimen::swatch(sheet.clone(), 1.0))))
            }
            Value::Material(material) => model(&|| meshed(specimen::log(material.clone()))),
            Value::Color(color) => model(&|| meshed(specimen::log(Arc::new(Material::plain("colour", *color)))))
                .map(|(figure, _)| (figure, Some(color.to_string()))),
            Value::Image(image) => model(&|| Ok(specimen::shown(specimen::swatch(sheet(image), 1.0)))),
            Value::Species(flora) => model(&|| {
                let plants =
                    flora.0.iter().map(|species| spinney_mesh::flattened(&species.variants[0].scene.plant, cancel));
                Ok(specimen::shown(specimen::row(plants.collect::<Result<Vec<_>, _>>()?.iter().map(Vec::as_slice))))
            }),
            Value::Number(field) => match field.as_constant() {
                Some(number) => words(format!("It is {number} everywhere")),
                None => self.field(field, result.identity, carrier(run, id).as_deref()),
            },
            Value::Vector(vector) => words(vector.to_string()),
            Value::Text(text) => words(text.clone()),
            Value::Curve(curve) => words(format!("A curve through {:?}", curve.points())),
            Value::Plant(_) | Value::Terrain(_) | Value::Scene(_) => words(String::new()),
        };
        shown.map_err(|error| Failure::from(error).on(id))
    }

    fn field(
        &self,
        field: &Field,
        identity: Digest,
        carrier: Option<&Evaluated>,
    ) -> Result<(Figure, Option<String>), Error> {
        let scene =
            carrier.and_then(|carrier| Arc::<Scene>::try_from(carrier.value.clone().entering(WireType::Scene)).ok());
        let make = || {
            let (skeleton, span) = match &scene {
                Some(scene) if scene.land.is_none() => specimen::field_on_plant(field, &scene.plant)?,
                _ => specimen::field_on_ground(
                    field,
                    scene.as_ref().and_then(|scene| Some(&*scene.land.as_ref()?.terrain)),
                ),
            };
            Ok((Arc::new(skeleton), span))
        };
        let bytes = |(skeleton, _): &(Arc<Skeleton>, _)| skeleton.bytes();
        let (skeleton, [least, most]) =
            &*self.cached(Digest::of(("field", identity, carrier.map(|on| on.identity))), make, bytes)?;
        Ok((Figure::Skeleton(skeleton.clone()), Some(format!("Blue is {least:.2}, and yellow {most:.2}"))))
    }

    /// A small picture of an organ, a material or an image.
    pub(crate) fn thumbnail(&self, result: &Evaluated, cancel: &Cancel) -> Option<Arc<Image>> {
        let make = || {
            let pieces: Vec<Primitive> = match &result.value {
                Value::Organ(organ) => {
                    {
                        // As many as fit at its full height.
                        let size =
                            organ.variants.first().map(|shape| Primitive::bounds_of(shape).size()).unwrap_or_default();
                        let fitting = (ASPECT * size.y / size.x + 0.3) as usize;
                        specimen::row(organ.variants.iter().take(fitting.max(1)).map(|shape| &**shape))
                    }
                }
                Value::Material(material) => specimen::swatch(material.clone(), ASPECT),
                Value::Image(image) => specimen::swatch(sheet(image), 1.0),
                _ => return Err(Error::Invalid("it has no thumbnail".into())),
            };
            specimen::thumbnail(&pieces, THUMBNAIL, cancel)
        };
        self.cached(Digest::of(("thumbnail", result.identity)), make, |image| size_of_val(image.texels())).ok()
    }
}

/// The nearest plant or land that a field is used on, or else the graph's own.
fn carrier(run: &Run<'_>, id: &str) -> Option<Arc<Evaluated>> {
    let document = run.document();
    let downstream = document.downstream(id);
    let mut bearers = downstream
        .into_iter()
        .chain(document.output())
        .filter(|id| document.output_type(id).is_some_and(|wire| wire.fits(WireType::Scene)));
    bearers.find_map(|id| run.node(id).ok())
}
