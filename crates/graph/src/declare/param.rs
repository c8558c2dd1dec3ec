use spinney_core::field::{Attribute, Operation};
use spinney_core::plant::End;
use spinney_core::{Color, Curve};

use super::{Spec, Type, Unit};
use crate::{Literal, Shape, WireType, choice};

/// An enum that is a parameter's options. Write it with [`choice!`](crate::choice).
pub trait Choice: Copy + PartialEq + 'static {
    /// Each option with its name in files.
    const OPTIONS: &'static [(Self, &'static str)];

    /// This option's name in files.
    fn key(self) -> &'static str {
        Self::OPTIONS.iter().find(|(option, _)| *option == self).map_or("", |(_, key)| key)
    }
}

choice!(impl Attribute {
    AlongStem = "along_stem", AlongParent = "along_parent", Height = "height", Order = "order", Radius = "radius",
    Altitude = "altitude", Slope = "slope", Shade = "shade",
});

choice!(impl End { Pointed = "pointed", Domed = "domed", Broken = "broken" });

choice!(impl Operation {
    Add = "add", Subtract = "subtract", Multiply = "multiply", Divide = "divide", Power = "power", Min = "min",
    Max = "max", Modulo = "modulo", Greater = "greater", Less = "less", Abs = "abs", Round = "round", Sine = "sine",
});

/// What a parameter is to the gizmo in the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    /// A point.
    Place,
    /// Degrees about X, Y and Z, made in the order Z, X, Y.
    Turn,
    /// One factor, or the sides of a box that stands on the place.
    Size,
}

/// One input of a node: a pin, usually with a value for when nothing is wired to it.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name in files.
    pub key: &'static str,
    /// What it accepts.
    pub spec: Spec,
    /// Whether it takes any number of wires.
    pub many: bool,
    /// Whether it is shown on the node as well as in the inspector.
    pub featured: bool,
    /// Whether a shape is read all along each stem, and not just once for it.
    pub along_stem: bool,
    /// It applies only while the named choice is one of these options.
    pub when: Option<(&'static str, Vec<&'static str>)>,
    /// It applies only while nothing is wired to this pin.
    pub unless_wired: Option<&'static str>,
    /// It applies only while the named count is above this.
    pub listed: Option<(&'static str, usize)>,
    /// Whether it decides the node's type or its pins, and so takes no wire.
    pub decides: bool,
    /// The heading over it and those after it.
    pub group: Option<&'static str>,
    /// Its part in the node's gizmo.
    pub handle: Option<Handle>,
    /// It is the place on a ramp of the colour that has this key.
    pub stop_of: Option<&'static str>,
}

impl Param {
    /// The key of the parameter with which a node names a library graph to use.
    pub const LIBRARY: &str = "library";
    /// The same for a graph file.
    pub const FILE: &str = "file";

    /// The key with which that node says what it takes of the graph.
    pub const TAKE: &str = "take";
    /// The key with which an output says what its graph gives, and so which of its pins applies.
    pub const GIVES: &str = "gives";

    /// The pin for a parameter that a graph exposes.
    pub(crate) fn of_exposed(key: &'static str, spec: Spec) -> Self {
        Self { key, spec, ..Self::number(0.0).featured() }
    }

    fn new(kind: Type, default: Option<Literal>) -> Self {
        Self {
            key: "",
            spec: Spec::new(kind, default),
            many: false,
            featured: false,
            along_stem: false,
            when: None,
            unless_wired: None,
            listed: None,
            decides: false,
            group: None,
            handle: None,
            stop_of: None,
        }
    }

    /// A pin with no value of its own.
    pub fn pin(wire: WireType) -> Self {
        Self::new(Type::Pin(wire), None).featured()
    }

    /// A pin that takes any number of wires.
    pub fn pins(wire: WireType) -> Self {
        Self { many: true, ..Self::pin(wire) }
    }

    /// One number for the whole plant.
    pub fn number(default: f64) -> Self {
        Self::new(Type::Number, Some(default.into()))
    }

    /// One whole number for the whole plant.
    pub fn integer(default: u32) -> Self {
        Self::new(Type::Integer, Some(default.into()))
    }

    /// A number that is read once for each stem.
    pub fn per_stem(value: f64, spread: f64) -> Self {
        Self::new(Type::Shape, Some(Shape { value, spread, ..Shape::default() }.into()))
    }

    /// A number that is read for each point or organ along a stem.
    pub fn per_point(value: f64, spread: f64) -> Self {
        Self { along_stem: true, ..Self::per_stem(value, spread) }
    }

    /// On or off.
    pub fn toggle(default: bool) -> Self {
        Self::new(Type::Toggle, Some(default.into()))
    }

    /// One of an enum's options.
    pub fn choice<C: Choice>(default: C) -> Self {
        Self::new(Type::Choice(C::OPTIONS.iter().map(|&(_, key)| key.into()).collect()), Some(default.key().into()))
    }

    /// A colour.
    pub fn color(default: Color) -> Self {
        Self::new(Type::Color, Some(default.into()))
    }

    /// A point or direction.
    pub fn vector(default: [f64; 3]) -> Self {
        Self::new(Type::Vector, Some(default.into()))
    }

    /// A curve.
    pub fn curve(default: &[[f32; 2]]) -> Self {
        Self::new(Type::Curve, Some(Curve::new(default).into()))
    }

    /// Any text.
    pub fn text(default: &str) -> Self {
        Self::new(Type::Text, Some(default.into()))
    }

    /// A file's path.
    pub fn path() -> Self {
        Self::new(Type::Path, Some("".into()))
    }

    /// The name of one of the graph's exposed parameters.
    pub fn exposed_name() -> Self {
        Self::new(Type::ExposedName, Some("".into())).deciding()
    }

    /// A list of what was done by hand.
    pub fn marks() -> Self {
        Self::new(Type::Marks, Some(Literal::Marks(Vec::new()))).deciding()
    }

    /// The place of the colour `color` on a ramp.
    pub fn stop(color: &'static str, default: f64) -> Self {
        Self { stop_of: Some(color), ..Self::number(default).range(0.0, 1.0) }
    }

    /// Puts it, and those after it, under a heading.
    #[must_use]
    pub fn group(self, heading: &'static str) -> Self {
        Self { group: Some(heading), ..self }
    }

    /// Lets the gizmo change it.
    #[must_use]
    pub fn handle(self, handle: Handle) -> Self {
        Self { handle: Some(handle), ..self }
    }

    /// Sets the hard range, and the slider's to match.
    #[must_use]
    pub fn range(mut self, min: f64, max: f64) -> Self {
        self.spec.range = [min, max];
        self.slider(min, max)
    }

    /// Narrows the slider to the usual values; typing reaches the rest.
    #[must_use]
    pub fn slider(mut self, min: f64, max: f64) -> Self {
        self.spec.slider = [min, max];
        self
    }

    /// Gives it a unit.
    #[must_use]
    pub fn unit(mut self, unit: Unit) -> Self {
        self.spec.unit = unit;
        self
    }

    /// Shows it on the node.
    #[must_use]
    pub fn featured(self) -> Self {
        Self { featured: true, ..self }
    }

    /// Shows it on the node only once it is wired.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { featured: false, ..self }
    }

    /// Gives a shape a curve along the parent to start with.
    #[must_use]
    pub fn along_parent(mut self, points: &[[f32; 2]]) -> Self {
        if let Some(Literal::Shape(shape)) = &mut self.spec.default {
            shape.along_parent = Curve::new(points);
        }
        self
    }

    /// Makes it apply only while the choice `key` is one of `options`.
    #[must_use]
    pub fn when<C: Choice>(self, key: &'static str, options: &[C]) -> Self {
        Self { when: Some((key, options.iter().map(|option| option.key()).collect())), ..self }
    }

    /// Makes it apply only while nothing is wired to `pin`.
    #[must_use]
    pub fn unless_wired(self, pin: &'static str) -> Self {
        Self { unless_wired: Some(pin), ..self }
    }

    /// Makes it the entry at `place` of a list whose length is the parameter `count`.
    #[must_use]
    pub fn listed(self, count: &'static str, place: usize) -> Self {
        Self { listed: Some((count, place)), ..self }
    }

    /// Says that it decides the node's type or its pins.
    #[must_use]
    pub fn deciding(self) -> Self {
        Self { decides: true, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn named(mut self, key: &'static str, help: &str) -> Self {
        self.spec.help = help.into();
        Self { key, ..self }
    }
}
