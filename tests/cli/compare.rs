//! Assertions that show what differs, where `assert_eq!` would print every byte.

use std::collections::BTreeMap;
use std::path::Path;

use image::{Rgba, RgbaImage};

/// The bytes of each file in a folder, by its path.
pub type FileMap = BTreeMap<String, Vec<u8>>;

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_same_files(actual: &FileMap, expected: &FileMap) {
    let differences = file_differences(actual, expected, "", false);
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[track_caller]
pub fn assert_same_image(actual: &RgbaImage, expected: &RgbaImage, name: &str) {
    assert!(actual == expected, "{name} differs: see {}", save_images(actual, expected, name));
}

/// A line for each file that is missing, unexpected or different. `label` goes before each file's name.
/// With `by_pixels`, two images with the same pixels are equal even if their bytes differ.
pub fn file_differences(actual: &FileMap, expected: &FileMap, label: &str, by_pixels: bool) -> Vec<String> {
    let missing = expected.keys().filter(|name| !actual.contains_key(*name));
    let mut differences: Vec<String> = missing.map(|name| format!("{label}{name} is missing")).collect();
    let decode = |bytes| image::load_from_memory(bytes).ok().map(|image| image.into_rgba8());
    for (name, bytes) in actual.iter().filter(|&(name, bytes)| expected.get(name) != Some(bytes)) {
        let shown = format!("{label}{name}");
        let Some(expected_bytes) = expected.get(name) else {
            differences.push(format!("{shown} is not expected"));
            continue;
        };
        match (decode(bytes), decode(expected_bytes)) {
            (Some(actual), Some(expected)) if actual != expected => {
                differences.push(format!("{shown} differs: see {}", save_images(&actual, &expected, &shown)));
            }
            (Some(_), Some(_)) if by_pixels => {}
            _ => differences.push(format!("{shown} has other bytes")),
        }
    }
    differences
}

/// Saves `actual.png`, `expected.png` and `difference.png`, in which changed pixels are pink. Gives their folder.
fn save_images(actual: &RgbaImage, expected: &RgbaImage, name: &str) -> String {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let name = format!("{test} {name}").replace(|letter: char| !letter.is_alphanumeric(), "_");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("image-differences").join(name);
    let (width, height) = (actual.width().max(expected.width()), actual.height().max(expected.height()));
    let difference = RgbaImage::from_fn(width, height, |x, y| {
        let is_same = actual.get_pixel_checked(x, y) == expected.get_pixel_checked(x, y);
        Rgba(if is_same { [0, 0, 0, 255] } else { [255, 45, 149, 255] })
    });
    std::fs::create_dir_all(&folder).unwrap();
    for (file, image) in [("actual.png", actual), ("expected.png", expected), ("difference.png", &difference)] {
        image.save(folder.join(file)).unwrap();
    }
    folder.display().to_string()
}
