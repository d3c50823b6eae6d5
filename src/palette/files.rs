//! Palette files as people download them. The text formats are read here, and the binary ones in `codec`.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::file_colors::{self, FileColors};
use crate::cache::key_of;
use crate::codec::swatches::{self, Swatches};
use crate::codec::{file, png};
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, flawed, words};
use crate::fs::Files;
use crate::raster::{Image, Rgba};
use crate::syntax::{name, text};

const FORMATS: &str = "save it as a GIMP .gpl, Lospec .hex, JASC, RIFF or raw .pal, Paint.NET .txt, Adobe .act or \
                       .ase, an Aseprite file or a PNG of swatches";
/// No palette has more colours. A file with more is a picture.
const MAX_COLORS: usize = 4096;

pub fn is_palette_file(name: &str) -> bool {
    is_text_or_png(name) || has_extension(name, &["act", "ase", "aseprite"])
}

/// Only a name with one of these extensions is a file even where a colour has the same name.
pub(super) fn is_text_or_png(name: &str) -> bool {
    has_extension(name, &["gpl", "hex", "pal", "psppalette", "txt", "png"])
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// Opens the palette files that a palette or a spec names, each once, and remembers them.
pub struct PaletteLoader<'a> {
    files: &'a dyn Files,
    folder: PathBuf,
    /// Empty for a file that could not be read.
    opened: IndexMap<PathBuf, Arc<FileColors>>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> PaletteLoader<'a> {
    pub fn beside(file: &Path, files: &'a dyn Files) -> Self {
        let folder = file.parent().unwrap_or(file).to_owned();
        Self { files, folder, opened: IndexMap::new(), warnings: Vec::new() }
    }

    pub(super) fn read(&mut self, written: &str, span: &Span) -> Result<Arc<FileColors>, Diagnostic> {
        let path = name::path_from(&self.folder, written);
        let file = self.opened.entry(path.clone()).or_default();
        if file.colors.is_empty() {
            let bytes = self.files.read_text_bytes(&path).map_err(|error| error.at(span))?;
            *file = Arc::new(parse(&path, &bytes, &mut self.warnings)?);
        }
        Ok(Arc::clone(file))
    }

    pub fn opened(&self) -> impl Iterator<Item = PathBuf> {
        self.opened.keys().cloned()
    }

    /// A hash of the colours in the files.
    pub fn fingerprint(&self) -> u128 {
        key_of(&Vec::from_iter(self.opened.values()))
    }
}

pub fn parse(path: &Path, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<FileColors, Diagnostic> {
    let file = if is_png(path, bytes) {
        FileColors::of_image(&read_image(path, bytes, warnings)?)
    } else {
        FileColors::of_list(&read_list(path, bytes)?)
    };
    check_count(path, bytes, &file.colors).map(|()| file)
}

/// Every entry in its place, with its alpha: also those that repeat, and those that are invisible.
pub fn parse_table(path: &Path, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Vec<Rgba>, Diagnostic> {
    let entries = if !is_png(path, bytes) {
        let Swatches { mut colors, clear_index, .. } = read_list(path, bytes)?;
        if let Some(Rgba([.., alpha])) = clear_index.and_then(|index| colors.get_mut(index)) {
            *alpha = 0;
        }
        colors
    } else if bytes.starts_with(&png::SIGNATURE) && png::is_indexed(bytes) {
        png::color_table(bytes).map_err(|cause| unreadable(path, bytes, &cause))?
    } else {
        file_colors::table_of(&read_image(path, bytes, warnings)?)
    };
    check_count(path, bytes, &entries).map(|()| entries)
}

fn unreadable(path: &Path, bytes: &[u8], cause: &dyn Display) -> Diagnostic {
    let help = if text::is_lfs_pointer(bytes) { text::LFS_HELP } else { FORMATS };
    let message = format!("cannot read {}: {cause}", words::path(path));
    Diagnostic::error(Code::BadPalette, message).in_file(path).with_help(help)
}

fn check_count(path: &Path, bytes: &[u8], colors: &[Rgba]) -> Result<(), Diagnostic> {
    let cause = if bytes.is_empty() {
        "the file is empty".to_owned()
    } else if !colors.iter().any(|color| color.is_visible()) {
        "it is empty of colours".to_owned()
    } else if colors.len() > MAX_COLORS {
        format!("it has {} colours, and the limit is {}", words::number(colors.len()), words::number(MAX_COLORS))
    } else {
        return Ok(());
    };
    Err(unreadable(path, bytes, &cause))
}

fn is_named(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_png(path: &Path, bytes: &[u8]) -> bool {
    is_named(path, "png") || bytes.starts_with(&png::SIGNATURE)
}

fn read_image(path: &Path, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Image, Diagnostic> {
    let (image, flaw) = file::decode_still(bytes).map_err(|cause| unreadable(path, bytes, &cause))?;
    warnings.extend(flaw.map(|flaw| flawed(path, flaw)));
    Ok(image)
}

/// Text is tried first, because a comment may start like a binary format, and a list may have any extension.
fn read_list(path: &Path, bytes: &[u8]) -> Result<Swatches, Diagnostic> {
    // Only comments and colours' names can have accents. A loss anywhere else makes its line wrong.
    let decoded = text::decode_with(bytes, |_| None).map_err(|cause| unreadable(path, bytes, &cause));
    let listed = decoded.and_then(|text| from_text(&SourceText::new(path, text), is_named(path, "txt")));
    // Text with a mistake in it may happen to be as long as a raw table.
    let is_plain = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let is_text = is_plain && is_named(path, "pal") || listed.as_ref().is_ok_and(|colors| !colors.is_empty());
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if !is_text
        && !bytes.is_empty()
        && let Some(binary) = swatches::decode(bytes, &extension)
    {
        return binary.map_err(|cause| unreadable(path, bytes, &cause));
    }
    Ok(Swatches { colors: listed?, ..Swatches::default() })
}

/// A line of a palette file, without the spaces around it.
struct Line<'a> {
    text: &'a str,
    source: &'a Arc<SourceText>,
    range: Range<usize>,
}

impl Line<'_> {
    fn is_not(&self, wanted: &str) -> Diagnostic {
        let help = if self.text.contains(text::LOST) {
            format!("it has bytes that are not UTF-8: fix it, or {}", text::SAVE_AS_UTF8)
        } else {
            format!("fix it, or {FORMATS}")
        };
        Diagnostic::error(Code::BadPalette, format!("this line is not {wanted}"))
            .at(&Span::new(self.source, self.range.clone()))
            .with_help(help)
    }
}

fn from_text(source: &Arc<SourceText>, alpha_first: bool) -> Result<Vec<Rgba>, Diagnostic> {
    let mut lines = Vec::new();
    let mut start = 0;
    for whole in source.text.split_inclusive('\n') {
        let text = whole.trim();
        if !(text.is_empty() || text.starts_with(';') || text.starts_with("//")) {
            lines.push(Line { text, source, range: start..start + whole.len() });
        }
        start += whole.len();
    }
    // In a file with a header, every `#` starts a comment. In a list of hex colours, it may start a colour.
    let no_comments: Vec<&Line> = lines.iter().filter(|line| !line.text.starts_with('#')).collect();
    match no_comments.split_first() {
        Some((header, rest)) if header.text.eq_ignore_ascii_case("GIMP Palette") => from_gimp(rest),
        Some((header, rest)) if header.text.eq_ignore_ascii_case("JASC-PAL") => from_jasc(rest),
        _ => from_hex_list(&lines, alpha_first),
    }
}

fn from_gimp(lines: &[&Line]) -> Result<Vec<Rgba>, Diagnostic> {
    let colors = from_decimal_lines(lines)?;
    // Without `Channels: RGBA`, a fourth word is the colour's name, even if it is `0` or `000000`.
    let mut channels = lines.iter().filter_map(|line| line.text.strip_prefix("Channels:"));
    let has_alpha = channels.any(|channels| channels.trim().eq_ignore_ascii_case("RGBA"));
    Ok(if has_alpha { colors } else { colors.into_iter().map(Rgba::opaque).collect() })
}

fn from_jasc(lines: &[&Line]) -> Result<Vec<Rgba>, Diagnostic> {
    let [_version, count, rest @ ..] = lines else { return Ok(Vec::new()) };
    let expected: usize = count.text.parse().map_err(|_| count.is_not("the number of colours"))?;
    let colors = from_decimal_lines(rest)?;
    if colors.len() != expected {
        return Err(count.is_not(&format!("the number of colours that follow, which is {}", colors.len())));
    }
    // A fourth number that is 0 on every line is an unused byte.
    let has_alpha = colors.iter().any(|color| color.is_visible());
    Ok(if has_alpha { colors } else { colors.into_iter().map(Rgba::opaque).collect() })
}

fn from_decimal_lines(lines: &[&Line]) -> Result<Vec<Rgba>, Diagnostic> {
    let is_setting = |line: &Line| ["Name:", "Columns:", "Channels:"].iter().any(|key| line.text.starts_with(key));
    let colors = lines.iter().filter(|line| !is_setting(line));
    colors.map(|line| decimal_color(line.text).ok_or_else(|| line.is_not("three numbers from 0 to 255"))).collect()
}

/// Three numbers, and a fourth if there is one. The rest of the line is a name.
fn decimal_color(line: &str) -> Option<Rgba> {
    let mut numbers = line.split_whitespace().map(|word| word.parse().ok());
    Some(Rgba([numbers.next()??, numbers.next()??, numbers.next()??, numbers.next().flatten().unwrap_or(255)]))
}

fn from_hex_list(lines: &[Line], alpha_first: bool) -> Result<Vec<Rgba>, Diagnostic> {
    let is_long_color =
        |line: &Line| matches!(split_word(line.text), (word, _) if word.len() >= 6 && Rgba::parse(word).is_some());
    let mut is_among_colors = !lines.iter().any(is_long_color);
    let mut colors = Vec::new();
    for line in lines {
        if is_comment(line.text, is_among_colors) {
            continue;
        }
        is_among_colors |= line.text.starts_with('#');
        let (word, _) = split_word(line.text);
        colors.push(match Rgba::parse(word) {
            Some((Rgba([alpha, red, green, blue]), true)) if alpha_first => Rgba([red, green, blue, alpha]),
            Some((color, _)) => color,
            None => return Err(line.is_not("a colour in hex digits")),
        });
    }
    Ok(colors)
}

/// `is_among_colors` decides the unclear cases: `#c64` is a title at the top of a file, and a colour further down.
fn is_comment(line: &str, is_among_colors: bool) -> bool {
    let Some((word, rest)) = line.strip_prefix('#').map(split_word) else { return false };
    match Rgba::parse(&line[..=word.len()]) {
        // What is lost after a whole colour may have been a space.
        None if word
            .split_once(text::LOST)
            .is_some_and(|(start, _)| start.len() >= 6 && Rgba::parse(start).is_some()) =>
        {
            false
        }
        None => !(is_among_colors && rest.is_empty() && is_mistyped_color(word)),
        Some(_) if word.len() > 3 => false,
        Some((Rgba([red, green, blue, _]), _)) if rest.len() < 3 => !(is_among_colors || red == green && green == blue),
        Some(_) => is_sentence(word, rest),
    }
}

/// The first word, and the rest of the line.
fn split_word(line: &str) -> (&str, &str) {
    line.split_at(line.find([' ', '\t', ';', ',']).unwrap_or(line.len()))
}

/// True of `add shades later`, which starts with an English word that is also three hex digits.
fn is_sentence(word: &str, rest: &str) -> bool {
    const WORDS: [&str; 12] = ["ace", "add", "bad", "bed", "bee", "cab", "dab", "dad", "fab", "fad", "fed", "fee"];
    let is_label = rest.trim_start().starts_with([';', ',']) || rest.split_whitespace().count() < 2;
    !is_label && WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// True of 6 or 8 hex digits with one character wrong, missing or extra. False of words such as `faded` or `coffee`.
fn is_mistyped_color(word: &str) -> bool {
    let wrong = word.chars().filter(|c| !c.is_ascii_hexdigit()).count();
    let is_not_english = word.contains(|c: char| c.is_ascii_digit()) || word.to_ascii_lowercase().contains("fff");
    is_not_english && matches!((word.chars().count(), wrong), (6 | 8, 1) | (5 | 7 | 9, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Rgba>, Diagnostic> {
        super::parse(Path::new(name), bytes.as_ref(), &mut Vec::new()).map(|file| file.colors)
    }

    #[test]
    fn an_invisible_entry_is_left_out_in_every_format() {
        for (name, text) in [
            ("a.gpl", "GIMP Palette\nChannels: RGBA\n#\n  0   0   0   0\tClear\n1 2 3 1\tFaint\n9 9 9 0\n0 0 0 255"),
            ("a.pal", "JASC-PAL\n0100\n4\n0 0 0 0\n1 2 3 128\n9 9 9 0\n0 0 0"),
            ("a.hex", "00000000\n01020380\n#09090900\n000000"),
            ("a.txt", "00000000\n80010203\n00090909\nFF000000"),
        ] {
            assert_eq!(parse(name, text), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0)]), "{name}");
        }
    }

    #[test]
    fn a_fourth_word_that_is_not_an_alpha_leaves_the_colour_visible() {
        for text in [
            "GIMP Palette\n1 2 3 010203\n0 0 0 000000",
            "GIMP Palette\nChannels: RGB\n1 2 3 0\n0 0 0 1",
            "JASC-PAL\n0100\n2\n1 2 3 0\n0 0 0 0",
        ] {
            assert_eq!(parse("a.pal", text), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0)]), "{text}");
        }
    }

    #[test]
    fn every_format_gives_the_same_colours() {
        let files: [(&str, &[u8]); 5] = [
            ("a.gpl", b"\xef\xbb\xbfGIMP Palette\r\nName: a\r\nColumns: 2\r\n#ffffff\r\n\r\n  1   2   3\t4 dark\r\n255 128 0 light\r\n"),
            ("a.GPL", b"GIMP Palette\r#caf\xe9\r1 2 3\r255 128 0 \xe9t\xe9"),
            ("a.hex", b"# two\n010203\n\n#FF8000 ; orange\n"),
            ("a.pal", b"JASC-PAL\r\n0100\r\n2\r\n1 2 3\r\n255 128 0 255\r\n"),
            ("a.txt", b";paint.net\nFF010203\n00000000\n80ff8000"),
        ];
        for (name, bytes) in files {
            assert_eq!(parse(name, bytes), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0xff8000)]), "{name}");
        }
    }

    #[test]
    fn a_raw_table_is_read_but_faulty_text_of_its_length_is_not() {
        let bytes: Vec<u8> = (0..1536u32).map(|at| (at % 251) as u8).collect();
        for (length, count) in [(192, 64), (768, 256), (1536, 64)] {
            let colors = parse("a.pal", &bytes[..length]).unwrap();
            assert_eq!((colors.len(), colors[2]), (count, Rgba::hex(0x060708)));
        }
        let text = format!("{:192}", "JASC-PAL\n0100\n1\n1 2 300\n");
        assert!(parse("a.pal", text).unwrap_err().to_string().contains("0 to 255"));
    }

    #[test]
    fn a_clear_index_of_0_in_a_colour_table_is_ignored() {
        let table = |clear| [&[1, 2, 3, 4, 5, 6][..], &[0; 762], &[0, 2, 0, clear]].concat();
        assert_eq!(parse("a.act", table(0)), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0x040506)]));
        assert_eq!(parse("a.act", table(1)), Ok(vec![Rgba::hex(0x010203)]));
    }

    #[test]
    fn a_hash_starts_a_colour_or_a_comment() {
        let read = |text: &str| parse("a.hex", text);
        for comment in
            ["#palette", "#add shades later", "#bad", "#base16 ocean", "#cave01", "#256", "#C64", "# 111", "#"]
        {
            assert_eq!(read(&format!("{comment}\n#010203")), Ok(vec![Rgba::hex(0x010203)]), "{comment}");
        }
        for color in ["#111", "#fff", "#ffe cream", "#bad ; lilac", "#facade", "; from a GIMP Palette\n#111111"] {
            assert_eq!(read(&format!("{color}\n#010203")).unwrap().len(), 2, "{color}");
        }
        assert_eq!(read("#add shades later\n#bad\n#111"), Ok(vec![Rgba::hex(0xbbaadd), Rgba::hex(0x111111)]));
        assert_eq!(read("#010203\n#faded\n#f00"), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0xff0000)]));
        assert_eq!(read("010203\n#face1\n#dec"), Ok(vec![Rgba::hex(0x010203)]));
        for typo in ["#44556g", "#44556", "#4455667", "#fffff", "#ffO000"] {
            assert!(read(&format!("#010203\n{typo}")).unwrap_err().to_string().contains("a.hex:2:1"), "{typo}");
        }
    }

    #[test]
    fn a_wrong_file_gets_an_error_that_names_the_cause() {
        let files: [(&[u8], &str); 8] = [
            (b"GIMP Palette\n1\xa02 3\n", "not UTF-8"),
            (b"#010203\n#ff0000\xa0red\n", "not UTF-8"),
            (b"", "empty"),
            (b"JASC-PAL\n0100\n0\n", "empty of colours"),
            (b"RIFF\x10\0\0\0PAL ", "ends too early"),
            (b"\x01\x00\xff\x00\x00\x00", "binary"),
            (b"JASC-PAL\n0100\n2\n1 2 3\n", "a.pal:3:1"),
            (b"GIMP Palette\n1 2 300\n", "0 to 255"),
        ];
        for (bytes, cause) in files {
            let said = parse("a.pal", bytes).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }
}
