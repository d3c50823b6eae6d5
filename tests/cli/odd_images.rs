//! Images that break their standard. They are read as browsers show them, unless pixels are lost.

use serde_json::json;

use crate::support::{Project, Watching, items, keys, noise, png};

/// Each frame as rows of letters: `R`, `G`, `B`, `K` for black, or `.` for clear. `!` at the end means a warning.
#[track_caller]
fn shown(extension: &str, file: &[u8]) -> String {
    let project = with_file(extension, file);
    let codes = project.codes("pack", 0);
    let letter = |pixel: &image::Rgba<u8>| match pixel.0 {
        [255, 0, 0, 255] => 'R',
        [0, 255, 0, 255] => 'G',
        [0, 0, 255, 255] => 'B',
        [0, 0, 0, 255] => 'K',
        [0, 0, 0, 0] => '.',
        _ => '?',
    };
    let mut parts = Vec::new();
    for name in keys(&project.atlas()["frames"]) {
        let rows: Vec<String> = project.frame(name, None).rows().map(|row| row.map(letter).collect()).collect();
        parts.push(rows.join("/"));
    }
    parts.extend(codes.into_iter().map(|code| if code == "bad-image" { "!".to_owned() } else { code }));
    parts.join(" ")
}

fn with_file(extension: &str, file: &[u8]) -> Project {
    let project = Project::with_spec(json!({"layout": "tight"}));
    project.write(&format!("source/a.{extension}"), file);
    project
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let checked = [name, body].concat();
    [&(body.len() as u32).to_be_bytes()[..], &checked, &zlib_rs::crc32::crc32(0, &checked).to_be_bytes()].concat()
}

fn with_bad_checksum(mut chunk: Vec<u8>) -> Vec<u8> {
    *chunk.last_mut().unwrap() ^= 1;
    chunk
}

/// An RGB PNG of 2x1 pixels.
fn png_of(chunks: &[&[u8]]) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n"[..], &chunk(b"IHDR", &[0, 0, 0, 2, 0, 0, 0, 1, 8, 2, 0, 0, 0]), &chunks.concat()].concat()
}

fn compressed_row(color: [u8; 3]) -> Vec<u8> {
    let row = [&[0][..], &color, &color].concat();
    zlib_rs::compress_slice(&mut [0; 64], &row, zlib_rs::DeflateConfig::default()).0.to_vec()
}

#[test]
fn a_png_is_read_past_faults_in_the_chunks_that_are_not_used() {
    let (red, end) = (chunk(b"IDAT", &compressed_row([255, 0, 0])), chunk(b"IEND", &[]));
    for name in [b"iCCP", b"tEXt", b"gAMA", b"pHYs", b"eXIf", b"prVt", b"PLTE", b"fcTL"] {
        let odd = with_bad_checksum(chunk(name, b"odd"));
        assert_eq!(shown("png", &png_of(&[&odd, &red, &odd, &end])), "RR");
    }
    let files: [(&[&[u8]], &str); 8] = [
        (&[&red, &with_bad_checksum(end.clone())], "RR"),
        (&[&red, &chunk(b"IEND", b"odd")], "RR"),
        (&[&red, &end, b"more"], "RR"),
        (&[&red, &chunk(b"ODDS", &[]), &chunk(b"IDAT", &[]), &end], "RR"),
        (&[&red], "RR !"),
        (&[&red, b"no end mark"], "RR !"),
        (&[&red, &chunk(b"tEXt", b"a\0note")[..10]], "RR !"),
        (&[&red[..red.len() - 4]], "RR !"),
    ];
    for (index, (chunks, expected)) in files.into_iter().enumerate() {
        assert_eq!(shown("png", &png_of(chunks)), expected, "file {index}");
    }

    let clear = chunk(b"tRNS", &[0, 255, 0, 0, 0, 0]);
    let misnamed = [&clear[..7], b"s", &clear[8..]].concat();
    let mut bad_data = compressed_row([255, 0, 0]);
    *bad_data.last_mut().unwrap() ^= 1;
    let damaged: [&[&[u8]]; 4] = [
        &[&with_bad_checksum(clear), &red, &end],
        &[&misnamed, &red, &end],
        &[&with_bad_checksum(red.clone()), &end],
        &[&chunk(b"IDAT", &bad_data), &end],
    ];
    for chunks in damaged {
        with_file("png", &png_of(chunks)).refuses("pack", &["a.png", "checksum"]);
    }
}

/// A red, a green and a blue frame, of 1, 10 and 11 ms, without the end mark.
fn apng(stated: u8) -> Vec<u8> {
    let control = |number, delay| {
        chunk(b"fcTL", &[&[0, 0, 0, number, 0, 0, 0, 2, 0, 0, 0, 1][..], &[0; 8], &[0, delay, 3, 232, 0, 0]].concat())
    };
    let pixels = |number, color| chunk(b"fdAT", &[&[0, 0, 0, number][..], &compressed_row(color)].concat());
    png_of(&[
        &chunk(b"acTL", &[0, 0, 0, stated, 0, 0, 0, 0]),
        &control(0, 1),
        &chunk(b"IDAT", &compressed_row([255, 0, 0])),
        &with_bad_checksum(chunk(b"tEXt", b"a\0note")),
        &control(1, 10),
        &pixels(2, [0, 255, 0]),
        &control(3, 11),
        &pixels(4, [0, 0, 255]),
    ])
}

#[test]
fn an_apng_gives_the_fewer_of_its_stated_and_its_stored_frames() {
    let ended = |stated| [apng(stated), chunk(b"IEND", &[])].concat();
    for (stated, expected) in [(3, "RR GG BB"), (4, "RR GG BB !"), (2, "RR GG !"), (1, "RR !"), (0, "RR !")] {
        assert_eq!(shown("png", &ended(stated)), expected, "{stated} stated");
    }
    assert_eq!(shown("png", &apng(3)), "RR GG BB !");
    with_file("png", &apng(4)).refuses("pack", &["a.png", "ends too early"]);
    assert_eq!(with_file("png", &ended(3)).pack()["anims"]["a"]["durations"], json!([100, 100, 11]));
}

/// A GIF of 2x1 pixels, whose colours are white, red, green and blue.
fn gif(blocks: &[&[u8]]) -> Vec<u8> {
    [&b"GIF89a\x02\0\x01\0\x81\0\0\xff\xff\xff\xff\0\0\0\xff\0\0\0\xff"[..], &blocks.concat()].concat()
}

/// A row of one colour. Its codes have 8 bits, and each pixel follows a code that clears the table.
fn row(color: u8, x: u8, width: u8) -> Vec<u8> {
    [&[b',', x, 0, 0, 0, width, 0, 1, 0, 0, 7][..], &[2, 0x80, color].repeat(width.into()), &[1, 0x81, 0]].concat()
}

fn control(disposal: u8, hundredths: u8) -> [u8; 8] {
    [b'!', 0xf9, 4, disposal << 2, hundredths, 0, 0, 0]
}

#[test]
fn a_gif_is_read_as_far_as_a_browser_shows_it() {
    let (red, green) = (row(1, 0, 2), row(2, 0, 2));
    let files: [(&[&[u8]], &str); 13] = [
        (&[&red, &row(2, 1, 3), b";"], "RR RG"),
        (&[&red, &row(2, 9, 1), b";"], "RR RR"),
        (&[&row(1, 1, 2), &green, b";"], ".RR GGR"),
        (&[&red, &control(2, 5), &row(2, 0, 0), &row(3, 0, 1), b";"], "RR RR BR"),
        (&[&red, &row(9, 0, 1), b";"], "RR KR"),
        (&[b"!\x77\x03odd\0", &red, b";more"], "RR"),
        (&[&red, b"\0", &green, b"\0;"], "RR GG"),
        (&[&red, &control(1, 5), b";"], "RR"),
        (&[&red[..red.len() - 3], b"\x01\xff\0", &green, b";"], "RR GG"),
        (&[&red], "RR !"),
        (&[&red, &green], "RR GG !"),
        (&[&red, &green[..green.len() - 3]], "RR GG !"),
        (&[&red, b"no end mark"], "RR !"),
    ];
    for (index, (blocks, expected)) in files.into_iter().enumerate() {
        assert_eq!(shown("gif", &gif(blocks)), expected, "file {index}");
    }
    for lost in [&control(1, 5)[..], &green[..4], &green[..14]] {
        with_file("gif", &gif(&[&red, lost])).refuses("pack", &["a.gif", "ends too early"]);
    }
    with_file("gif", &gif(&[&red, &green[..14], b"\0;"])).refuses("pack", &["a.gif", "pixels are damaged"]);
}

#[test]
fn gif_disposals_and_short_delays_work_as_in_a_browser() {
    let file = |disposal| {
        gif(&[&control(1, 0), &row(1, 0, 2), &control(disposal, 1), &row(2, 0, 2), &control(1, 2), &row(3, 0, 1), b";"])
    };
    for (disposal, last) in (0..).zip(["BG", "BG", "B.", "BR", "BR", "BG", "BG", "BG"]) {
        assert_eq!(shown("gif", &file(disposal)), format!("RR GG {last}"), "disposal {disposal}");
    }
    assert_eq!(with_file("gif", &file(1)).pack()["anims"]["a"]["durations"], json!([100, 100, 20]));
}

#[test]
fn a_webp_frame_has_the_size_of_its_picture_and_a_browsers_delay() {
    let part = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let frame = |color: [u8; 3], stated_width: u8, delay: u8| {
        let mut still = Vec::new();
        image_webp::WebPEncoder::new(&mut still).encode(&color.repeat(2), 2, 1, image_webp::ColorType::Rgb8).unwrap();
        part(b"ANMF", &[&[0, 0, 0, 0, 0, 0, stated_width - 1, 0, 0, 0, 0, 0, delay, 0, 0, 0], &still[12..]].concat())
    };
    let start = [b"WEBP".to_vec(), part(b"VP8X", &[2, 0, 0, 0, 1, 0, 0, 0, 0, 0]), part(b"ANIM", &[0; 6])].concat();
    let file = part(b"RIFF", &[start, frame([255, 0, 0], 2, 10), frame([0, 255, 0], 1, 11)].concat());
    assert_eq!(shown("webp", &[&file[..], b"more"].concat()), "RR GG");
    assert_eq!(with_file("webp", &file).pack()["anims"]["a"]["durations"], json!([100, 11]));
}

#[test]
fn a_palette_image_that_was_cut_short_warns() {
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.write("ramp.png", png_of(&[&chunk(b"IDAT", &compressed_row([255, 0, 0]))]));
    project.palette(json!({"neutral": "ramp.png"}));
    assert!(project.run("pack", 0).stderr.contains("ramp.png may have been cut short"));
}

#[test]
fn an_output_with_no_end_mark_or_a_bad_checksum_is_stale() {
    let project = Project::with_spec(json!({"frames": ["a"]}));
    project.pack();
    let good = std::fs::read(project.path("sheet.png")).unwrap();
    let (start, end) = good.split_at(good.len() - 12);
    for damaged in [start.to_vec(), [start, &with_bad_checksum(chunk(b"tEXt", b"a\0note")), end].concat()] {
        project.write("sheet.png", damaged);
        assert_eq!(project.json("check", 1)["stale"], json!(["sheet.png"]));
    }
}

#[test]
fn each_build_of_watch_warns_of_each_file_that_was_cut_short() {
    let project = Project::with_spec(json!({"layout": "tight"}));
    project.write_each(&["source/a.gif", "source/b.gif"], gif(&[&row(1, 0, 2), &row(2, 0, 2)]));
    project.write("next.png", png(&noise(1, 2, 2)));
    let watching = Watching::start(&project, &[]);
    let first = watching.build();
    std::fs::rename(project.path("next.png"), project.path("source/c.png")).unwrap();
    for build in [first, watching.build()] {
        let files: Vec<_> = items(&build["diagnostics"]).iter().map(|found| &found["file"]).collect();
        assert_eq!(files, ["source/a.gif", "source/b.gif"]);
    }
}
