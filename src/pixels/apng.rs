//! Reads the frames of an animated PNG, and any other PNG as a single frame.

use ::png::{BlendOp, DisposeOp, FrameControl};
use anyhow::{Context, Result, ensure};

use super::cursor::Cursor;
use super::reel::Reel;
use super::stage::{Cue, Disposal, Stage};
use super::{Size, png};

pub fn measure(bytes: &[u8]) -> Result<(Size, usize)> {
    let canvas = png::size(bytes)?;
    Ok((canvas, animation_length(bytes, canvas)?.unwrap_or(1)))
}

pub fn decode(bytes: &[u8]) -> Result<Reel> {
    let canvas = png::size(bytes)?;
    let Some(length) = animation_length(bytes, canvas)? else {
        return png::decode(bytes).map(Reel::still);
    };
    let mut reader = png::open(bytes)?;
    let has_cover = reader.info().frame_control.is_none();
    if has_cover {
        // The picture for viewers that cannot animate, which is no frame.
        png::next_image(&mut reader)?;
    }
    let mut stage = Stage::new(canvas);
    for index in 0..length {
        let patch = if reader.info().interlaced && (has_cover || index > 0) {
            png::next_interlaced_patch(&mut reader)?
        } else {
            png::next_image(&mut reader)?
        };
        let control = reader.info().frame_control.context("it is damaged: a frame has no timing")?;
        stage.show(&patch, cue(&control))?;
    }
    reader.finish().map_err(png::explain)?;
    Ok(stage.finish(reader.info().animation_control.is_some_and(|control| control.num_plays != 0)))
}

/// The number of frames, if the file is animated. A still is read only as far as its first pixels.
fn animation_length(bytes: &[u8], canvas: Size) -> Result<Option<usize>> {
    let mut file = Cursor::new(&bytes[png::SIGNATURE.len()..]);
    let claimed = loop {
        match next_chunk(&mut file) {
            Ok(([b'a', b'c', b'T', b'L'], mut body)) => break u32::from_be_bytes(body.array()?) as usize,
            // The decoder has better words for a damaged still.
            Ok(([b'I', b'D', b'A', b'T'], _)) | Err(_) => return Ok(None),
            Ok(_) => {}
        }
    };
    let mut found = 0;
    loop {
        match &next_chunk(&mut file)?.0 {
            b"fcTL" => found += 1,
            b"IEND" => break,
            _ => {}
        }
    }
    ensure!(found == claimed, "it is damaged: its count of frames is {claimed}, but it holds {found}");
    Reel::check_size(canvas, found)?;
    Ok(Some(found))
}

fn next_chunk<'a>(file: &mut Cursor<'a>) -> Result<([u8; 4], Cursor<'a>)> {
    let length = u32::from_be_bytes(file.array()?);
    let chunk = (file.array()?, file.part(length as usize)?);
    let _checksum = file.u32()?;
    Ok(chunk)
}

fn cue(control: &FrameControl) -> Cue {
    let parts = if control.delay_den == 0 { 100 } else { u32::from(control.delay_den) };
    let rounded = (u32::from(control.delay_num) * 1000 + parts / 2) / parts;
    Cue {
        area: Size::new(control.width, control.height).at(control.x_offset, control.y_offset),
        blends: control.blend_op == BlendOp::Over,
        disposal: match control.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        },
        milliseconds: rounded.max((control.delay_num > 0).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Rgba;

    #[test]
    fn an_interlaced_patch_lands_as_a_plain_one_does() {
        let plain = decode(include_bytes!("../../fixtures/images/patch.png")).unwrap();
        let interlaced = decode(include_bytes!("../../fixtures/images/patch-interlaced.png")).unwrap();
        assert_ne!(plain.frames[0], plain.frames[1]);
        assert_eq!(interlaced.frames, plain.frames);
    }

    #[test]
    fn a_default_image_outside_the_animation_is_left_out() {
        let mut file = Vec::new();
        let mut encoder = ::png::Encoder::new(&mut file, 1, 1);
        encoder.set_animated(2, 1).unwrap();
        encoder.set_sep_def_img(true).unwrap();
        encoder.set_frame_delay(1, 60).unwrap();
        let mut writer = encoder.write_header().unwrap();
        for grey in [0x11, 0x22, 0x33] {
            writer.write_image_data(&[grey]).unwrap();
        }
        writer.finish().unwrap();

        let reel = decode(&file).unwrap();
        let colors: Vec<_> = reel.frames.iter().map(|frame| frame.get(0, 0)).collect();
        assert_eq!(colors, [0x222222, 0x333333].map(Rgba::hex));
        assert_eq!((reel.notes.durations, reel.notes.plays_once), (vec![17, 17], true));
        assert_eq!(measure(&file).unwrap().1, 2);
        assert_eq!(png::decode(&file).unwrap().get(0, 0), Rgba::hex(0x111111));
    }
}
