//! The one validator, which every file and every edit passes.

use rustc_hash::{FxHashMap, FxHashSet};
use spinney_core::limits;

use super::{Document, Node};
use crate::{Declaration, Problem, Spec, Type, unknown};

impl Document {
    pub(crate) fn validate(&self) -> Result<(), Problem> {
        Self::check_node_count(self.nodes.len())?;
        for (name, spec) in &self.exposed {
            check_name(name)
                .and_then(|()| check_exposed(name, spec))
                .map_err(|why| Problem::new(&["exposed", name], why))?;
        }
        if let Some(id) = self.annotations.keys().find(|id| self.nodes.contains_key(*id)) {
            return Err(Problem::new(&["annotations", id], format!("a node is called `{id}` too")));
        }
        let mut salts = FxHashMap::default();
        for (id, node) in &self.nodes {
            check_name(id).map_err(|why| Problem::new(&["nodes", id], why))?;
            if let Some(other) = salts.insert(node.salt, id) {
                let why = format!(
                    "it has the same salt as `{other}`, so their stems would be confused; change or delete one salt"
                );
                return Err(Problem::new(&["nodes", id, "salt"], why));
            }
            self.check_node(id)?;
        }
        if let [first, second, ..] = self.outputs().collect::<Vec<_>>()[..] {
            return Err(Problem::new(
                &["nodes", second],
                format!("a graph has one output, and this has `{first}` and `{second}`"),
            ));
        }
        self.flow_order().map(drop)
    }

    pub(super) fn check_node(&self, id: &str) -> Result<(), Problem> {
        let (node, declaration) = (&self.nodes[id], self.declaration(id));
        // Until its graph has been read, any key might be one of its pins.
        let is_open = |key: &str| {
            node.pins.0.is_none() && declaration.is_some_and(|kind| kind.uses_graph() && kind.param(key).is_err())
        };
        declaration.map_or(Ok(()), |declaration| self.check_values(id, node, declaration, is_open))?;
        node.wires.iter().try_for_each(|(pin, sources)| {
            self.check_wires(declaration.filter(|_| !is_open(pin)), pin, sources)
                .map_err(|why| Problem::new(&["nodes", id, "wires", pin], why))
        })
    }

    pub(crate) fn check_node_count(count: usize) -> Result<(), Problem> {
        limits::NODES
            .check(count as f64, "the number of nodes")
            .map_err(|error| Problem::new(&["nodes"], error.to_string()))
    }

    fn check_values(
        &self,
        id: &str,
        node: &Node,
        declaration: &Declaration,
        is_open: impl Fn(&str) -> bool,
    ) -> Result<(), Problem> {
        for (key, value) in node.values.iter().filter(|(key, _)| !is_open(key)) {
            let checked = declaration.param(key).and_then(|param| param.spec.check(key, value));
            checked.map_err(|why| Problem::new(&["nodes", id, "values", key], why))?;
        }
        match self.exposed_name(id) {
            Some((key, name)) if !self.exposed.contains_key(name) => {
                let why = unknown("exposed parameter", name, self.exposed.keys().map(String::as_str));
                Err(Problem::new(&["nodes", id, "values", key], why))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_wires(
        &self,
        declaration: Option<&Declaration>,
        pin: &str,
        sources: &[String],
    ) -> Result<(), String> {
        if let Some(missing) = sources.iter().find(|source| !self.nodes.contains_key(*source)) {
            return Err(unknown("node", missing, self.nodes.keys().map(String::as_str)));
        }
        let Some(declaration) = declaration else { return Ok(()) };
        let param = declaration.param(pin)?;
        if param.decides {
            return Err(format!("`{pin}` takes no wire"));
        }
        if sources.len() > 1 && !param.many {
            return Err(format!("`{pin}` takes one wire, not {}", sources.len()));
        }
        let wanted = param.spec.kind.wire();
        let mut seen = FxHashSet::default();
        for source in sources {
            if !seen.insert(source) {
                return Err(format!("`{source}` is wired into `{pin}` twice"));
            }
            // Only a path is counted from the graph's folder.
            if param.spec.kind == Type::Path
                && self
                    .exposed_name(source)
                    .and_then(|(_, name)| self.exposed.get(name))
                    .is_some_and(|spec| spec.kind != Type::Path)
            {
                return Err(format!("`{pin}` takes a parameter of type \"path\""));
            }
            if let Some(given) = self.output_type(source).filter(|given| !given.fits(wanted)) {
                return Err(format!(
                    "`{pin}` takes {}, but `{source}` gives {}",
                    wanted.wanted(),
                    given.with_article()
                ));
            }
        }
        Ok(())
    }

    /// The ids of all nodes, each after every node that feeds it.
    pub fn upstream_first(&self) -> Vec<&str> {
        self.flow_order().unwrap_or_default()
    }

    /// A depth-first walk with its own stack, since a chain may be thousands of nodes long.
    fn flow_order(&self) -> Result<Vec<&str>, Problem> {
        let sources = |id: &str| self.nodes[id].wires.values().flatten().map(String::as_str);
        let mut finished: FxHashMap<&str, bool> = FxHashMap::default();
        let mut order = Vec::with_capacity(self.nodes.len());
        for start in self.nodes.keys().map(String::as_str) {
            if finished.contains_key(start) {
                continue;
            }
            finished.insert(start, false);
            let mut trail = vec![(start, sources(start))];
            while let Some((id, remaining)) = trail.last_mut() {
                let Some(source) = remaining.next() else {
                    finished.insert(id, true);
                    order.push(*id);
                    trail.pop();
                    continue;
                };
                match finished.get(source) {
                    Some(true) => {}
                    Some(false) => {
                        return Err(cycle(trail.iter().map(|(id, _)| *id).skip_while(|id| *id != source).collect()));
                    }
                    None => {
                        finished.insert(source, false);
                        trail.push((source, sources(source)));
                    }
                }
            }
        }
        Ok(order)
    }
}

/// `against_flow` lists nodes that each read the next, and the last reads the first.
fn cycle(against_flow: Vec<&str>) -> Problem {
    const SHOWN: usize = 8;
    let first = against_flow[0];
    let mut route: Vec<&str> = [first].into_iter().chain(against_flow[1..].iter().rev().copied().take(SHOWN)).collect();
    route.extend((against_flow.len() > SHOWN + 1).then_some("…"));
    Problem::new(&["nodes", first, "wires"], format!("the wires form a cycle: {} → {first}", route.join(" → ")))
}

fn check_name(name: &str) -> Result<(), String> {
    if name.is_empty() || name.trim() != name {
        return Err("a name cannot be empty, or start or end with a space".into());
    }
    match name.chars().find(|&letter| letter.is_control() || ".=\"\\".contains(letter)) {
        Some(letter) => Err(format!("a name cannot contain {letter:?}")),
        None => Ok(()),
    }
}

fn check_exposed(name: &str, spec: &Spec) -> Result<(), String> {
    if !matches!(spec.kind, Type::Choice(_)) && !Type::EXPOSABLE.iter().any(|(_, kind)| *kind == spec.kind) {
        return Err(format!("`{name}` has a type that cannot be exposed"));
    }
    for (what, [low, high]) in [("range", spec.range), ("slider", spec.slider)] {
        if !(Spec::WIDEST[0] <= low && low <= high && high <= Spec::WIDEST[1]) {
            return Err(format!(
                "the {what} of `{name}` must rise, within ±{}; it is {low} to {high}",
                Spec::WIDEST[1]
            ));
        }
    }
    match (&spec.kind, &spec.default) {
        (Type::Pin(_), None) => Ok(()),
        (_, Some(value)) => spec.check(name, value),
        (_, None) => Err(format!("`{name}` needs a `value`")),
    }
}
