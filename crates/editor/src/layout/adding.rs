//! The edits that put new nodes on the canvas.

use std::collections::BTreeSet;

use egui::{Pos2, vec2};
use spinney_graph::{Declaration, Document, Edit, Literal, Output, Param, Spec, Type, WireType, file, free_name};
use spinney_pipeline::PRESETS;

use super::{GAP, corner, face, free_place, making_room, placed, position, rect};
use crate::words;

/// A pin.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// The output of this node.
    Output(String),
    /// This node's pin of this name.
    Input(String, String),
}

/// How a new node is wired.
#[derive(Clone, Debug)]
pub enum Joint {
    Loose,
    To(End),
    /// Between this node and those of its readers that can take the new one; or else into a free pin of it.
    After(String),
}

/// What is added.
#[derive(Clone, Debug)]
pub enum Newcomer {
    /// With values that differ from its defaults.
    Node(&'static Declaration, Vec<(&'static str, Literal)>),
    /// The RON of one of the presets.
    Preset(&'static str),
}

/// New nodes, in a draft of the document.
pub struct Addition {
    draft: Document,
    pub edits: Vec<Edit>,
    /// The node whose result is the whole's.
    pub last: String,
    ids: Vec<String>,
    /// The pins by which a preset takes its input.
    entries: Vec<(String, String)>,
}

impl Newcomer {
    /// A node of this kind, if there is one.
    pub fn of_kind(document: &Document, kind: &str, values: Vec<(&'static str, Literal)>) -> Option<Self> {
        Some(Self::Node(document.catalog().get(kind)?, values))
    }

    /// The edits that add it with its corner at `at`, unless it has no pin that fits the joint.
    pub fn adding(&self, document: &Document, at: Pos2, joint: &Joint) -> Option<Addition> {
        let mut addition = self.wired(document, joint)?;
        addition.place(document, at, joint)?;
        Some(addition)
    }

    /// The same with no places.
    pub fn wired(&self, document: &Document, joint: &Joint) -> Option<Addition> {
        let attempt = |addition: Option<Addition>| addition?.joined(document, joint);
        match self {
            Self::Preset(ron) => attempt(Addition::of_preset(document, ron)),
            Self::Node(kind, values) => {
                let preset = PRESETS.iter().find(|(name, _)| *name == kind.kind && values.is_empty());
                preset
                    .and_then(|(_, ron)| attempt(Addition::of_preset(document, ron)))
                    .or_else(|| attempt(Addition::of_node(document, kind, values, joint)))
            }
        }
    }
}

impl Addition {
    fn of_node(document: &Document, kind: &Declaration, values: &[(&str, Literal)], joint: &Joint) -> Option<Self> {
        let id = Edit::fresh_id(kind.kind);
        let set = |key: &str, value: Literal| Edit::Set { id: id.clone(), key: key.into(), value };
        let mut edits = vec![
            Edit::Add { id: id.clone(), kind: kind.kind.into() },
            Edit::Salt { id: id.clone(), salt: Edit::fresh_salt() },
        ];
        let fed = if let Joint::To(End::Input(to, pin)) = joint {
            Some((to, document.declaration(to)?.param(pin).ok()?))
        } else {
            None
        };
        if let (Output::Chosen(key, types), Some((_, param))) = (kind.output, fed) {
            edits.push(set(key, types.iter().find(|(_, given)| given.fits(param.spec.kind.wire()))?.0.into()));
        }
        if let Some(naming) = kind.params.iter().find(|param| param.spec.kind == Type::ExposedName) {
            let own = |(to, param): (&String, &Param)| Spec {
                default: document.nodes()[to].values.get(param.key).cloned(),
                ..param.spec.clone()
            };
            let name =
                free_name(fed.map_or("value", |(_, param)| param.key), |name| document.exposed().contains_key(name));
            let spec = fed.map_or_else(|| Spec::new(Type::Number, Some(1.0.into())), own);
            edits.extend([set(naming.key, name.as_str().into()), Edit::Expose { name, spec }]);
        }
        edits.extend(values.iter().map(|(key, value)| set(key, value.clone())));
        Self { draft: document.clone(), edits: Vec::new(), last: id.clone(), ids: vec![id], entries: Vec::new() }
            .with(edits)
    }

    fn of_preset(document: &Document, ron: &str) -> Option<Self> {
        let preset = file::read(ron.as_bytes(), document.catalog()).ok()?.0;
        let (output, is_input) =
            (preset.output()?, |id: &&String| preset.exposed_name(id).is_some_and(|(_, name)| name == "input"));
        let last = preset.nodes()[output].wires.values().flatten().next()?;
        let ids = preset.nodes().keys().filter(|id| *id != output && !is_input(id)).cloned().collect();
        let graft = document.grafting(&placed(preset.excerpt(&ids)), [0, 0]);
        let readers = preset.nodes().keys().filter(is_input).flat_map(|input| preset.readers(input));
        let entries = readers.map(|(id, pin)| (graft.ids[id].clone(), pin.into())).collect();
        let (last, ids) = (graft.ids[last].clone(), graft.ids.into_values().collect());
        Self { draft: document.clone(), edits: Vec::new(), last, ids, entries }.with(graft.edits)
    }

    pub fn title(&self) -> String {
        words::title(&self.draft, &self.last)
    }

    fn with(mut self, edits: Vec<Edit>) -> Option<Self> {
        self.extend(edits).map(|()| self)
    }

    fn extend(&mut self, edits: Vec<Edit>) -> Option<()> {
        self.draft.apply(edits.clone()).ok().map(|()| self.edits.extend(edits))
    }

    fn reading(&mut self, from: &str) -> Option<()> {
        let own =
            || Some((self.last.clone(), self.draft.free_pin(&self.last, self.draft.output_type(from)?)?.key.into()));
        let entries = if self.ids.len() == 1 {
            vec![own()?]
        } else {
            Some(self.entries.clone()).filter(|entries| !entries.is_empty())?
        };
        self.extend(entries.into_iter().map(|(to, pin)| Edit::Connect { from: from.into(), to, pin }).collect())
    }

    fn joined(mut self, document: &Document, joint: &Joint) -> Option<Self> {
        let (last, given) = (self.last.clone(), self.draft.output_type(&self.last)?);
        let feeding = |to: &str, pin: &str| vec![Edit::Connect { from: last.clone(), to: to.into(), pin: pin.into() }];
        match joint {
            Joint::Loose => {}
            Joint::To(End::Output(from)) => self.reading(from)?,
            Joint::To(End::Input(to, pin)) => self.extend(feeding(to, pin))?,
            Joint::After(from) if self.reading(from).is_some() => {
                let takes =
                    |(to, pin): &(&str, &str)| wanted(document, to, pin).is_some_and(|wanted| given.fits(wanted));
                let readers = document.readers(from).filter(takes).filter(|_| self.draft.output() != Some(&last));
                let rerouted = readers.map(|(to, pin)| Edit::Reroute {
                    from: from.clone(),
                    to: to.into(),
                    pin: pin.into(),
                    instead: last.clone(),
                });
                self.extend(rerouted.collect())?;
            }
            Joint::After(to) => {
                let pin = document.free_pin(to, given).filter(|param| matches!(param.spec.kind, Type::Pin(_)))?;
                self.extend(feeding(to, pin.key))?;
            }
        }
        Some(self)
    }

    fn place(&mut self, document: &Document, at: Pos2, joint: &Joint) -> Option<()> {
        let (column, draft) = (vec2(face::WIDTH + GAP.x, 0.0), self.draft.clone());
        let feeds = |to: &str| draft.readers(&self.last).any(|(reader, _)| reader == to);
        let first = self.entries.first().map_or(&self.last, |(id, _)| id);
        let shift = match joint {
            Joint::After(to) if feeds(to) => corner(document, to) - column - corner(&draft, &self.last),
            Joint::After(from) => corner(document, from) + column - corner(&draft, first),
            Joint::To(End::Input(..)) => at - vec2(face::WIDTH, 0.0) - corner(&draft, &self.last),
            _ => at - corner(&draft, first),
        };
        let mut edits = Vec::new();
        if let Joint::After(from) = joint {
            let nearest = draft
                .readers(&self.last)
                .filter(|(to, _)| to != from)
                .map(|(to, _)| corner(document, to).x)
                .reduce(f32::min);
            let lack = nearest.map_or(0.0, |x| (corner(&draft, &self.last) + shift + column).x - x);
            edits = making_room(document, corner(document, from).x + face::WIDTH, lack, from);
        }
        self.extend(edits)?;
        // What lies where the user pointed stays there. The rest gives way.
        let pointed = (!matches!(joint, Joint::After(_))).then_some(if let Joint::To(End::Input(..)) = joint {
            &self.last
        } else {
            self.entries.first().map_or(&self.last, |(id, _)| id)
        });
        let (mut taken, mut moves) =
            (Vec::from_iter(document.nodes().keys().map(|id| rect(&self.draft, id))), Vec::new());
        let mut ids = Vec::from_iter(&self.ids);
        ids.sort_by_key(|id| (Some(*id) != pointed, draft.position(id).map(|[_, y]| y)));
        for id in ids {
            let wanted = rect(&draft, id).translate(shift);
            let place = if Some(id) == pointed { wanted } else { free_place(taken.clone(), wanted) };
            taken.push(place);
            moves.push(Edit::Move { id: id.clone(), to: position(place.min) });
        }
        self.extend(moves)
    }
}

fn wanted(document: &Document, id: &str, pin: &str) -> Option<WireType> {
    Some(document.declaration(id)?.param(pin).ok()?.spec.kind.wire())
}

/// The edits that make a parameter of the node `id` one of the graph's own, with the value that it has.
pub fn exposing(document: &Document, id: &str, param: &Param) -> Option<Vec<Edit>> {
    let reader = document.catalog().0.iter().find(|declaration| declaration.output == Output::Exposed)?;
    let beside =
        egui::Rect::from_min_size(corner(document, id) - vec2(face::WIDTH + GAP.x, 0.0), vec2(face::WIDTH, 110.0));
    let at = free_place(document.nodes().keys().map(|id| rect(document, id)).collect(), beside).right_top();
    let joint = Joint::To(End::Input(id.into(), param.key.into()));
    Some(Newcomer::Node(reader, Vec::new()).adding(document, at, &joint)?.edits)
}

/// The edits that give it back the value of the node `reader`, which goes if nothing else needs it.
pub fn unexposing(document: &Document, id: &str, param: &Param, reader: &str) -> Option<Vec<Edit>> {
    let (_, name) = document.exposed_name(reader)?;
    let mut edits = document.assignment(&format!("{id}.{}", param.key), document.exposed()[name].default.clone()?);
    if document.readers(reader).count() == 1 {
        let others = document
            .nodes()
            .keys()
            .filter(|other| *other != reader)
            .any(|other| document.exposed_name(other).is_some_and(|(_, read)| read == name));
        edits.push(if others {
            Edit::Remove(BTreeSet::from([reader.into()]))
        } else {
            Edit::RemoveExposed { name: name.into() }
        });
    }
    Some(edits)
}
