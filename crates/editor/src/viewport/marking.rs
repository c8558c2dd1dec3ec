//! Where in the graph a mark by hand is kept, and in what terms.

use std::collections::HashSet;

use egui::Pos2;
use glam::{Affine3A, Vec3};
use spinney_core::plant::Standing;
use spinney_graph::{Document, Edit, Literal, Mark, WireType};

use crate::layout::{self, Joint, Newcomer};
use crate::live::Live;

const KIND: &str = "by_hand";
const KEY: &str = "marks";

/// A node that takes one more mark.
#[derive(Clone)]
pub struct Keeper {
    pub id: String,
    /// The edits that add it, if it is new.
    making: Vec<Edit>,
    marks: Vec<Mark>,
}

impl Keeper {
    /// The node `source` if it is one, or else a new one after it; with no source, one on its own.
    fn after(document: &Document, source: Option<&str>, name: &str) -> Result<Self, String> {
        let known = source
            .filter(|id| document.nodes()[*id].kind == KIND)
            .and_then(|id| Some((id, document.nodes()[id].values.get(KEY)?)));
        if let Some((id, Literal::Marks(marks))) = known {
            return Ok(Self { id: id.into(), making: Vec::new(), marks: marks.clone() });
        }
        let below = layout::around(document, document.ids())
            .map_or(Pos2::new(30.0, 30.0), |all| all.left_bottom() + layout::GAP);
        let joint = source.map_or(Joint::Loose, |id| Joint::After(id.into()));
        let addition =
            Newcomer::of_kind(document, KIND, Vec::new()).and_then(|node| node.adding(document, below, &joint));
        let (mut making, id) =
            (addition.ok_or("no node can be added here")?, spinney_graph::free_name(name, |id| document.has(id)));
        making.edits.push(Edit::Rename { id: making.last, to: id.clone() });
        Ok(Self { id, making: making.edits, marks: Vec::new() })
    }

    /// One at the very end, where nothing regrows after it and so what the user does is what they get.
    pub fn for_shaping(document: &Document, live: &Live) -> Result<Self, String> {
        Self::after(document, Some(last_plant(document, live)?), "hand_edits")
    }

    pub fn with(&self, mark: Mark) -> Vec<Edit> {
        let value = self.marks.iter().cloned().chain([mark]).collect::<Vec<_>>().into();
        self.making.iter().cloned().chain([Edit::Set { id: self.id.clone(), key: KEY.into(), value }]).collect()
    }
}

fn last_plant<'a>(document: &'a Document, live: &'a Live) -> Result<&'a str, String> {
    let shown = live.shown.node.as_deref().filter(|id| document.nodes().contains_key(*id));
    let mut way_back = std::iter::successors(shown, |id| document.through(id));
    let last = way_back.find(|id| !document.nodes()[*id].muted && document.output_type(id) == Some(WireType::Plant));
    last.ok_or_else(|| "this plant comes whole from another graph; step into that to work on its stems".into())
}

/// What a drawn line becomes.
#[derive(Clone, Copy)]
pub enum Drawing<'a> {
    /// The first trunk, or one more beside this.
    Trunk(Option<Standing<'a>>),
    Redrawn(Standing<'a>),
    /// With the share of its parent's length.
    Limb(Standing<'a>, f32),
}

/// The node that keeps a drawn line, and its mark. It lies just before the nodes that grow on such a stem.
pub fn drawn(document: &Document, live: &Live, drawing: Drawing<'_>, line: &[Vec3]) -> Result<(Keeper, Mark), String> {
    let rounded = |space: Affine3A, from: Vec3| {
        line.iter()
            .map(|&point| (((space.transform_point3(point) - from) * 1000.0).round() / 1000.0 + 0.0).into())
            .collect()
    };
    let (Drawing::Trunk(Some(stem)) | Drawing::Redrawn(stem) | Drawing::Limb(stem, _)) = drawing else {
        let source = last_plant(document, live).ok();
        return Ok((
            Keeper::after(document, source, "drawn")?,
            Mark::Trunk { line: rounded(Affine3A::IDENTITY, Vec3::ZERO) },
        ));
    };
    let (last, is_limb) = (last_plant(document, live)?, matches!(drawing, Drawing::Limb(..)));
    let plant_of = |id: &str| live.reports.get(id)?.as_ref().ok()?.plant.upgrade();
    let before = |growers: HashSet<u64>| {
        let upstream = document.upstream([last], |_| true);
        let first = document
            .upstream_first()
            .into_iter()
            .find(|id| upstream.contains(id) && growers.contains(&document.nodes()[*id].salt))?;
        let source = document.unmuted(document.through(first)?)?;
        plant_of(source).filter(|plant| plant.counterpart(&stem).is_some()).map(|plant| (source, plant))
    };
    let place = is_limb.then(|| before(growers(&stem, 1))).flatten().or_else(|| before(growers(&stem, 0)));
    let (source, plant) = place
        .or_else(|| Some((last, plant_of(last).or(live.shown.plant.clone())?)))
        .ok_or("wait for the plant to grow")?;
    let own = plant.counterpart(&stem).ok_or("wait for the plant to grow")?;
    let (space, id) = (stem.onto(&own), own.id().0);
    let start = space.transform_point3(line[0]);
    let mark = match drawing {
        Drawing::Trunk(_) => Mark::Trunk { line: rounded(space, Vec3::ZERO) },
        Drawing::Redrawn(_) => Mark::Redraw { stem: id, line: rounded(space, start) },
        Drawing::Limb(_, at) => {
            let at = at * stem.length() * space.matrix3.x_axis.length() / own.length();
            Mark::Limb { stem: id, at: (at.clamp(0.0, 1.0) * 1000.0).round() / 1000.0, line: rounded(space, start) }
        }
    };
    Ok((Keeper::after(document, Some(source), "drawn")?, mark))
}

/// The salts of the nodes that grow stems or organs on a stem, or with a `generation` of 1 on its children.
fn growers(on: &Standing<'_>, generation: usize) -> HashSet<u64> {
    let stems = &on.body.stems;
    let is_bearer = |index: u32| {
        let mut ancestors =
            std::iter::successors(Some(&stems[index as usize]), |stem| Some(&stems[stem.parent?.stem as usize]));
        ancestors.nth(generation).is_some_and(|stem| stem.id == on.stem.id)
    };
    let wood = stems.iter().filter(|stem| stem.parent.is_some_and(|at| is_bearer(at.stem))).map(|stem| stem.node);
    let organs =
        on.body.organs.iter().filter(|set| set.anchors.iter().any(|anchor| is_bearer(anchor.stem))).map(|set| set.node);
    wood.chain(organs).collect()
}
