//! One node: its name, its help, and every parameter that applies.

use egui::{Align, Align2, Button, Layout, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_graph::{Category, Declaration, Document, Edit, Node, Output, Param, Type};
use spinney_pipeline::NodeReport;

use super::exposed;
use super::rows::{Rows, columns, icon_button, space, with_button};
use crate::canvas;
use crate::session::sentence;
use crate::theme;
use crate::widgets::{ValueRow, named, paint_text, text_field};

pub fn show(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, id: &str, report: Option<&NodeReport>) {
    let (node, declaration) = (&document.nodes()[id], document.declaration(id));
    header(ui, rows, id, node, declaration);
    if let Some(declaration) = declaration {
        ui.label(RichText::new(sentence(declaration.help)).color(theme::FAINT));
    }
    if let Some(Err(error)) = report {
        ui.label(theme::with_icon(icons::WARNING, &sentence(error), 13.0, theme::ALERT_TEXT));
    }
    ui.add_space(4.0);
    if let Some((key, name)) = document.exposed_name(id) {
        return exposed::show(ui, rows, document, &format!("{id}.{key}"), name);
    }
    let has_value = |param: &&Param| node.uses(param) && !matches!(param.spec.kind, Type::Pin(_));
    let params: Vec<&Param> =
        declaration.iter().flat_map(|declaration| &declaration.params).filter(has_value).collect();
    let heights: Vec<f32> = params.iter().map(|param| ValueRow::rows(&param.spec)).collect();
    columns(ui, &heights, |ui, index| match node.sources(params[index].key) {
        [source, ..] => wired(ui, rows, document, id, params[index], source),
        [] => value(ui, rows, document, id, params[index]),
    });
}

fn header(ui: &mut Ui, rows: &mut Rows<'_>, id: &str, node: &Node, declaration: Option<&Declaration>) {
    let icon = declaration.and_then(|declaration| theme::icon(declaration.icon));
    let draws = declaration.is_some_and(|kind| {
        !matches!(kind.category, Category::Arrange | Category::Output) && kind.output != Output::Exposed
    });
    ui.horizontal(|ui| {
        ui.label(theme::with_icon(icon.unwrap_or(icons::QUESTION), &theme::label(&node.kind), 16.0, theme::BRIGHT));
        ui.add_space(6.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let reroll = named(
                ui.add_enabled(draws, Button::new(theme::with_icon(icons::DICE_FIVE, "Reroll", 13.0, theme::TEXT))),
                "Reroll",
            );
            if reroll.on_hover_text("Draw this node's random numbers again").clicked() {
                rows.session.apply([Edit::Salt { id: id.into(), salt: Edit::fresh_salt() }]);
            }
            let (_, fields) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
            let (name, note) = fields.split_left_right_at_fraction(0.42);
            let (response, renamed) =
                text_field(ui, name.with_max_x(name.right() - 8.0), &format!("Id of {id}"), id, "Id");
            response.on_hover_text("Its id, in the file and for --set. Renaming it does not change the plant.");
            if let Some(note) = text_field(ui, note, &format!("Note on {id}"), &node.note, "Note").1 {
                rows.session.apply([Edit::Note { id: id.into(), note }]);
            }
            let renamed = renamed.map(|to| to.trim().to_string());
            if let Some(to) =
                renamed.filter(|to| rows.session.try_apply([Edit::Rename { id: id.into(), to: to.clone() }]))
            {
                rows.session.select_only(&to);
            }
        });
    });
}

fn value(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, id: &str, param: &Param) {
    let (Some(value), Some(default)) = (document.nodes()[id].values.get(param.key), &param.spec.default) else {
        return;
    };
    let target = format!("{id}.{}", param.key);
    rows.value(ui, &target, &param.spec, value, param.along_stem).context_menu(|ui| {
        if ui.add_enabled(value != default, Button::new("Reset")).clicked() {
            rows.set(&target, default.clone());
            ui.close_menu();
        }
        if ui.add_enabled(!param.decides, Button::new("Expose on the graph")).clicked() {
            rows.session.apply(canvas::exposing(document, id, param));
            ui.close_menu();
        }
    });
}

fn wired(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, id: &str, param: &Param, source: &str) {
    let (rect, button) = with_button(space(ui, 1.0));
    let color = theme::wire_color(param.spec.kind.wire());
    ui.painter().rect_stroke(rect.shrink(0.5), 5.0, (1.0, theme::LINE));
    let mut inner = rect.shrink2(vec2(7.0, 0.0));
    inner.min.x += paint_text(ui, inner, Align2::LEFT_CENTER, &theme::label(param.key), theme::TEXT) + 8.0;
    paint_text(ui, inner, Align2::RIGHT_CENTER, &format!("from {}", canvas::title(document, source)), color);
    if icon_button(ui, button, icons::LINK_BREAK, false, &format!("Unwire {id}.{}", param.key))
        .on_hover_text("Cut this wire")
        .clicked()
    {
        rows.session.apply([Edit::Disconnect { from: source.into(), to: id.into(), pin: param.key.into() }]);
    }
}
