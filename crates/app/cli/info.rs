use std::time::Instant;

use serde_json::{Value, json};
use spinney::{Graph, Level};
use spinney_core::grouped;
use spinney_graph::literal_ron;

use super::failure::Failure;
use super::nodes::spec_json;

pub fn describe(graph: &Graph, as_json: bool) -> Result<String, Failure> {
    let started = Instant::now();
    let model = graph.model()?;
    let generate_ms = started.elapsed().as_secs_f64() * 1e3;
    let (document, [x, y, z]) = (graph.document(), model.bounds().size().to_array());
    let levels = graph.asset()?.levels;
    let each = |figure: fn(&Level) -> Value| levels.iter().map(figure).collect::<Value>();
    if as_json {
        let report = json!({
            "name": graph.name(),
            "seed": document.seed(),
            "nodes": document.nodes().iter().map(|(id, node)| json!({ "id": id, "kind": node.kind })).collect::<Vec<_>>(),
            "exposed": document.exposed().iter().map(|(name, spec)| spec_json(name, spec)).collect::<Vec<_>>(),
            "triangles": each(|level| level.model.triangles().into()),
            "stored_triangles": each(|level| level.model.stored_triangles().into()),
            "silhouette_errors": each(|level| level.error.into()),
            "coverages": each(|level| level.coverage.into()),
            "distances": each(|level| level.distance.into()),
            "colliders": model.colliders.len(),
            "joints": model.rig.as_ref().map_or(0, |rig| rig.joints.len()),
            "instances": model.instances(),
            "blades": model.grass.as_ref().map_or(0, |grass| grass.meadow.blades()),
            "species": model.census().iter().map(|(name, plants)| json!({ "name": name, "plants": plants })).collect::<Vec<_>>(),
            "size": [x, y, z],
            "generate_ms": generate_ms,
        });
        return Ok(format!("{report:#}\n"));
    }
    let count = |count: u64| grouped(count as f64);
    let mut lines = vec![
        format!("{}, seed {}", graph.name(), document.seed()),
        format!("  size       {x:.2} × {y:.2} × {z:.2} m"),
        format!("  triangles  {} ({} stored)", count(model.triangles()), count(model.stored_triangles())),
        format!("  instances  {}", count(model.instances())),
        format!("  grown in   {generate_ms:.1} ms"),
    ];
    lines.extend(model.grass.iter().map(|grass| format!("  blades     {}", count(grass.meadow.blades()))));
    if model.terrain.is_some() {
        lines.extend((!model.census().is_empty()).then(|| "species".into()));
        lines.extend(model.census().into_iter().map(|(name, plants)| format!("  {name:<24} {}", count(plants))));
    } else if levels.len() > 1 {
        lines.push("level  triangles  error  coverage  from".into());
        lines.extend(levels.iter().enumerate().map(|(number, Level { model, error, coverage, distance })| {
            format!(
                "  {number:<4} {:>9}  {error:.3}  {:>7.0}%  {distance:.0} m",
                count(model.triangles()),
                100.0 * coverage
            )
        }));
    }
    lines.extend((!document.exposed().is_empty()).then(|| "exposed".into()));
    lines.extend(document.exposed().iter().map(|(name, spec)| {
        let value =
            spec.default.as_ref().map_or_else(|| spec.kind.name().into(), |value| literal_ron(&spec.kind, value));
        format!("  {:<24} {}", format!("{name} = {value}"), spec.help).trim_end().into()
    }));
    lines.push("nodes".into());
    lines.extend(document.nodes().iter().map(|(id, node)| format!("  {id:<24} {}", node.kind)));
    Ok(lines.join("\n") + "\n")
}
