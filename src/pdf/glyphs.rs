//! What a page draws. hayro runs the page's operators and decodes its fonts; this keeps each glyph
//! with its text and its place.

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
};

/// Stands for a glyph whose font does not say which letter it is.
pub(super) const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
/// A font's size in the units of its glyphs.
const EM: f64 = 1000.0;
/// How far back a glyph's double is looked for. Some programs draw a line twice to make it bold.
const DOUBLE_WITHIN: usize = 200;

/// A glyph on a page that has been turned so that its text runs along x. y grows downwards.
#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub(super) text: String,
    /// The direction of the text on the screen, in degrees.
    pub(super) angle: i32,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    /// The font's size.
    pub(super) size: f64,
}

impl Glyph {
    /// Where it is on the screen.
    pub(super) fn middle(&self) -> Point {
        let x = self.left.midpoint(self.right);
        turn(self.angle) * Point::new(x, self.baseline - self.size / 3.0)
    }

    fn doubles(&self, other: &Self) -> bool {
        let apart = (self.left - other.left).abs() + (self.baseline - other.baseline).abs();
        apart < self.size / 10.0 && self.text == other.text && self.angle == other.angle
    }
}

fn turn(degrees: i32) -> Affine {
    Affine::rotate(f64::from(degrees).to_radians())
}

#[derive(Default)]
pub(super) struct Drawing {
    area: Rect,
    /// In the order in which they were drawn.
    pub(super) glyphs: Vec<Glyph>,
    /// The area that images cover.
    pub(super) pictured: f64,
    pub(super) has_shapes: bool,
    /// Each open span of marked content: its first glyph, and the text that its glyphs stand for.
    spans: Vec<(usize, Option<String>)>,
}

impl Drawing {
    /// Keeps what falls within `area`.
    pub(super) fn of(area: Rect) -> Self {
        Self {
            area,
            ..Self::default()
        }
    }
}

impl<'a> Device<'a> for Drawing {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        // hayro stretches each glyph of a stand-in font to its advance, which must not count twice.
        let scale = |drawn: &font::PositionedGlyph<'_>| drawn.transform().determinant();
        let differ = |pair: &[_]| (scale(&pair[0]) / scale(&pair[1]) - 1.0).abs() > 0.02;
        let is_stretched = run.glyphs().windows(2).any(differ);
        for drawn in run.glyphs() {
            let place = props.transform * drawn.transform();
            let [right_x, right_y, up_x, up_y, ..] = place.as_coeffs();
            let (right, up) = (Vec2::new(right_x, right_y), Vec2::new(up_x, up_y));
            let (forward, advance) = match &**drawn {
                _ if is_vertical => (-up, None),
                font::Glyph::Outline(glyph) => (right, glyph.advance_width()),
                font::Glyph::Type3(glyph) => (right, glyph.advance_width()),
            };
            let angle = (forward.angle().to_degrees().round() as i32).rem_euclid(360);
            let origin = turn(-angle) * (place * Point::ZERO);
            let unit = if is_stretched { up } else { forward }.length();
            let width = unit * advance.map_or(EM, f64::from);
            let glyph = Glyph {
                text: text_of(drawn),
                angle,
                left: origin.x,
                right: origin.x + width,
                baseline: origin.y,
                // A bitmap font may have any scale, which only the widths of its glyphs give away.
                size: (up.length() * EM).max(width / 2.0),
            };
            let mut recent = self.glyphs.iter().rev().take(DOUBLE_WITHIN);
            if self.area.contains(glyph.middle()) && !recent.any(|other| glyph.doubles(other)) {
                self.glyphs.push(glyph);
            }
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|span| span.get::<object::String<'_>>(b"ActualText"));
        let actual = actual.map(|text| decode(text.as_bytes()));
        self.spans.push((self.glyphs.len(), actual));
    }

    fn end_marked_content(&mut self) {
        let Some((first, Some(text))) = self.spans.pop() else {
            return;
        };
        let joined = self.glyphs.drain(first..).reduce(|all, next| Glyph {
            left: all.left.min(next.left),
            right: all.right.max(next.right),
            ..all
        });
        self.glyphs
            .extend(joined.map(|glyph| Glyph { text, ..glyph }));
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = f64::from(image.width()) * f64::from(image.height());
        self.pictured += props.transform.determinant().abs() * pixels;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.has_shapes = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}

fn text_of(glyph: &font::Glyph<'_>) -> String {
    let text = match glyph.as_unicode() {
        Some(BfString::Char(letter)) => letter.to_string(),
        Some(BfString::String(letters)) => letters,
        None => UNKNOWN.to_string(),
    };
    let readable = |letter: char| match letter {
        _ if letter.is_whitespace() => ' ',
        // The bullet of the Symbol font, which office programs leave at its private code.
        '\u{f0b7}' => '•',
        '\0'..='\x1f' | '\u{e000}'..='\u{f8ff}' => UNKNOWN,
        _ => letter,
    };
    text.chars().map(readable).collect()
}

/// A PDF's text string: Unicode after a byte order mark, and else PDFDocEncoding.
pub(super) fn decode(bytes: &[u8]) -> String {
    /// Where PDFDocEncoding differs from Latin-1, from 0x80 on.
    const OWN: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    let letter = |&byte: &u8| {
        let own = byte
            .checked_sub(0x80)
            .and_then(|nth| OWN.chars().nth(nth.into()));
        own.unwrap_or(byte.into())
    };
    bytes.iter().map(letter).collect()
}
