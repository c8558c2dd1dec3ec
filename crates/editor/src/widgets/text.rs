use egui::text::{CCursor, CCursorRange};
use egui::{Align, Id, Key, Rect, Response, TextEdit, Ui, UiBuilder, vec2};

/// Selects the whole of a field.
pub fn select_all(ctx: &egui::Context, field: Id) {
    let mut state = TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::from(u16::MAX)))));
    state.store(ctx, field);
}

/// Gives the field of this name the keyboard, with its text ready to be replaced.
pub fn start_typing(ctx: &egui::Context, name: &str) {
    ctx.data_mut(|data| data.insert_temp(Id::new(("start", name)), ()));
}

/// Fills `rect` with a field, without moving the cursor of `ui`.
pub fn put(ui: &mut Ui, rect: Rect, field: TextEdit<'_>) -> Response {
    ui.new_child(UiBuilder::new().max_rect(rect)).put(rect, field)
}

/// A line of text, or in a tall `rect` several, that changes only when the user leaves it, so that typing is one edit. Escape abandons it.
pub fn text_field(ui: &mut Ui, rect: Rect, name: &str, current: &str, hint: &str) -> (Response, Option<String>) {
    let id = Id::new(("text", name));
    if ui.data_mut(|data| data.remove_temp::<()>(Id::new(("start", name)))).is_some() {
        select_all(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let has_been_typed_in = ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id));
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id)).filter(|_| has_been_typed_in);
    let mut text = draft.unwrap_or_else(|| current.into());
    let field = if rect.height() > 2.0 * ui.spacing().interact_size.y {
        TextEdit::multiline(&mut text).margin(vec2(7.0, 5.0))
    } else {
        TextEdit::singleline(&mut text).vertical_align(Align::Center).margin(vec2(7.0, 0.0))
    };
    let field = field.id(id).hint_text(hint);
    let response = super::named(put(ui, rect, field), name);
    let entered = response.lost_focus() && text != current && !ui.input(|input| input.key_pressed(Key::Escape));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (response, entered.then_some(text))
}
