//! The rules for names, and for the paths that users type.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

pub use crate::diagnostic::words::nfc;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::limits;

/// A sheet's and a variant's name must fit in one file name together.
const WORD_BYTES: usize = 100;

/// Equal for two names that are one file on a system that ignores case and Unicode form.
pub fn folded(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().nfc().collect() }
}

/// `f2` before `f10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b))
}

/// A frame's name is also a path under `source`, so it may not lead out of it.
pub fn check_frame(name: &str) -> Result<(), Diagnostic> {
    check_label(name, "a frame")?;
    let cause = if name.contains('\\') {
        "it holds a backslash"
    } else if name.starts_with('/') {
        "it starts with `/`"
    } else if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        "a part of it is empty, `.` or `..`"
    } else {
        return Ok(());
    };
    Err(invalid(name, "a frame", cause)
        .with_help("a frame's name is its file's path under `source`, such as `ants/worker_0`"))
}

/// The rules for every name, such as that of an animation or an autotile. `what` has its article: `a frame`.
pub fn check_label(name: &str, what: &str) -> Result<(), Diagnostic> {
    let cause = if name.is_empty() {
        "it is empty"
    } else if name.contains(char::is_control) {
        "it holds a control character"
    } else if name.len() > limits::NAME_BYTES {
        &format!("it is longer than {} bytes", words::number(limits::NAME_BYTES))
    } else {
        return Ok(());
    };
    Err(invalid(name, what, cause))
}

/// Whether it is the part that the files of further pages have in their names, such as `page1`.
pub fn is_page_word(folded: &str) -> bool {
    folded.strip_prefix("page").is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()))
}

/// A sheet's name is the path of its files in `out`, up to their endings.
pub fn check_sheet(name: &str) -> Result<(), Diagnostic> {
    check_label(name, "a sheet")?;
    let fault = |part: &str| match part.chars().find(|&c| !c.is_alphanumeric() && !"_- @.()'+".contains(c)) {
        Some(wrong) => Some(format!("it holds {}", words::quoted(&wrong.to_string()))),
        None if part.is_empty() => Some("it has a `/` at one end, or two in a row".to_owned()),
        None if part.split(' ').any(str::is_empty) => Some("it has a space at one end, or two in a row".to_owned()),
        None if part.starts_with('.') || part.ends_with('.') => Some("it has a dot at one end".to_owned()),
        None if part.len() > WORD_BYTES => Some(format!("it is longer than {WORD_BYTES} bytes")),
        None => is_windows_device(part).then(|| "Windows keeps that name for a device".to_owned()),
    };
    let Some(cause) = name.split('/').find_map(fault) else { return Ok(()) };
    let help = "it becomes part of file names, so use only letters, digits, `_ - @ . ( ) ' +`, and single spaces";
    Err(invalid(name, "a sheet", &cause).with_help(help))
}

/// A name, such as a variant's, that becomes part of file names.
pub fn check_file_name_part(name: &str, what: &str) -> Result<(), Diagnostic> {
    check_label(name, what)?;
    let cause = match name.chars().find(|&c| !c.is_alphanumeric() && !"_- ".contains(c)) {
        Some(wrong) => format!("it holds {}", words::quoted(&wrong.to_string())),
        None if name.split(' ').any(str::is_empty) => "it has a space at one end, or two in a row".to_owned(),
        None if name.len() > WORD_BYTES => format!("it is longer than {WORD_BYTES} bytes"),
        None => return Ok(()),
    };
    Err(invalid(name, what, &cause).with_help(
        "it becomes part of file names, so use only letters, digits, `_`, `-`, and single spaces between words",
    ))
}

/// The name of a variant or a companion, which stands between a page's name and `.png`.
pub fn check_page_image(name: &str, what: &str) -> Result<(), Diagnostic> {
    check_file_name_part(name, what)?;
    if is_page_word(&folded(name)) {
        return Err(invalid(name, what, "the files of a sheet's pages use that name"));
    }
    Ok(())
}

/// The name of an output or of its folder, which must work on every system.
pub fn check_file(name: &str) -> Result<(), Diagnostic> {
    check_label(name, "a file")?;
    let cause = match name.chars().find(|&c| r#"/\:*?"<>|"#.contains(c)) {
        Some(wrong) => format!("it holds {}", words::quoted(&wrong.to_string())),
        None if name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) => {
            "it has a dot or a space at one end".to_owned()
        }
        None if name.len() > WORD_BYTES + ".bakesheet.json".len() => "it is too long".to_owned(),
        None if is_windows_device(name) => "Windows keeps that name for a device".to_owned(),
        None => return Ok(()),
    };
    Err(invalid(name, "a file", &cause).with_help("give a path from `out`, such as `data/units.json`"))
}

/// Why a path under `out`, with forward slashes, would lead out of it or would not work on every system.
pub fn path_fault(path: &str) -> Option<String> {
    const PART_BYTES: usize = 255;
    if let Some(wrong) = path.chars().find(|&c| c.is_control() || r#"\:*?"<>|"#.contains(c)) {
        return Some(format!("Windows does not allow {} in a name", words::quoted(&wrong.to_string())));
    }
    path.split('/').find_map(|part| match part {
        "" | "." | ".." => Some("it starts with `/`, or a part of it is empty, `.` or `..`".to_owned()),
        _ if part.ends_with(['.', ' ']) => Some("Windows does not allow a name to end in a dot or a space".to_owned()),
        _ if part.len() > PART_BYTES => Some(format!("a part of it is longer than {PART_BYTES} bytes")),
        _ if is_windows_device(part) => Some(format!("Windows keeps the name {} for a device", words::quoted(part))),
        _ => None,
    })
}

/// Whether Windows reserves this name for a device, as it does `con` and `con.png`.
pub fn is_windows_device(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    )
}

/// The first of `name`, `name2`, `name3` and so on that `is_free`. `joint` goes before the number.
pub fn first_free(name: &str, joint: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut tried = name.to_owned();
    let mut count = 1;
    while !is_free(&tried) {
        count += 1;
        tried = format!("{name}{joint}{count}");
    }
    tried
}

/// A caller that knows a better fix replaces the help.
pub fn invalid(name: &str, what: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidName, format!("{} cannot be the name of {what}: {cause}", words::quoted(name)))
        .with_help("rename it")
}

/// Whether a file or a folder of this name is left out of the art.
pub fn is_hidden(name: impl AsRef<OsStr>) -> bool {
    name.as_ref().as_encoded_bytes().starts_with(b".")
}

/// The last part of a path, as text. Empty if it has none.
pub fn of_file(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The same without its extension.
pub fn stem_of_file(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Joins `folder` and a path that a user wrote, with `/` or `\`, in a file in that folder.
pub fn path_from(folder: &Path, written: &str) -> PathBuf {
    tidy(&folder.join(written.replace('\\', "/")))
}

/// Where a path with forward slashes leads from `folder`. A `..` takes back a name, even if that is a link or missing.
pub fn followed(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut end = folder.to_owned();
    for part in path.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if end.file_name().is_some() => _ = end.pop(),
            _ => end.push(part),
        }
    }
    end
}

/// The path from `folder` to `file`, with forward slashes. Both start at one place.
pub fn relative(folder: &Path, file: &Path) -> String {
    let shared = folder.iter().zip(file.parent().unwrap_or(file)).take_while(|(one, other)| one == other).count();
    let up = folder.iter().skip(shared).map(|_| OsStr::new(".."));
    Vec::from_iter(up.chain(file.iter().skip(shared)).map(OsStr::to_string_lossy)).join("/")
}

/// The folder of a path with forward slashes, which may be empty, and its last part.
pub fn split_folder(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Drops `.` parts, so that messages say `sheet.png`. The current folder becomes the empty path.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::with_capacity(path.as_os_str().len());
    tidy.extend(path.components().filter(|part| *part != Component::CurDir));
    tidy
}

/// Turns the empty path from [`tidy`] back into `.`, which the system can open.
pub fn openable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frame_names_stay_under_source() {
        for good in ["a", "a.b", "two words", "sub/x", "..a", "<b>"] {
            assert!(check_frame(good).is_ok(), "{good}");
        }
        for bad in ["", "../a", "a/../b", "/a", "a/", "a\\b", "a\tb"] {
            assert!(check_frame(bad).is_err(), "{bad}");
        }
    }

    /// The standard sort may panic on an order that contradicts itself.
    #[test]
    fn natural_order_is_a_total_order() {
        let parts = ["", "0", "1", "2", "a", "_", "-", "é", "中"];
        let mut names = Vec::new();
        for a in parts {
            for b in parts {
                names.extend(parts.map(|c| format!("{a}{b}{c}")));
            }
        }
        names.sort_by(|a, b| natural_order(a, b));
        for (index, a) in names.iter().enumerate() {
            for b in &names[index..] {
                assert!(natural_order(a, b).is_le() && natural_order(b, a).is_ge(), "{a} {b}");
            }
        }
        assert!(natural_order("f2", "f10").is_lt());
    }
}
