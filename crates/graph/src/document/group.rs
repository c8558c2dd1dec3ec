//! Turning some nodes into a graph of their own, which one node then uses.

use std::collections::{BTreeMap, BTreeSet};

use super::{Document, Edit, free_name};
use crate::{Category, Declaration, Output, Param, Problem, Spec, Type};

impl Document {
    /// The id of the node that takes the place of `ids`, and the edits that make it. The plant does not change.
    pub fn grouping(&self, ids: &BTreeSet<String>, wish: &str) -> Result<(String, Vec<Edit>), Problem> {
        // The graph's own output and parameters stay, and so stay the graph's.
        let moves = |id: &&String| Some(id.as_str()) != self.output() && self.exposed_name(id).is_none();
        let ids: BTreeSet<String> = ids.iter().filter(moves).cloned().collect();
        let result = self.result_of(&ids)?;
        let (user, output) =
            (self.kind_that(Declaration::uses_graph)?, self.kind_that(|kind| kind.category == Category::Output)?);
        let given =
            self.output_type(result).ok_or_else(|| Problem::new(&[], "a node of unknown kind cannot end a group"))?;
        let unfit =
            || Problem::new(&[], format!("a group cannot give {}; select the node after it too", given.with_article()));
        let Output::Chosen(_, takes) = user.output else { return Err(unfit()) };
        // The last that fits keeps the ids of stems.
        let (take, _) = takes.iter().rfind(|(_, wire)| *wire == given).ok_or_else(unfit)?;
        let pin = output
            .params
            .iter()
            .find(|param| !param.decides && given.fits(param.spec.kind.wire()))
            .ok_or_else(unfit)?
            .key;

        let mut inner = self.excerpt(&ids);
        let (mut edits, inputs) = self.inputs_to(&ids)?;
        let end = free_name(output.kind, |id| self.has(id));
        edits.extend([
            Edit::Add { id: end.clone(), kind: output.kind.into() },
            Edit::Salt { id: end.clone(), salt: Edit::fresh_salt() },
            Edit::Set { id: end.clone(), key: Param::GIVES.into(), value: pin.into() },
            Edit::Connect { from: result.into(), to: end, pin: pin.into() },
        ]);
        inner.apply(edits)?;

        let library = self.shelf.iter().flat_map(|shelf| shelf.names()).collect::<Vec<_>>();
        let id = free_name(wish, |name| {
            self.copies.contains_key(name) || library.iter().any(|known| known == name) || self.has(name)
        });
        let set = |key: &str, value: &str| Edit::Set { id: id.clone(), key: key.into(), value: value.into() };
        let mut edits = vec![
            Edit::Keep { name: id.clone(), graph: Box::new(inner) },
            Edit::Add { id: id.clone(), kind: user.kind.into() },
            Edit::Salt { id: id.clone(), salt: Edit::fresh_salt() },
            set(Param::LIBRARY, &id),
            set(Param::TAKE, take),
        ];
        edits.extend(self.position(result).map(|to| Edit::Move { id: id.clone(), to }));
        edits.extend(inputs.into_iter().map(|(from, name)| Edit::Connect {
            from: from.into(),
            to: id.clone(),
            pin: user.pin_for(&name),
        }));
        edits.extend(self.readers(result).map(|(to, pin)| Edit::Reroute {
            to: to.into(),
            pin: pin.into(),
            from: result.into(),
            instead: id.clone(),
        }));
        edits.push(Edit::Remove(ids));
        Ok((id, edits))
    }

    fn kind_that(&self, suits: impl Fn(&Declaration) -> bool) -> Result<&'static Declaration, Problem> {
        self.catalog
            .0
            .iter()
            .find(|kind| suits(kind))
            .ok_or_else(|| Problem::new(&[], "this program cannot group nodes"))
    }

    /// The one of `ids` that others read, or else the one that none reads.
    fn result_of(&self, ids: &BTreeSet<String>) -> Result<&str, Problem> {
        let nodes = || self.nodes.keys().filter(|id| ids.contains(*id)).map(String::as_str);
        let mut ends: Vec<&str> =
            nodes().filter(|id| self.readers(id).any(|(reader, _)| !ids.contains(reader))).collect();
        if ends.is_empty() {
            ends.extend(nodes().filter(|id| self.readers(id).next().is_none()));
        }
        match ends[..] {
            [only] => Ok(only),
            [] => Err(Problem::new(&[], "select the nodes to group")),
            [first, second, ..] => {
                Err(Problem::new(&[], format!("a group has one result, and this would have `{first}` and `{second}`")))
            }
        }
    }

    /// The edits that give `ids` a parameter for each node that feeds them from outside, and the name of each.
    fn inputs_to(&self, ids: &BTreeSet<String>) -> Result<(Vec<Edit>, BTreeMap<&str, String>), Problem> {
        let (reader, mut edits) = (self.kind_that(|kind| kind.output == Output::Exposed)?, Vec::new());
        let mut names = BTreeMap::<&str, String>::new();
        for (to, node) in self.nodes.iter().filter(|(id, _)| ids.contains(*id)) {
            for (pin, sources) in &node.wires {
                // A pin that takes many keeps their order.
                edits.extend(sources.iter().map(|from| Edit::Disconnect {
                    from: from.clone(),
                    to: to.clone(),
                    pin: pin.clone(),
                }));
                for from in sources {
                    if !ids.contains(from) && !names.contains_key(from.as_str()) {
                        let wish = self.exposed_name(from).map_or(pin.as_str(), |(_, name)| name);
                        let name = free_name(wish, |name| names.values().any(|known| known == name));
                        edits.extend([
                            Edit::Expose { name: name.clone(), spec: self.input_spec(from, to, pin)? },
                            Edit::Add { id: from.clone(), kind: reader.kind.into() },
                            Edit::Salt { id: from.clone(), salt: Edit::fresh_salt() },
                            Edit::Set {
                                id: from.clone(),
                                key: reader.params[0].key.into(),
                                value: name.as_str().into(),
                            },
                        ]);
                        names.insert(from, name);
                    }
                    edits.push(Edit::Connect { from: from.clone(), to: to.clone(), pin: pin.clone() });
                }
            }
        }
        Ok((edits, names))
    }

    fn input_spec(&self, from: &str, to: &str, pin: &str) -> Result<Spec, Problem> {
        if let Some((_, name)) = self.exposed_name(from) {
            return Ok(self.exposed[name].clone());
        }
        let spec = self.spec_of(to, pin)?.clone();
        Ok(match spec.kind {
            Type::Pin(wire) => Spec { kind: Type::Pin(self.output_type(from).unwrap_or(wire)), ..spec },
            _ => Spec { default: self.nodes[to].values.get(pin).cloned(), ..spec },
        })
    }
}
