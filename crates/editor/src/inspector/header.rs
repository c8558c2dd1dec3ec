//! A node's kind, id and note, and its switches.

use egui::{Align, Layout, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_graph::{Category, Declaration, Document, Edit, Output, Seeding, WireType};

use crate::command::Command;
use crate::session::Session;
use crate::widgets::{text_field, toggle};
use crate::{theme, words};

pub fn show(ui: &mut Ui, session: &mut Session, document: &Document, id: &str) {
    let (node, declaration) = (&document.nodes()[id], document.declaration(id));
    let icon = declaration.and_then(|declaration| theme::icon(declaration.icon));
    ui.horizontal(|ui| {
        ui.label(theme::with_icon(icon.unwrap_or(icons::QUESTION), &words::label(&node.kind), 16.0, theme::BRIGHT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 6.0);
            declaration
                .filter(|kind| kind.category != Category::Output)
                .into_iter()
                .for_each(|kind| switches(ui, session, document, id, kind));
            let (_, fields) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
            let (name, note) = fields.split_left_right_at_fraction(0.42);
            let (response, renamed) =
                text_field(ui, name.with_max_x(name.right() - 4.0), &format!("Id of {id}"), id, "Id");
            response.on_hover_text("Its id, in the file and for --set. Renaming it does not change the plant.");
            if let Some(note) = text_field(ui, note, &format!("Note on {id}"), &node.note, "Note").1 {
                session.apply([Edit::Note { id: id.into(), note }]);
            }
            if let Some(to) = renamed
                .map(|to| to.trim().to_string())
                .filter(|to| session.apply([Edit::Rename { id: id.into(), to: to.clone() }]))
            {
                session.select_only(&to);
            }
        });
    });
}

fn switches(ui: &mut Ui, session: &mut Session, document: &Document, id: &str, kind: &Declaration) {
    let (node, ctx) = (&document.nodes()[id], ui.ctx().clone());
    let mut switch = |icon, on, name: &str, help: &str| {
        toggle(ui, (icon, ""), on, name, theme::BUTTON).on_hover_text(help).clicked()
    };
    if (kind.category != Category::Arrange || kind.uses_graph()) && kind.output != Output::Exposed {
        if switch(icons::DICE_FIVE, false, "Reroll", "Draw this node's random numbers again") {
            // A new salt would rename its stems, and work by hand would lose them.
            let is_shifted = kind.uses_graph() || document.output_type(id) == Some(WireType::Plant);
            let seeding = Seeding { shift: node.seeding.shift.wrapping_add(1), ..node.seeding };
            session.apply([if is_shifted {
                Edit::Seeding { id: id.into(), seeding }
            } else {
                Edit::Salt { id: id.into(), salt: Edit::fresh_salt() }
            }]);
        }
        let is_locked = node.seeding.locked.is_some();
        let icon = if is_locked { icons::LOCK_SIMPLE } else { icons::LOCK_SIMPLE_OPEN };
        if (is_locked || !document.shared_by_individuals().contains(id))
            && switch(icon, is_locked, "Lock its seed", "Keep this node as it is when the graph's seed changes")
        {
            let seeding = Seeding { locked: (!is_locked).then(|| session.whole().seed()), ..node.seeding };
            let name =
                format!("{} the seed of {}", if is_locked { "Unlock" } else { "Lock" }, words::title(document, id));
            session.apply_as(&name, vec![Edit::Seeding { id: id.into(), seeding }]);
        }
    }
    let is_previewed = session.previewed.as_deref() == Some(id);
    let commands = [(icons::PROHIBIT, node.muted, Command::Mute), (icons::EYE, is_previewed, Command::Preview)];
    for (icon, on, command) in
        commands.into_iter().chain(kind.uses_graph().then_some((icons::SIGN_IN, false, Command::StepIn)))
    {
        switch(icon, on, command.label(), &command.hint(&ctx)).then(|| session.ask(command));
    }
}
