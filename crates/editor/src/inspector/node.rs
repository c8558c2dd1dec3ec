//! One node: its help, and every parameter that applies.

use egui::{Align2, Rect, RichText, Ui};
use egui_phosphor::regular as icons;
use spinney_graph::{Document, Edit, Literal, Mark, Node, Param, Type};
use spinney_pipeline::NodeReport;

use super::rows::{Rows, columns, guttered, heading, icon_button, space, with_button};
use super::{exposed, header};
use crate::widgets::{self, ValueRow, paint_text};
use crate::words::{self, sentence};
use crate::{layout, theme};

pub fn show(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, id: &str, report: Option<&NodeReport>) {
    let (node, declaration) = (&document.nodes()[id], document.declaration(id));
    header::show(ui, rows.session, document, id);
    if let Some(declaration) = declaration {
        ui.add(egui::Label::new(RichText::new(sentence(declaration.help)).color(theme::FAINT)).truncate());
    }
    let complaint = report.and_then(|report| {
        report.as_ref().map_or_else(
            |error| Some((error, theme::ALERT_TEXT)),
            |finding| Some((finding.warning.as_ref()?, theme::CAUTION_TEXT)),
        )
    });
    if let Some((complaint, color)) = complaint {
        ui.label(theme::with_icon(icons::WARNING, &sentence(complaint), 13.0, color));
    }
    if let Some((key, name)) = document.exposed_name(id) {
        return exposed::show(ui, rows, document, &format!("{id}.{key}"), name);
    }
    let params = declaration.map_or(&[][..], |declaration| &declaration.params);
    ramp(ui, rows, id, node, params);
    let groups = grouped(node, params);
    let height = |(heading, params): &Group| {
        f32::from(heading.is_some()) * 0.7 + params.iter().map(|param| ValueRow::rows(&param.spec)).sum::<f32>()
    };
    columns(ui, &Vec::from_iter(groups.iter().map(height)), |ui, index| {
        groups[index].0.into_iter().for_each(|text| heading(ui, text));
        groups[index].1.iter().for_each(|param| row(ui, rows, document, id, param));
    });
}

type Group = (Option<&'static str>, Vec<&'static Param>);

/// The parameters that apply, under their headings. One that is under none is a group by itself.
fn grouped(node: &Node, params: &'static [Param]) -> Vec<Group> {
    let mut groups = Vec::<Group>::new();
    for param in params.iter().filter(|param| !matches!(param.spec.kind, Type::Pin(_))) {
        match groups.last_mut().filter(|(heading, _)| heading.is_some() && param.group.is_none()) {
            Some((_, members)) => members.push(param),
            None => groups.push((param.group, vec![param])),
        }
    }
    groups.retain_mut(|(_, members)| {
        members.retain(|param| node.uses(param));
        !members.is_empty()
    });
    groups
}

/// Draws the node's ramp of colours, if it has one.
fn ramp(ui: &mut Ui, rows: &mut Rows<'_>, id: &str, node: &Node, params: &[Param]) {
    let number =
        |key: &str| if let Some(Literal::Number(number)) = node.values.get(key) { Some(*number as f32) } else { None };
    let stop = |param: &Param| {
        let Some(Literal::Color(color)) = node.values.get(param.stop_of?) else { return None };
        Some((format!("{id}.{}", param.key), (number(param.key)?, *color)))
    };
    let (targets, stops): (Vec<String>, Vec<_>) = params.iter().filter_map(stop).unzip();
    if stops.is_empty() {
        return;
    }
    let read = params.first().filter(|param| !node.wires.contains_key(param.key)).and_then(|param| number(param.key));
    let (rect, names) = (space(ui, 1.6), Vec::from_iter(targets.iter().map(|target| format!("Stop {target}"))));
    if let Some((index, place)) = widgets::ramp(ui, rect, &names, &stops, read) {
        rows.set(&targets[index], ((f64::from(place) * 100.0).round() / 100.0).into());
    }
}

fn row(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, id: &str, param: &Param) {
    let (node, target) = (&document.nodes()[id], format!("{id}.{}", param.key));
    match (node.sources(param.key).first(), node.values.get(param.key), &param.spec.default) {
        (Some(source), ..) => wired(ui, rows, document, id, param, source),
        (_, Some(Literal::Marks(all)), _) => marks(ui, rows, &target, all),
        (_, Some(value), Some(default)) => {
            let [before, rect, after] = guttered(ui, ValueRow::rows(&param.spec));
            rows.value(ui, rect, &target, (&param.spec, value), param.along_stem);
            let help = "Expose it, as one of the graph's own parameters";
            if !param.decides
                && icon_button(ui, before, icons::CIRCLE, false, &format!("Expose {target}"))
                    .on_hover_text(help)
                    .clicked()
            {
                layout::exposing(document, id, param)
                    .map(|edits| rows.session.apply_as(&format!("Expose {}", words::label(param.key)), edits));
            }
            if value != default
                && !param.decides
                && icon_button(ui, after, icons::ARROW_COUNTER_CLOCKWISE, false, &format!("Reset {target}"))
                    .on_hover_text("Reset")
                    .clicked()
            {
                rows.session.apply_as(
                    &format!("Reset {}", words::label(param.key)),
                    document.assignment(&target, default.clone()),
                );
            }
        }
        _ => {}
    }
}

fn outlined(ui: &Ui, rect: Rect, left: &str, (right, color): (&str, egui::Color32)) {
    ui.painter().rect_stroke(rect.shrink(0.5), 5.0, (1.0, theme::LINE));
    let mut inner = rect.shrink2(egui::vec2(7.0, 0.0));
    inner.min.x += paint_text(ui, inner, Align2::LEFT_CENTER, left, theme::TEXT) + 8.0;
    paint_text(ui, inner, Align2::RIGHT_CENTER, right, color);
}

/// One that is exposed keeps its control.
fn wired(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, id: &str, param: &Param, source: &str) {
    let exposed = document.exposed_name(source).map(|(_, name)| (name, &document.exposed()[name]));
    if let Some((name, spec, value)) = exposed.and_then(|(name, spec)| Some((name, spec, spec.default.as_ref()?))) {
        let [before, rect, _] = guttered(ui, ValueRow::rows(spec));
        rows.value_as(ui, rect, [&format!("{id}.{}", param.key), name], (spec, value), param.along_stem);
        let button = icon_button(ui, before, icons::RADIO_BUTTON, true, &format!("Unexpose {id}.{}", param.key));
        if button.on_hover_text(format!("It is exposed as “{name}”. Click to take it back.")).clicked() {
            layout::unexposing(document, id, param, source)
                .map(|edits| rows.session.apply_as(&format!("Take back {}", words::label(name)), edits));
        }
        return;
    }
    let (rect, button) = with_button(guttered(ui, 1.0)[1]);
    outlined(
        ui,
        rect,
        &words::label(param.key),
        (&format!("from {}", words::title(document, source)), theme::wire_color(param.spec.kind.wire())),
    );
    if icon_button(ui, button, icons::LINK_BREAK, false, &format!("Unwire {id}.{}", param.key))
        .on_hover_text("Cut this wire")
        .clicked()
    {
        rows.session.apply([Edit::Disconnect { from: source.into(), to: id.into(), pin: param.key.into() }]);
    }
}

fn marks(ui: &mut Ui, rows: &mut Rows<'_>, target: &str, marks: &[Mark]) {
    if marks.is_empty() {
        ui.label(
            RichText::new("Use the tools at the viewport's left to cut, bend, stretch and draw.").color(theme::FAINT),
        );
    }
    for (index, mark) in marks.iter().enumerate() {
        let amount = match mark {
            Mark::Cut { at, .. } | Mark::Limb { at, .. } => format!("at {:.0}%", 100.0 * at),
            Mark::Bend { by, .. } => format!("by {:.0}°", glam::Vec3::from(*by).length()),
            Mark::Stretch { by, .. } => format!("to {:.0}%", 100.0 * by),
            Mark::Trunk { .. } | Mark::Redraw { .. } => String::new(),
        };
        let (rect, button) = with_button(guttered(ui, 1.0)[1]);
        outlined(ui, rect, &format!("{}. {}", index + 1, words::label(mark.name())), (&amount, theme::FAINT));
        if icon_button(ui, button, icons::TRASH, false, &format!("Remove mark {}", index + 1))
            .on_hover_text("Remove it")
            .clicked()
        {
            rows.set(target, [&marks[..index], &marks[index + 1..]].concat().into());
        }
    }
}
