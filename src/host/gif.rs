//! Encodes a recording for the companion extension, which draws the frames and sends them as PNGs.
//!
//! Frames are decoded one at a time, so memory is bounded by one frame and the output.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

const MAX_FRAMES: usize = 200;
const MAX_EDGE: u16 = 2048;

#[derive(Deserialize)]
struct Recording {
    frames: Vec<Still>,
    /// Every how many pixels one is sampled for the palette: 1 is best, 30 fastest.
    quality: i32,
}

#[derive(Deserialize)]
struct Still {
    png: String,
    delay_ms: u16,
}

/// Turns `{"frames":[{"png","delay_ms"}],"quality"}` into `{"gif"}`; images are in base64.
pub(crate) fn encode(params: &str) -> Result<Value, String> {
    let recording: Recording = serde_json::from_str(params)
        .map_err(|error| format!("the recording is malformed: {error}"))?;
    if !(1..=30).contains(&recording.quality) {
        return Err("the quality must be from 1 to 30".into());
    }
    if recording.frames.len() > MAX_FRAMES {
        return Err(format!("a recording holds at most {MAX_FRAMES} frames"));
    }
    let mut frames = (1..).zip(&recording.frames).map(|(number, still)| {
        quantize(still, recording.quality)
            .map_err(|error| format!("frame {number} cannot be read: {error}"))
    });
    let first = frames.next().ok_or("the recording has no frames")??;
    let size = (first.width, first.height);

    let failed = |error: gif::EncodingError| format!("the GIF cannot be written: {error}");
    let mut encoder = gif::Encoder::new(Vec::new(), size.0, size.1, &[]).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    for frame in std::iter::once(Ok(first)).chain(frames) {
        let frame = frame?;
        if (frame.width, frame.height) != size {
            return Err("the frames differ in size".into());
        }
        encoder.write_frame(&frame).map_err(failed)?;
    }
    Ok(json!({"gif": BASE64_STANDARD.encode(encoder.into_inner().map_err(failed)?)}))
}

fn quantize(
    still: &Still,
    quality: i32,
) -> Result<gif::Frame<'static>, Box<dyn std::error::Error>> {
    let bytes = BASE64_STANDARD.decode(&still.png)?;
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
    let edge = |pixels: u32| {
        let fitting = u16::try_from(pixels).ok().filter(|edge| *edge <= MAX_EDGE);
        fitting.ok_or(format!("an edge is over {MAX_EDGE} pixels"))
    };
    let (width, height) = (edge(reader.info().width)?, edge(reader.info().height)?);
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let decoded = reader.next_frame(&mut pixels)?;
    let mut frame = match (decoded.color_type, decoded.bit_depth) {
        (png::ColorType::Rgba, png::BitDepth::Eight) => {
            gif::Frame::from_rgba_speed(width, height, &mut pixels, quality)
        }
        (png::ColorType::Rgb, png::BitDepth::Eight) => {
            gif::Frame::from_rgb_speed(width, height, &pixels, quality)
        }
        _ => return Err("it is not 8-bit RGB".into()),
    };
    frame.delay = still.delay_ms / 10;
    Ok(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn still(width: u32, pixel: &[u8], color: png::ColorType) -> Value {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, 1);
        encoder.set_color(color);
        let mut writer = encoder.write_header().unwrap();
        writer
            .write_image_data(&pixel.repeat(width as usize))
            .unwrap();
        writer.finish().unwrap();
        json!({"png": BASE64_STANDARD.encode(bytes), "delay_ms": 900})
    }

    fn red(width: u32) -> Value {
        still(width, &[255, 0, 0], png::ColorType::Rgb)
    }

    #[test]
    fn frames_keep_their_order_colour_and_delay() {
        let frames = [red(2), still(2, &[0, 0, 255, 255], png::ColorType::Rgba)];
        let encoded = encode(&json!({"frames": frames, "quality": 10}).to_string()).unwrap();
        let bytes = BASE64_STANDARD.decode(encoded["gif"].as_str().unwrap());
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(Cursor::new(bytes.unwrap())).unwrap();
        let decoded: Vec<_> = decoder
            .into_iter()
            .map(Result::unwrap)
            .map(|frame| (frame.buffer[..3].to_vec(), frame.delay))
            .collect();
        assert_eq!(decoded, [(vec![255, 0, 0], 90), (vec![0, 0, 255], 90)]);
    }

    #[test]
    fn a_bad_recording_is_refused_with_the_reason() {
        let broken = json!({"png": "AAAA", "delay_ms": 0});
        let grey = still(1, &[0], png::ColorType::Grayscale);
        for (frames, quality, reason) in [
            (json!(7), 10, "malformed"),
            (json!([]), 10, "no frames"),
            (json!([red(1)]), 0, "quality"),
            (json!([red(1), red(2)]), 10, "differ in size"),
            (json!([red(1), broken]), 10, "frame 2"),
            (json!([red(2049)]), 10, "over 2048"),
            (json!([grey]), 10, "RGB"),
            (json!(vec![red(1); 201]), 10, "at most 200"),
        ] {
            let params = json!({"frames": frames, "quality": quality}).to_string();
            let error = encode(&params).unwrap_err();
            assert!(error.contains(reason), "{error}");
        }
    }
}
