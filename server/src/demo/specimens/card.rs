//! Draws an identity card of a made-up country.

use std::sync::LazyLock;

use noto_sans_mono_bitmap::FontWeight::{Bold, Regular};
use noto_sans_mono_bitmap::RasterHeight::{Size20, Size32};

use super::canvas::{Area, Canvas, Colour, Font, rounded};
use super::{Condition, Holder, Specimen};

const CARD: Area = [20.0, 20.0, 860.0, 550.0];
const PORTRAIT: Area = [52.0, 134.0, 272.0, 404.0];

const TEAL: Colour = 0x14505c;
const GOLD: Colour = 0xf2c662;
const INK: Colour = 0x16202a;
const WHITE: Colour = 0xffffff;

const LABEL: Font = Font { weight: Regular, height: Size20, scale: 1.0 };
const VALUE: Font = Font { weight: Bold, height: Size32, scale: 1.0 };
const LARGE: Font = Font { scale: 1.25, ..VALUE };

static BLANK: LazyLock<Canvas> = LazyLock::new(|| {
    let (mut canvas, card) = (Canvas::new(0x8b949e), rounded(CARD, 28.0));
    canvas.fill(CARD, 28.0, 0xe6f2ef);
    canvas
        .paint([20.0, 110.0, 860.0, 430.0], 0xc6e0da, |x, y| 1.2 - ((y + 14.0 * (x / 45.0).sin()) % 20.0 - 10.0).abs());
    canvas.paint([20.0, 20.0, 860.0, 110.0], TEAL, card);
    canvas.paint([20.0, 430.0, 860.0, 550.0], WHITE, card);
    for (radius, colour) in [(28.0, GOLD), (22.0, TEAL), (11.0, GOLD)] {
        canvas.fill([80.0 - radius, 65.0 - radius, 80.0 + radius, 65.0 + radius], radius, colour);
    }
    canvas.text((126.0, 33.0), "REPUBLIC OF EXAMPLIA", LARGE, WHITE);
    canvas.text((128.0, 74.0), "IDENTITY CARD", LABEL, 0xc6e0da);
    canvas.text((690.0, 45.0), "SPECIMEN", LARGE, GOLD);
    canvas.text((400.0, 332.0), "SPECIMEN", Font { scale: 3.0, ..VALUE }, 0xdf948d);
    canvas
});

pub fn draw(specimen: Specimen) -> Vec<u8> {
    let (mut canvas, holder) = (BLANK.clone(), specimen.holder());
    portrait(&mut canvas, holder);
    let fields = [
        ((304.0, 132.0), "Name", &*holder.name.to_uppercase()),
        ((304.0, 204.0), "Date of birth", holder.born),
        ((600.0, 204.0), "Card number", holder.number),
        ((304.0, 276.0), "Nationality", "EXAMPLIAN"),
        ((600.0, 276.0), "Valid until", "2039-12-31"),
    ];
    for ((left, top), label, value) in fields {
        canvas.text((left, top), label, LABEL, TEAL);
        canvas.text((left, top + 22.0), value, VALUE, INK);
    }
    let code = [format!("IDXXX{}<<{}", holder.number, holder.born.replace('-', "")), holder.name.replace(' ', "<")];
    for (top, line) in [448.0, 492.0].into_iter().zip(code) {
        canvas.text((55.0, top), &format!("{:<<44}", line.to_uppercase()), LARGE, INK);
    }
    match specimen.condition {
        Condition::Genuine => {}
        Condition::Forged => paste_name(&mut canvas, specimen.applicant()),
        Condition::Soft => canvas.blur(3),
        Condition::Blurry => canvas.blur(13),
    }
    canvas.png()
}

fn portrait(canvas: &mut Canvas, holder: &Holder) {
    let [skin, hair, coat] = holder.colours;
    canvas.fill(PORTRAIT, 10.0, 0xcddbe6);
    let shapes = [
        ([102.0, 168.0, 222.0, if holder.has_long_hair { 345.0 } else { 270.0 }], 50.0, hair),
        ([70.0, 330.0, 254.0, 480.0], 62.0, coat),
        ([143.0, 290.0, 181.0, 352.0], 19.0, skin),
        ([113.0, 198.0, 211.0, 316.0], 49.0, skin),
        ([112.0, 180.0, 198.0, 222.0], 21.0, hair),
        ([137.0, 248.0, 147.0, 258.0], 5.0, INK),
        ([177.0, 248.0, 187.0, 258.0], 5.0, INK),
        ([148.0, 286.0, 176.0, 291.0], 2.5, 0x8c3f3a),
    ];
    for (area, radius, colour) in shapes {
        canvas.paint(PORTRAIT, colour, rounded(area, radius));
    }
}

/// The forger has covered the printed name, and forgotten the code lines.
fn paste_name(canvas: &mut Canvas, name: &str) {
    canvas.fill([300.0, 155.0, 594.0, 196.0], 1.0, 0xa9b3ad);
    canvas.fill([297.0, 152.0, 591.0, 193.0], 1.0, 0xfbf6e2);
    canvas.text((309.0, 158.0), &name.to_uppercase(), Font { weight: Regular, ..VALUE }, 0x000000);
}
