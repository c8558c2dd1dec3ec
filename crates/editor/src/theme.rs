//! Colours, fonts and icons.

use egui::text::LayoutJob;
use egui::{
    Align, Color32, FontData, FontFamily, FontId, Margin, Rounding, Shadow, Stroke, TextFormat, TextStyle, vec2,
};
use spinney_graph::{Category, WireType};

pub const CANVAS: Color32 = Color32::from_rgb(22, 24, 29);
pub const CANVAS_DOT: Color32 = Color32::from_rgb(44, 48, 57);
pub const PANEL: Color32 = Color32::from_rgb(31, 35, 43);
pub const RAISED: Color32 = Color32::from_rgb(40, 45, 55);
pub const BUTTON: Color32 = Color32::from_rgb(48, 54, 66);
pub const WELL: Color32 = Color32::from_rgb(23, 26, 32);
pub const FILL: Color32 = Color32::from_rgb(55, 67, 87);
pub const FILL_LIT: Color32 = Color32::from_rgb(68, 84, 110);
pub const LINE: Color32 = Color32::from_rgb(56, 62, 75);
pub const TEXT: Color32 = Color32::from_rgb(214, 220, 230);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const FAINT: Color32 = Color32::from_rgb(138, 147, 162);
pub const NOTE: Color32 = Color32::from_rgb(196, 184, 140);
pub const ACCENT: Color32 = Color32::from_rgb(150, 220, 120);
pub const ACTION: Color32 = Color32::from_rgb(51, 112, 68);
pub const ALERT: Color32 = Color32::from_rgb(156, 56, 52);
pub const ALERT_TEXT: Color32 = Color32::from_rgb(255, 140, 128);
pub const CAUTION: Color32 = Color32::from_rgb(140, 100, 24);
pub const CAUTION_TEXT: Color32 = Color32::from_rgb(240, 196, 110);
pub const NOTE_PAPER: Color32 = Color32::from_rgb(62, 58, 40);
pub const SUN: Color32 = Color32::from_rgb(255, 214, 110);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 96, 96), Color32::from_rgb(130, 220, 96), Color32::from_rgb(92, 156, 250)];
pub const VEIL: Color32 = Color32::from_black_alpha(150);

pub fn category_color(category: Category) -> Color32 {
    match category {
        Category::Structure => Color32::from_rgb(128, 86, 46),
        Category::Shaping => Color32::from_rgb(116, 104, 44),
        Category::Organs => Color32::from_rgb(50, 108, 68),
        Category::Materials => Color32::from_rgb(132, 66, 104),
        Category::Arrange => Color32::from_rgb(38, 108, 118),
        Category::Ground => Color32::from_rgb(92, 112, 48),
        Category::Species => Color32::from_rgb(128, 74, 60),
        Category::Scene => Color32::from_rgb(70, 78, 140),
        Category::Fields => Color32::from_rgb(56, 84, 128),
        Category::Output => Color32::from_rgb(90, 68, 146),
    }
}

pub fn wire_color(wire: WireType) -> Color32 {
    match wire {
        WireType::Number => Color32::from_rgb(146, 168, 200),
        WireType::Color => Color32::from_rgb(232, 214, 96),
        WireType::Vector => Color32::from_rgb(112, 128, 240),
        WireType::Curve => Color32::from_rgb(96, 206, 214),
        WireType::Text => Color32::from_rgb(206, 206, 198),
        WireType::Image => Color32::from_rgb(240, 128, 112),
        WireType::Material => Color32::from_rgb(230, 134, 186),
        WireType::Organ => Color32::from_rgb(126, 212, 138),
        WireType::Plant => Color32::from_rgb(228, 166, 98),
        WireType::Terrain => Color32::from_rgb(176, 190, 100),
        WireType::Species => Color32::from_rgb(240, 140, 116),
        WireType::Scene => Color32::from_rgb(178, 148, 242),
    }
}

/// The glyph of the Phosphor icon that a declaration names.
pub fn icon(name: &str) -> Option<&'static str> {
    let constant = name.replace('-', "_");
    egui_phosphor::regular::ICONS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&constant))
        .map(|(_, glyph)| *glyph)
}

/// Icons have a family of their own, since Inter uses the same private code points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// An icon, and then text if there is any.
pub fn with_icon(glyph: &str, text: &str, size: f32, color: Color32) -> LayoutJob {
    let format = |font_id| TextFormat { font_id, color, valign: Align::Center, ..TextFormat::default() };
    let mut job = LayoutJob::default();
    job.append(glyph, 0.0, format(icon_font(size * 1.15)));
    if !text.is_empty() {
        job.append(text, size * 0.45, format(FontId::proportional(size)));
    }
    job
}

pub fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    fonts.font_data.insert("inter".into(), FontData::from_static(damascene_fonts_inter::INTER_VARIABLE));
    fonts.font_data.insert("phosphor".into(), egui_phosphor::Variant::Regular.font_data());
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "inter".into());
    fonts.families.insert(icon_font(1.0).family, vec!["phosphor".into(), "inter".into()]);
    fonts
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(egui::Theme::Dark);
    // A press and its release get a frame each, and a click must outlast a slow one.
    ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    ctx.style_mut(|style| {
        let sizes =
            [(TextStyle::Small, 11.5), (TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Heading, 17.0)];
        style.text_styles.extend(sizes.map(|(text_style, size)| (text_style, FontId::proportional(size))));
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.menu_margin = Margin::same(6.0);
        style.spacing.window_margin = Margin::same(10.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.tooltip_width = 340.0;
        restyle(&mut style.visuals);
    });
}

fn restyle(visuals: &mut egui::Visuals) {
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, RAISED, WELL);
    (visuals.window_rounding, visuals.menu_rounding) = (Rounding::same(9.0), Rounding::same(8.0));
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.window_highlight_topmost = false;
    visuals.popup_shadow =
        Shadow { offset: vec2(0.0, 5.0), blur: 18.0, spread: 0.0, color: Color32::from_black_alpha(110) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.selection = egui::style::Selection { bg_fill: ACTION, stroke: Stroke::new(1.0, ACCENT) };
    // A blinking cursor would redraw an idle window.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, BUTTON, TEXT),
        (&mut widgets.hovered, FILL_LIT, BRIGHT),
        (&mut widgets.active, FILL, BRIGHT),
        (&mut widgets.open, FILL, BRIGHT),
    ];
    for (state, fill, text) in states {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.bg_stroke, state.rounding, state.expansion) = (Stroke::NONE, Rounding::same(5.0), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_node_names_a_real_icon() {
        for declaration in &spinney_pipeline::catalog().0 {
            assert!(super::icon(declaration.icon).is_some(), "{}", declaration.icon);
        }
    }
}
