//! A small picture in memory: shapes with smooth edges, text, blur, and PNG.

use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

pub const WIDTH: usize = 880;
pub const HEIGHT: usize = 570;

/// `0xRRGGBB`.
pub type Colour = u32;
/// Left, top, right and bottom.
pub type Area = [f32; 4];

#[derive(Clone, Copy)]
pub struct Font {
    pub weight: FontWeight,
    pub height: RasterHeight,
    pub scale: f32,
}

#[derive(Clone)]
pub struct Canvas(Vec<[u8; 3]>);

impl Canvas {
    pub fn new(colour: Colour) -> Self {
        Self(vec![channels(colour); WIDTH * HEIGHT])
    }

    /// `cover` says how much of the colour a point gets: none at 0 or below, and all at 1 or above.
    pub fn paint(&mut self, [left, top, right, bottom]: Area, colour: Colour, cover: impl Fn(f32, f32) -> f32) {
        let ink = channels(colour);
        for y in top as usize..HEIGHT.min(bottom.ceil() as usize) {
            for x in left as usize..WIDTH.min(right.ceil() as usize) {
                let (pixel, cover) = (&mut self.0[y * WIDTH + x], cover(x as f32 + 0.5, y as f32 + 0.5));
                if cover >= 1.0 {
                    *pixel = ink;
                } else if cover > 0.0 {
                    // Fewer shades make a far smaller file.
                    let cover = (cover * 4.0).round() / 4.0;
                    *pixel = [0, 1, 2].map(|i| (pixel[i] as f32 * (1.0 - cover) + ink[i] as f32 * cover) as u8);
                }
            }
        }
    }

    pub fn fill(&mut self, area: Area, radius: f32, colour: Colour) {
        self.paint(area, colour, rounded(area, radius));
    }

    pub fn text(&mut self, (mut left, top): (f32, f32), text: &str, font: Font, colour: Colour) {
        for glyph in text.chars().filter_map(|c| get_raster(c, font.weight, font.height)) {
            let (width, height) = (glyph.width() as f32 * font.scale, glyph.height() as f32 * font.scale);
            let dot = |x: f32, y: f32| glyph.pixel(x as usize, y as usize).map_or(0.0, |dot| dot as f32 / 255.0);
            self.paint([left, top, left + width, top + height], colour, |x, y| {
                let [x, y] = [x - left, y - top].map(|at| (at / font.scale - 0.5).max(0.0));
                let row = |y| dot(x, y) * (1.0 - x.fract()) + dot(x + 1.0, y) * x.fract();
                let cover = row(y) * (1.0 - y.fract()) + row(y + 1.0) * y.fract();
                // Enlarging softens the edges, and this sharpens them again.
                (cover - 0.5) * font.scale + 0.5
            });
            left += width;
        }
    }

    /// Averages each pixel with those up to `reach` away, across and then down, and rounds it to one of 32 shades.
    pub fn blur(&mut self, reach: usize) {
        for step in [3, 3 * WIDTH] {
            let bytes = self.0.as_flattened_mut();
            let mut sums = vec![0; bytes.len() + step];
            for at in 0..bytes.len() {
                sums[at + step] = sums[at] + bytes[at] as usize;
            }
            for at in reach * step..bytes.len() - reach * step {
                let mean = (sums[at + (reach + 1) * step] - sums[at - reach * step]) / (2 * reach + 1);
                bytes[at] = mean as u8 & !7 | 4;
            }
        }
    }

    pub fn png(&self) -> Vec<u8> {
        let mut rows = ZlibEncoder::new(Vec::new(), Compression::default());
        for row in self.0.chunks(WIDTH) {
            // Each row starts with its filter, which is none.
            rows.write_all(&[&[0], row.as_flattened()].concat()).expect("it writes to memory");
        }
        let rgb_in_8_bits = [8, 2, 0, 0, 0];
        let header = [&(WIDTH as u32).to_be_bytes()[..], &(HEIGHT as u32).to_be_bytes(), &rgb_in_8_bits].concat();
        let rows = rows.finish().expect("it writes to memory");
        [b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", &header), chunk(b"IDAT", &rows), chunk(b"IEND", &[])].concat()
    }
}

/// The cover of a box with round corners.
pub fn rounded([left, top, right, bottom]: Area, radius: f32) -> impl Fn(f32, f32) -> f32 + Copy {
    move |x, y| {
        let across = (left + radius - x).max(x - right + radius).max(0.0);
        let down = (top + radius - y).max(y - bottom + radius).max(0.0);
        radius + 0.5 - across.hypot(down)
    }
}

fn channels(colour: Colour) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let (body, mut crc) = ([kind, data].concat(), Crc::new());
    crc.update(&body);
    [&(data.len() as u32).to_be_bytes()[..], &body, &crc.sum().to_be_bytes()].concat()
}
