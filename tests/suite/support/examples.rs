//! A small graph for each kind of node, from which its picture and its benchmark are made.

use spinney::Graph;

use super::graphs::graph;

/// The kind; the graph's lines, in which that node is `it`; and the values that make about ten times the work.
/// A line of one word stands for those of [`PARTS`].
pub const EXAMPLES: &[(&str, &str, &str)] = &[
    ("trunk", "it trunk height=3 lean=15 gnarl=14", "it.segments=160"),
    ("branch", "POLE; it branch count=16 plant<pole", "it.count=160"),
    ("recurse_branch", "trunk trunk; it recurse_branch depth=6 plant<trunk", "it.depth=8 it.children=2.8"),
    ("grow_wave", "it grow_wave years=22", "it.room=0.3 it.internode=0.15 it.branching=9"),
    ("random_walk", "it random_walk walks=4", "it.walks=40"),
    ("tropism", "LIMBS; it tropism sag=170 light=260 plant<limbs", "limbs.count=160"),
    ("gnarl", "LIMBS; it gnarl amount=50 size=0.7 plant<limbs", "limbs.count=160"),
    ("prune", "CROWN; it prune by=box size=4,5,4 plant<crown", "crown.depth=8 crown.children=2.8"),
    ("thicken", "CROWN; it thicken exponent=3 plant<crown", "crown.depth=8 crown.children=2.8"),
    ("cross_section", "trunk trunk height=1.2; it cross_section ribs=9 end=domed plant<trunk", "trunk.segments=160"),
    ("resize", "TREE; it resize height=14 plant<leaves", "crown.depth=8 crown.children=2.8"),
    ("by_hand", "it by_hand marks=[Trunk(line:[(0,0,0),(1,1,0),(-0.6,2,0),(0.8,3,0),(0,4,0)])]", "it.segments=240"),
    ("leaf", "it leaf form=card lobes=4 veins=0.5 stalk=0.2 variants=2; shown prop organ<it", "it.resolution=810"),
    ("needles", "it needles count=5; shown prop organ<it", "it.count=50"),
    ("frond", "leaf leaf width=0.25 variants=1; it frond leaflet<leaf; shown prop organ<it", "it.pairs=80"),
    (
        "flower",
        "leaf leaf color=#f0e8e0 length=0.09 width=0.35; it flower petals=14 petal<leaf; shown prop organ<it; turned transform rotation=60,0,0 plant<shown",
        "it.petals=140",
    ),
    ("cluster", "TWIG; it cluster variants=2 resolution=512 twig<leaves; shown prop organ<it", "it.resolution=1620"),
    ("atlas", "SHEET; skin material image<sheet; it atlas material<skin; shown prop organ<it", "it.corners=12"),
    ("organ", "TWIG; it organ plant<leaves; shown prop organ<it", "leaves.density=140"),
    ("mesh", "it mesh file=tests/graphs/format_1/rock.obj; shown prop organ<it", ""),
    ("solid", "it solid form=cone; shown prop organ<it", "it.sides=64"),
    ("foliage", "CROWN; leaf leaf; it foliage plant<crown leaf<leaf", "it.density=340"),
    ("bark", "it bark; trunk trunk material<it", "it.resolution=1620"),
    ("material", "it material color=#b05838 roughness=0.4; trunk trunk material<it", ""),
    ("image", "it image file=tests/graphs/format_1/leaves.png; skin material image<it; trunk trunk material<skin", ""),
    ("tint", "CROWN; it tint color=#ff6040 plant<crown", "crown.depth=8 crown.children=2.8"),
    ("symmetry", "trunk trunk lean=70 radius=0.06; it symmetry copies=7 plant<trunk", "it.copies=70"),
    ("transform", "CROWN; it transform rotation=0,0,-25 plant<crown", "crown.depth=8 crown.children=2.8"),
    (
        "merge",
        "LIMBS; roots branch from=0.02 to=0.06 angle=(value:100) length=(value:0.25) plant<pole; it merge plants<limbs plants<roots",
        "limbs.count=160 roots.count=80",
    ),
    ("prop", "POLE; box solid foot=1.2,0,0; it prop organ<box; both merge plants<pole plants<it", "box.sides=64"),
    ("graph", "it graph library=fern", "it.leaf_density=10"),
    ("terrain", "it terrain relief=6 valleys=0.5", "it.cells=304"),
    ("spring_field", "it spring_field size=4 blades=8000", "it.size=12.6 it.blades=80000"),
    (
        "trait",
        "it trait kind=colors count=8; skin material color<it; CONE; kinds species count=8 plant<tree; WOOD",
        "ground.size=190",
    ),
    (
        "species",
        "GREEN; CONE; it species size_spread=0.6 plant<tree; ground terrain size=60; wood species_placement ground<ground species<it",
        "ground.size=190",
    ),
    (
        "species_placement",
        "GREEN; CONE; kinds species altitude=0 altitude_weight=2 plant<tree; ground terrain size=60 relief=3 hills=18; it species_placement step=2 ground<ground species<kinds",
        "ground.size=190",
    ),
    ("wind", "TREE; it wind speed=25 bend=2 scene<leaves", "crown.depth=8 crown.children=2.8"),
    ("sun", "TREE; it sun azimuth=100 elevation=12 scene<leaves", ""),
    ("rig", "CROWN; it rig joints=48 scene<crown", "crown.depth=8 crown.children=2.8"),
    ("collider", "CROWN; it collider scene<crown", "crown.depth=8 crown.children=2.8"),
    ("lod", "TREE; it lod scene<leaves", "crown.depth=8 crown.children=2.8"),
    ("reference", "it reference file=tests/graphs/format_1/leaves.png height=3; trunk trunk height=3 radius=0.1", ""),
    ("parameter", "it parameter 12; POLE; limbs branch count<it plant<pole", ""),
    ("random", "it random; PAINTED", "limbs.count=400"),
    ("noise", "it noise; PAINTED", "limbs.count=400"),
    ("attribute", "it attribute read=along_stem; PAINTED", "limbs.count=400"),
    (
        "mask",
        "SHEET; ground terrain size=60; it mask image<sheet terrain<ground; GREEN; CONE; kinds species spacing=1 altitude_weight=0 plant<tree; wood species_placement step=1.5 likelihood<it ground<ground species<kinds",
        "ground.size=190",
    ),
    (
        "curve",
        "up attribute read=height; it curve to=6 curve=[(0,0),(0.5,1),(1,0)] input<up; PAINTED",
        "limbs.count=400",
    ),
    ("math", "up attribute read=height; it math operation=modulo a<up; PAINTED", "limbs.count=400"),
    ("color_ramp", "it color_ramp at=0.7; leaf leaf color<it; shown prop organ<leaf", ""),
    ("output", "TREE", "crown.depth=8 crown.children=2.8"),
];

const PARTS: &[(&str, &str)] = &[
    ("POLE", "pole trunk height=6 radius=0.18 taper=0.9"),
    ("LIMBS", "POLE; limbs branch count=16 curvature=0 segments=16 plant<pole"),
    ("CROWN", "trunk trunk; crown recurse_branch depth=6 plant<trunk"),
    ("TREE", "CROWN; leaf leaf; leaves foliage plant<crown leaf<leaf"),
    (
        "TWIG",
        "shoot trunk height=0.7 radius=0.006 flare=0; sides branch order=alternate plant<shoot; leaf leaf length=0.07; leaves foliage stems=all density=14 light=0,0,1 plant<sides leaf<leaf",
    ),
    ("SHEET", "sheet image file=tests/graphs/format_1/leaves.png"),
    ("GREEN", "skin material color=#3c7038"),
    ("CONE", "tree trunk height=4 radius=1 taper=1 flare=0 gnarl=0 material<skin"),
    ("WOOD", "ground terrain size=60; wood species_placement ground<ground species<kinds"),
    (
        "PAINTED",
        "POLE; limbs branch count=40 plant<pole; leaf leaf color=#f0e8c0; leaves foliage density=60 tint_color=#ff3018 tint<it plant<limbs leaf<leaf",
    ),
];

fn expanded(lines: &str) -> String {
    let part = |line: &str| PARTS.iter().find(|(name, _)| *name == line).map(|(_, lines)| expanded(lines));
    lines.split("; ").map(|line| part(line).unwrap_or_else(|| format!("{line}\n"))).collect()
}

/// The example of a kind, and the id of the node that it is about.
pub fn example(kind: &str, is_larger: bool) -> (Graph, &'static str) {
    let (_, lines, larger) = EXAMPLES.iter().find(|(known, ..)| *known == kind).unwrap();
    let mut graph = graph(&expanded(lines));
    for (target, value) in larger.split(' ').filter_map(|setting| setting.split_once('=')).filter(|_| is_larger) {
        graph.set_from_text(target, value).unwrap();
    }
    (graph, if kind == "output" { "output" } else { "it" })
}
