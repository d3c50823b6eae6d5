//! Palette files as people download them: GIMP, Lospec, JASC, Paint.NET and PNG swatches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use indexmap::IndexSet;

use crate::codec::{file, png};
use crate::diagnostic::{Code, Diagnostic, SourceText, Span, words};
use crate::fs::Files;
use crate::raster::Rgba;
use crate::syntax::{name, text};

const FORMATS: &str = "save it as a GIMP .gpl, Lospec .hex, JASC .pal, Paint.NET .txt or a PNG of swatches";
/// More than any palette holds: a file with so many is a picture.
const MOST_COLORS: usize = 4096;

pub fn is_palette_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|parts| parts.1.to_ascii_lowercase());
    matches!(extension.as_deref(), Some("gpl" | "hex" | "pal" | "psppalette" | "txt" | "png"))
}

/// Opens the files that a palette names, and remembers them.
pub(super) struct PaletteLoader<'a> {
    files: &'a dyn Files,
    folder: PathBuf,
    /// The palette itself first.
    pub opened: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> PaletteLoader<'a> {
    pub fn beside(palette: &Path, files: &'a dyn Files) -> Self {
        Self {
            files,
            folder: palette.parent().unwrap_or(palette).to_owned(),
            opened: vec![palette.to_owned()],
            warnings: Vec::new(),
        }
    }

    pub fn read(&mut self, written: &str, span: &Span) -> Result<Vec<Rgba>, Diagnostic> {
        let path = name::path_from(&self.folder, written);
        let bytes = self.files.read_text_bytes(&path).map_err(|error| error.at(span));
        self.opened.push(path.clone());
        parse(&path, &bytes?, &mut self.warnings)
    }
}

/// The colours in order, all opaque. Invisible ones are left out.
pub fn parse(path: &Path, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Vec<Rgba>, Diagnostic> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        let help = if text::is_lfs_pointer(bytes) { text::LFS_HELP } else { FORMATS };
        Diagnostic::error(Code::BadPalette, format!("cannot read {}: {cause}", words::path(path)))
            .in_file(path)
            .with_help(help)
    };
    let has_extension = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let mut colors = if has_extension("png") || bytes.starts_with(&png::SIGNATURE) {
        let (image, flaw) = file::decode_still(bytes).map_err(|cause| unreadable(&cause))?;
        warnings.extend(flaw.map(|flaw| flaw.warning(path)));
        image
            .colors()
            .into_iter()
            .filter(|color| color.is_visible())
            .map(Rgba::opaque)
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    } else {
        from_text(&SourceText::new(path, decode(bytes).map_err(|cause| unreadable(&cause))?), has_extension("txt"))?
    };
    colors.retain(|color| color.is_visible());
    match colors.len() {
        0 if bytes.is_empty() => Err(unreadable(&"the file is empty")),
        0 => Err(unreadable(&"it is empty of colours")),
        count if count > MOST_COLORS => Err(unreadable(&format!(
            "it has {} colours, and the limit is {}",
            words::number(count),
            words::number(MOST_COLORS)
        ))),
        _ => Ok(colors.into_iter().map(Rgba::opaque).collect()),
    }
}

fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(b"RIFF") {
        bail!("it is a binary Microsoft RIFF palette, not a text one");
    }
    // Only comments and colour names can hold accents, so an old code page does no harm.
    text::decode(bytes).or_else(|cause| match bytes.iter().any(|&byte| byte < b'\t') || text::is_lfs_pointer(bytes) {
        true => Err(cause),
        false => Ok(text::with_plain_line_ends(&String::from_utf8_lossy(bytes))),
    })
}

fn from_text(source: &Arc<SourceText>, alpha_first: bool) -> Result<Vec<Rgba>, Diagnostic> {
    let mut offset = 0;
    let lines = source.text.split_inclusive('\n').map(|whole| {
        offset += whole.len();
        (whole.trim(), offset - whole.len()..offset)
    });
    let lines = lines.filter(|(line, _)| !(line.is_empty() || line.starts_with(';') || line.starts_with("//")));
    let all: Vec<_> = lines.collect();
    // After a header every `#` starts a comment; in a list of hex colours it may start a colour.
    let mut lines = all.iter().filter(|(line, _)| !line.starts_with('#')).cloned().peekable();
    let fault = |range, wanted: &str| {
        Diagnostic::error(Code::BadPalette, format!("this line is not {wanted}"))
            .at(&Span::new(source, range))
            .with_help(format!("mend it, or {FORMATS}"))
    };
    let header =
        lines.next_if(|(line, _)| ["GIMP Palette", "JASC-PAL"].iter().any(|header| line.eq_ignore_ascii_case(header)));
    let Some((header, _)) = header else {
        let mut is_among_colors = !all.iter().any(|(line, _)| is_long_color(line));
        return all
            .into_iter()
            .filter(|(line, _)| {
                let is_color = !is_comment(line, is_among_colors);
                is_among_colors |= is_color && line.starts_with('#');
                is_color
            })
            .map(|(line, range)| color(line, alpha_first).ok_or_else(|| fault(range, "a colour in hex digits")))
            .collect();
    };

    let is_jasc = header.eq_ignore_ascii_case("JASC-PAL");
    let mut stated = None;
    if is_jasc {
        let version_then_count = lines.nth(1);
        stated = version_then_count
            .map(|(line, range)| {
                line.parse::<usize>()
                    .map(|count| (count, range.clone()))
                    .map_err(|_| fault(range, "the number of colours"))
            })
            .transpose()?;
    }
    let colors = lines.filter(|(line, _)| !["Name:", "Columns:", "Channels:"].iter().any(|key| line.starts_with(key)));
    let mut colors: Vec<Rgba> = colors
        .map(|(line, range)| decimal(line).ok_or_else(|| fault(range, "three numbers from 0 to 255")))
        .collect::<Result<_, _>>()?;
    let has_alpha = if is_jasc {
        // A fourth number that is 0 on every line is an unused byte.
        colors.iter().any(|color| color.is_visible())
    } else {
        // Without this line a fourth word is the colour's name, which may well be `0` or `000000`.
        all.iter()
            .filter_map(|(line, _)| line.strip_prefix("Channels:"))
            .any(|it| it.trim().eq_ignore_ascii_case("RGBA"))
    };
    if !has_alpha {
        colors = colors.into_iter().map(Rgba::opaque).collect();
    }
    match stated.filter(|stated| stated.0 != colors.len()) {
        Some((_, range)) => Err(fault(range, &format!("the number of colours that follow, which is {}", colors.len()))),
        None => Ok(colors),
    }
}

/// Three numbers, and a fourth if there is one. The rest of the line is a name.
fn decimal(line: &str) -> Option<Rgba> {
    let mut numbers = line.split_whitespace().map(|word| word.parse().ok());
    Some(Rgba([numbers.next()??, numbers.next()??, numbers.next()??, numbers.next().flatten().unwrap_or(255)]))
}

const SEPARATORS: [char; 4] = [' ', '\t', ';', ','];
/// English words that are also three hex digits.
const WORDS: [&str; 12] = ["ace", "add", "bad", "bed", "bee", "cab", "dab", "dad", "fab", "fad", "fed", "fee"];

fn color(line: &str, alpha_first: bool) -> Option<Rgba> {
    match Rgba::parse(first_word(line).0)? {
        (Rgba([alpha, red, green, blue]), true) if alpha_first => Some(Rgba([red, green, blue, alpha])),
        (color, _) => Some(color),
    }
}

fn is_long_color(line: &str) -> bool {
    color(line, false).is_some() && first_word(line).0.len() >= 6
}

/// `is_among_colors` settles the doubtful ones: `#c64` is a title at the top of a file, and a colour further down.
fn is_comment(line: &str, is_among_colors: bool) -> bool {
    let Some((word, rest)) = line.strip_prefix('#').map(first_word) else { return false };
    match color(line, false) {
        None => !(is_among_colors && rest.is_empty() && is_mistyped(word)),
        Some(_) if word.len() > 3 => false,
        Some(Rgba([red, green, blue, _])) if rest.len() < 3 => !(is_among_colors || red == green && green == blue),
        Some(_) => is_sentence(word, rest),
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_at(line.find(SEPARATORS).unwrap_or(line.len()))
}

fn is_sentence(word: &str, rest: &str) -> bool {
    let is_label = rest.trim_start().starts_with([';', ',']) || rest.split_whitespace().count() < 2;
    !is_label && WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// One slip away from 6 or 8 digits, and no word such as `faded` or `coffee`.
fn is_mistyped(word: &str) -> bool {
    let strays = word.chars().filter(|c| !c.is_ascii_hexdigit()).count();
    let is_no_word = word.contains(|c: char| c.is_ascii_digit()) || word.to_ascii_lowercase().contains("fff");
    is_no_word && matches!((word.chars().count(), strays), (6 | 8, 1) | (5 | 7 | 9, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<Rgba>, Diagnostic> {
        super::parse(path, bytes, &mut Vec::new())
    }

    #[test]
    fn an_invisible_entry_is_left_out_in_every_format() {
        for (name, text) in [
            ("a.gpl", "GIMP Palette\nChannels: RGBA\n#\n  0   0   0   0\tClear\n1 2 3 1\tFaint\n9 9 9 0\n0 0 0 255"),
            ("a.pal", "JASC-PAL\n0100\n4\n0 0 0 0\n1 2 3 128\n9 9 9 0\n0 0 0"),
            ("a.hex", "00000000\n01020380\n#09090900\n000000"),
            ("a.txt", "00000000\n80010203\n00090909\nFF000000"),
        ] {
            assert_eq!(parse(Path::new(name), text.as_bytes()), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0)]), "{name}");
        }
    }

    #[test]
    fn a_fourth_word_that_is_no_alpha_hides_nothing() {
        for text in [
            "GIMP Palette\n1 2 3 010203\n0 0 0 000000",
            "GIMP Palette\nChannels: RGB\n1 2 3 0\n0 0 0 1",
            "JASC-PAL\n0100\n2\n1 2 3 0\n0 0 0 0",
        ] {
            assert_eq!(
                parse(Path::new("a.pal"), text.as_bytes()),
                Ok(vec![Rgba::hex(0x010203), Rgba::hex(0)]),
                "{text}"
            );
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
            assert_eq!(parse(Path::new(name), bytes), Ok(vec![Rgba::hex(0x010203), Rgba::hex(0xff8000)]), "{name}");
        }
    }

    #[test]
    fn a_hash_starts_a_colour_or_a_comment() {
        let read = |text: &str| parse(Path::new("a.hex"), text.as_bytes());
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
        for slip in ["#44556g", "#44556", "#4455667", "#fffff", "#ffO000"] {
            assert!(read(&format!("#010203\n{slip}")).unwrap_err().to_string().contains("a.hex:2:1"), "{slip}");
        }
    }

    #[test]
    fn a_faulty_file_names_its_cause() {
        let files: [(&[u8], &str); 6] = [
            (b"", "empty"),
            (b"JASC-PAL\n0100\n0\n", "empty of colours"),
            (b"RIFF\x10\0\0\0PAL ", "binary"),
            (b"\x01\x00\xff\x00\x00\x00", "binary"),
            (b"JASC-PAL\n0100\n2\n1 2 3\n", "a.pal:3:1"),
            (b"GIMP Palette\n1 2 300\n", "0 to 255"),
        ];
        for (bytes, cause) in files {
            let said = parse(Path::new("a.pal"), bytes).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }
}
