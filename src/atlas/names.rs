//! Output file names: `<name>[.page<N>][.<variant>].<ending>`.

pub fn atlas(sheet: &str) -> String {
    format!("{sheet}.json")
}

pub fn file(sheet: &str, page: usize, variant: Option<&str>, ending: &str) -> String {
    let page = if page == 0 { String::new() } else { format!(".page{page}") };
    let variant = variant.map(|name| format!(".{name}")).unwrap_or_default();
    format!("{sheet}{page}{variant}.{ending}")
}

/// For an export's `file`. The page and the variant go before the last extension: `dungeon.page1.red.json`.
pub fn chosen_file(chosen: &str, page: usize, variant: Option<&str>) -> String {
    let (stem, extension) = split_extension(chosen);
    let name = file(stem, page, variant, "");
    format!("{}{extension}", &name[..name.len() - ".".len()])
}

/// The extension keeps its dot, and may be empty.
fn split_extension(file: &str) -> (&str, &str) {
    file.split_at(file.rfind(['.', '/']).filter(|&dot| file[dot..].starts_with('.')).unwrap_or(file.len()))
}

/// Whether `file` is what some page of this sheet would be called, in one of these variants or in none.
pub fn is_page_image<'a>(file: &str, sheet: &str, mut variants: impl Iterator<Item = &'a str>) -> bool {
    let Some(middle) = file.strip_prefix(sheet).and_then(|rest| rest.strip_suffix(".png")) else { return false };
    let unpaged = middle.strip_prefix(".page").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let tail = unpaged.map_or(middle, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    tail.is_empty() || variants.any(|variant| tail.strip_prefix('.') == Some(variant))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_images_are_told_from_art() {
        let is_ours = |name: &str| is_page_image(name, "sheet", ["red"].into_iter());
        for (page, variant) in [(0, None), (0, Some("red")), (12, None), (1, Some("red"))] {
            assert!(is_ours(&file("sheet", page, variant, "png")), "{page} {variant:?}");
        }
        for name in ["sheets.png", "sheet.blue.png", "sheet.page.png", "sheet.page1x.png", "sheet.json"] {
            assert!(!is_ours(name), "{name}");
        }
    }
}
