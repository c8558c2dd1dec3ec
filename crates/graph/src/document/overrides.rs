//! Single values by name, as `--set` gives them and exports record them.

use std::collections::BTreeMap;

use super::{Document, Edit};
use crate::notation::{literal_ron, parse_argument};
use crate::{Literal, Problem, Type};

impl Document {
    /// The edits that give `value` to an exposed parameter (`NAME`) or to any (`NODE_ID.KEY`).
    ///
    /// A wire into that parameter is removed, since it would hide the value.
    pub fn assignment(&self, target: &str, value: Literal) -> Vec<Edit> {
        let Some((id, key)) = target.split_once('.') else {
            return vec![Edit::SetExposed { name: target.into(), value }];
        };
        let sources = self.nodes.get(id).map_or(&[][..], |node| node.sources(key));
        let cuts = sources.iter().map(|from| Edit::Disconnect { from: from.clone(), to: id.into(), pin: key.into() });
        cuts.chain([Edit::Set { id: id.into(), key: key.into(), value }]).collect()
    }

    /// Reads `text`, as typed on a command line, as a value for `target`.
    pub fn parse_value(&self, target: &str, text: &str) -> Result<Literal, Problem> {
        let (spec, key) = match target.split_once('.') {
            Some((id, key)) => (self.spec_of(id, key)?, key),
            None => (self.exposed_spec(target)?, target),
        };
        parse_argument(spec, key, text).map_err(|message| Problem::new(&[], message))
    }

    /// The assignments, as they would be typed, that give `base` the values that this graph has.
    pub fn overrides_of(&self, base: &Self) -> BTreeMap<String, String> {
        let mut overrides = BTreeMap::new();
        for (name, spec) in &self.exposed {
            if let (Some(value), Some(old)) =
                (&spec.default, base.exposed.get(name).and_then(|spec| spec.default.as_ref()))
            {
                overrides.extend((value != old).then(|| (name.clone(), typed(value, old))));
            }
        }
        for (id, node, old) in self.nodes.iter().filter_map(|(id, node)| Some((id, node, base.nodes.get(id)?))) {
            for (key, value, was) in
                node.values.iter().filter_map(|(key, value)| Some((key, value, old.values.get(key)?)))
            {
                let differs = value != was || old.wires.contains_key(key);
                overrides.extend(
                    (differs && !node.wires.contains_key(key)).then(|| (format!("{id}.{key}"), typed(value, was))),
                );
            }
        }
        overrides
    }
}

fn typed(value: &Literal, replacing: &Literal) -> String {
    match (value, replacing) {
        (Literal::Number(number), _) => number.to_string(),
        (Literal::Color(color), _) => color.to_string(),
        (Literal::Text(text), _) => text.clone(),
        // A bare number would keep the old spread and curves.
        (Literal::Shape(shape), Literal::Shape(old)) if old.varies() && !shape.varies() => {
            format!("(value: {})", shape.value)
        }
        _ => literal_ron(&Type::Text, value),
    }
}
