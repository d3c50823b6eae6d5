//! The texture of a page: its image, or a `CanvasTexture` that joins the image and the companions that Godot lights with.

use std::ops::Range;

use super::values::string;
use crate::export::ExportContext;

/// A `CanvasTexture` has a `normal_texture` and a `specular_texture`.
const COMPANIONS: [&str; 2] = ["normal", "specular"];

/// What declares some pages' textures, at the top of a resource. Godot wants all files before any sub-resource.
pub(super) fn declarations(cx: &ExportContext<'_>, pages: Range<usize>, variant: Option<&str>) -> String {
    let file = |path: &str, id: &str| format!("[ext_resource type=\"Texture2D\" path={} id=\"{id}\"]\n", string(path));
    let mut files = String::new();
    let mut canvas_textures = String::new();
    for page in pages {
        files += &file(cx.image(page, variant), &format!("page{page}"));
        if is_lit(cx, page) {
            canvas_textures += &format!("\n[sub_resource type=\"CanvasTexture\" id=\"lit{page}\"]\n");
            canvas_textures += &format!("diffuse_texture = ExtResource(\"page{page}\")\n");
        }
        for name in COMPANIONS {
            if let Some(path) = cx.companion(page, name) {
                files += &file(path, &format!("{name}{page}"));
                canvas_textures += &format!("{name}_texture = ExtResource(\"{name}{page}\")\n");
            }
        }
    }
    files + &canvas_textures
}

/// What refers to a page's texture.
pub(super) fn reference(cx: &ExportContext<'_>, page: usize) -> String {
    if is_lit(cx, page) { format!("SubResource(\"lit{page}\")") } else { format!("ExtResource(\"page{page}\")") }
}

fn is_lit(cx: &ExportContext<'_>, page: usize) -> bool {
    COMPANIONS.iter().any(|name| cx.companion(page, name).is_some())
}
