//! How a parameter's wire or value becomes the Rust type that its node declared.

use std::marker::PhantomData;
use std::sync::Arc;

use glam::Vec3;
use spinney_core::{Color, Curve, Digest, Field, Scene, Site, Variant};

use super::{Call, Failure, Override};
use crate::{Literal, Mark, Param, Value, WireType};

/// A type that a node's parameter can have. Numbers arrive within their hard range.
pub trait Argument: Sized {
    /// Reads `param` of the node being evaluated.
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure>;
}

/// Evaluates each input only when it is asked for.
fn each<T: TryFrom<Value, Error = WireType>>(
    call: &Call<'_>,
    param: &Param,
    replaced: Override,
) -> impl Iterator<Item = Result<T, Failure>> {
    call.values(param, replaced).map(move |value| carried(param, value?))
}

fn carried<T: TryFrom<Value, Error = WireType>>(param: &Param, value: Value) -> Result<T, Failure> {
    T::try_from(value).map_err(|given| Failure::new(format!("`{}` cannot take {}", param.key, given.with_article())))
}

fn unwired(param: &Param) -> Failure {
    Failure::new(format!("wire {} into `{}`", param.spec.kind.wire().wanted(), param.key))
}

fn one<T: TryFrom<Value, Error = WireType>>(call: &Call<'_>, param: &Param) -> Result<T, Failure> {
    each(call, param, Override::default()).next().unwrap_or_else(|| Err(unwired(param)))
}

/// A wired field as one number for the whole plant.
fn scalar(call: &Call<'_>, param: &Param) -> Result<f32, Failure> {
    constant(&one(call, param)?, param)
}

fn constant(field: &Field, param: &Param) -> Result<f32, Failure> {
    if field.reads_site() {
        let key = param.key;
        return Err(Failure::new(format!(
            "`{key}` is one number for the whole plant, but its wire varies from place to place"
        )));
    }
    Ok(field.sample(&[Site::default()])[0])
}

fn in_range(param: &Param, number: f32) -> Result<f32, Failure> {
    param.spec.check_range(param.key, number.into()).map(|()| number).map_err(Failure::new)
}

impl Argument for f32 {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        in_range(param, scalar(call, param)?)
    }
}

impl Argument for u32 {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        Ok(in_range(param, scalar(call, param)?.round())? as u32)
    }
}

impl Argument for bool {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        Ok(scalar(call, param)? >= 0.5)
    }
}

impl Argument for Field {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        let [min, max] = param.spec.range;
        Ok(one::<Self>(call, param)?.clamped(min as f32, max as f32)?)
    }
}

impl Argument for Vec3 {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        let vector: Self = one(call, param)?;
        vector.to_array().into_iter().try_for_each(|number| in_range(param, number).map(drop))?;
        Ok(vector)
    }
}

impl Argument for Vec<Mark> {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        Ok(if let Some(Literal::Marks(marks)) = call.own_value(param) { marks.clone() } else { Self::new() })
    }
}

macro_rules! read_as_is {
    ($($argument:ty),*) => {$(
        impl Argument for $argument {
            fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
                one(call, param)
            }
        }
    )*};
}

read_as_is!(Color, Curve, String);

/// A pin that must be wired.
impl<T> Argument for Arc<T>
where
    Self: TryFrom<Value, Error = WireType>,
{
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        one(call, param)
    }
}

/// A pin that may be left unwired.
impl<T: TryFrom<Value, Error = WireType>> Argument for Option<T> {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        each(call, param, Override::default()).next().transpose()
    }
}

/// A pin that takes any number of wires.
impl<T: TryFrom<Value, Error = WireType>> Argument for Vec<T> {
    fn read(call: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        each(call, param, Override::default()).collect()
    }
}

/// A pin that the node pulls itself, as often as it likes, under contexts of its choosing.
pub struct Deferred<T> {
    param: &'static Param,
    carried: PhantomData<T>,
}

impl<T> Argument for Deferred<T> {
    fn read(_: &Call<'_>, param: &'static Param) -> Result<Self, Failure> {
        Ok(Self { param, carried: PhantomData })
    }
}

impl<T: TryFrom<Value, Error = WireType>> Deferred<T> {
    /// The input with parts of the context replaced; none if the pin is unwired.
    pub fn under(&self, call: &Call<'_>, replaced: Override) -> Result<Option<T>, Failure> {
        each(call, self.param, replaced).next().transpose()
    }

    /// How many wires it has.
    pub fn wires(&self, call: &Call<'_>) -> usize {
        call.sources(self.param).len()
    }

    /// The input on one of them, with parts of the context replaced.
    pub fn nth(&self, call: &Call<'_>, index: usize, replaced: Override) -> Result<T, Failure> {
        carried(self.param, call.wire(self.param, index, replaced).ok_or_else(|| unwired(self.param))??)
    }

    /// Equal for two pins that the same nodes feed.
    pub fn recipe(&self, call: &Call<'_>) -> Digest {
        call.recipes(self.param)
    }

    /// The inputs of a pin that takes many, one at a time, so that a limit can stop them early.
    pub fn each(&self, call: &Call<'_>) -> impl Iterator<Item = Result<T, Failure>> {
        each(call, self.param, Override::default())
    }
}

impl Deferred<Arc<Scene>> {
    /// The input with parts of the context replaced, and its identity; none if the pin is unwired.
    pub fn variant(&self, call: &Call<'_>, replaced: Override) -> Result<Option<Variant>, Failure> {
        let identity = call.wired(self.param, replaced).next().transpose()?.map(|input| input.identity);
        Ok(self.under(call, replaced)?.zip(identity).map(|(scene, identity)| Variant { scene, identity }))
    }
}

impl Deferred<Field> {
    /// One number, with parts of the context replaced. A trait may stray past the hard range, and is held within it.
    pub fn number(&self, call: &Call<'_>, replaced: Override) -> Result<f32, Failure> {
        let ([min, max], field) =
            (self.param.spec.range, self.under(call, replaced)?.ok_or_else(|| unwired(self.param))?);
        Ok(constant(&field, self.param)?.clamp(min as f32, max as f32))
    }
}
