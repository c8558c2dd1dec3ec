//! The export dialog.

use egui::{Button, Grid, Id, RichText, TextEdit, Ui};
use egui_phosphor::regular as icons;
use spinney_pipeline::{Library, Opened, Target};

use super::Plan;
use crate::session::Session;
use crate::words::sentence;
use crate::{prompt, theme, widgets};

const DESTINATION: &str = "Export to";
const MOST_VARIANTS: f64 = 1000.0;

/// What the user asked of the dialog.
pub enum Choice {
    Export,
    Cancel,
    Browse,
    AddGraph,
}

/// Lets typing replace the destination, and Enter accept it.
pub fn focus(ctx: &egui::Context) {
    ctx.data_mut(|data| data.insert_temp(Id::new(DESTINATION), ()));
}

/// A dialog's first frame only measures it, and would drop the focus.
fn take_focus_once(ui: &Ui) {
    let id = Id::new(DESTINATION);
    if ui.is_visible() && ui.data_mut(|data| data.remove_temp::<()>(id)).is_some() {
        widgets::select_all(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
}

/// `levels` is how many the plant has.
pub fn show(
    ctx: &egui::Context,
    plan: &mut Plan,
    session: &Session,
    library: Library,
    levels: usize,
) -> Option<Choice> {
    let (mut choice, was_one_file, folder) = (None, plan.is_one_file(), plan.folder(session));
    // Enter in another field only ends its typing.
    let typing_elsewhere = ctx.memory(egui::Memory::focused).is_some_and(|id| id != Id::new(DESTINATION));
    let answer = prompt::ask_about(ctx, "Export the plant", 560.0, &["Export", "Cancel"], !typing_elsewhere, |ui| {
        Grid::new("export").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
            let mut row = |label: &str, contents: &mut dyn FnMut(&mut Ui)| {
                ui.label(RichText::new(label).color(theme::FAINT));
                ui.horizontal_wrapped(contents);
                ui.end_row();
            };
            row("For", &mut |ui| targets(ui, &mut plan.target));
            row("Levels", &mut |ui| {
                ui.selectable_value(&mut plan.level, None, "All");
                for level in 0..levels.max(plan.level.map_or(0, |chosen| chosen + 1)) {
                    ui.selectable_value(&mut plan.level, Some(level), format!("{level} alone"));
                }
            });
            row("Variants", &mut |ui| variants(ui, &mut plan.variants));
            row("Graphs", &mut |ui| choice = graphs(ui, plan, session, library).or(choice.take()));
            row("To", &mut |ui| {
                take_focus_once(ui);
                let field =
                    TextEdit::singleline(&mut plan.destination).id(Id::new(DESTINATION)).margin(egui::vec2(6.0, 4.0));
                widgets::named(ui.add(field.desired_width(ui.available_width() - 100.0)), DESTINATION);
                choice = ui.button("Browse…").clicked().then_some(Choice::Browse).or(choice.take());
            });
        });
        if plan.is_one_file() != was_one_file {
            plan.aim_at(&folder, session);
        }
        ui.add_space(6.0);
        ui.label(match plan.paths(session) {
            Ok(paths) => RichText::new(summary(&paths, plan.target)).color(theme::FAINT),
            Err(why) => RichText::new(sentence(&why)).color(theme::ALERT_TEXT),
        });
    });
    choice.or(answer.map(|index| if index == 0 { Choice::Export } else { Choice::Cancel }))
}

fn targets(ui: &mut Ui, chosen: &mut Target) {
    for (target, label) in Target::ALL.into_iter().zip(["Any engine", "three.js", "Godot 4"]) {
        ui.selectable_value(chosen, target, label);
    }
}

fn variants(ui: &mut Ui, count: &mut u32) {
    let (rect, _) = ui.allocate_exact_size([180.0, 24.0].into(), egui::Sense::hover());
    let slider = widgets::Slider {
        name: "Individuals",
        label: "Individuals",
        value: (*count).into(),
        span: [1.0, 16.0],
        whole: true,
        suffix: "",
    };
    if let Some(Ok(value)) = slider.show(ui, rect).1 {
        *count = value.clamp(1.0, MOST_VARIANTS) as u32;
    }
}

fn graphs(ui: &mut Ui, plan: &mut Plan, session: &Session, library: Library) -> Option<Choice> {
    ui.label(&session.name);
    plan.others.retain(|path| {
        let name = Opened::name_of(path);
        let button = ui.add(Button::new(theme::with_icon(icons::X, &name, 12.5, theme::TEXT)));
        !widgets::named(button, &format!("Leave out {name}")).clicked()
    });
    let menu = ui.menu_button("Add…", |ui| {
        let from_file = ui.button("A graph file…").clicked();
        ui.separator();
        let unused = |name: &&str| *name != session.name && !plan.others.iter().any(|other| other.as_os_str() == *name);
        let chosen: Vec<&str> = library.names().filter(unused).filter(|name| ui.button(*name).clicked()).collect();
        if from_file || !chosen.is_empty() {
            ui.close_menu();
        }
        plan.others.extend(chosen.into_iter().map(Into::into));
        from_file.then_some(Choice::AddGraph)
    });
    menu.inner.flatten()
}

fn summary(paths: &[std::path::PathBuf], target: Target) -> String {
    let name = |path: &std::path::PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let assets = match paths {
        [first, .., last] => format!("{} assets, {} to {}", paths.len(), name(first), name(last)),
        _ => paths.iter().map(name).collect(),
    };
    let beside = match target {
        Target::Gltf => "textures included",
        Target::Three => "with textures, a module that loads plants, and a page that shows them",
        Target::Godot => "with textures and wind shaders. The folder can lie anywhere in a project",
    };
    format!("Writes {assets}, {beside}.")
}
