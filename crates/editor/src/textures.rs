//! Pictures for egui. Its painter destroys a texture that is dropped before it has drawn the frame, which stops the
//! program if that frame shows or uploads it. So each is held here for a little longer.

use egui::{ColorImage, Context, Id, TextureHandle, TextureOptions};

/// The frames for which one is held after its last use.
const GRACE: u8 = 2;

/// Each, with the frames for which nothing else has held it.
type Held = Vec<(TextureHandle, u8)>;

fn key() -> Id {
    Id::new("held textures")
}

pub fn load(ctx: &Context, name: &str, picture: ColorImage) -> TextureHandle {
    let texture = ctx.load_texture(name, picture, TextureOptions::LINEAR);
    let held = (texture.clone(), 0);
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Held>(key()).push(held));
    texture
}

/// Call it once a frame.
pub fn sweep(ctx: &Context) {
    let mut held = ctx.data_mut(|data| std::mem::take(data.get_temp_mut_or_default::<Held>(key())));
    held.retain_mut(|(texture, unused)| {
        *unused += u8::from(ctx.tex_manager().read().meta(texture.id()).is_none_or(|about| about.retain_count == 1));
        *unused < GRACE
    });
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Held>(key()).append(&mut held));
}
