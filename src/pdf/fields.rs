//! The values of a form's fields.
//!
//! A field usually has a drawing of its value, formatted as the person sees it, and that is read
//! like any text. But a tick is no letter, and many programs fill a field and leave the drawing to
//! the viewer. Those values come from the field itself.

use hayro_interpret::RectExt;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, Rect};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::Affine;

use super::glyphs::{Glyph, decode};

/// The annotation flags Hidden and NoView.
const UNSEEN: u32 = 1 << 1 | 1 << 5;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// How many ancestors a field inherits from. A damaged file can make them a circle.
const MAX_ANCESTORS: usize = 32;
/// The usual size of a field's text, in points.
const TEXT_SIZE: f64 = 12.0;

/// Completes the `glyphs` that the page's annotations drew.
pub(super) fn add_values(page: &Page<'_>, to_screen: Affine, glyphs: &mut Vec<Glyph>) {
    let drawings_are_stale = page
        .xref()
        .get::<Dict<'_>>(page.xref().root_id())
        .and_then(|catalog| catalog.get::<Dict<'_>>(b"AcroForm"))
        .and_then(|form| form.get::<bool>(b"NeedAppearances"))
        .unwrap_or(false);
    let annotations = page.raw().get::<Array<'_>>(b"Annots").unwrap_or_default();
    for field in annotations.filter_iter::<Dict<'_>>() {
        let is_seen = field.get::<u32>(b"F").unwrap_or(0) & UNSEEN == 0;
        let (true, Some(area), Some(Object::Name(kind))) =
            (is_seen, field.get::<Rect>(b"Rect"), inherited(&field, "FT"))
        else {
            continue;
        };
        let area = to_screen.transform_rect_bbox(area.to_kurbo());
        let is_inside = |glyph: &Glyph| area.contains(glyph.middle());
        let flags = match inherited(&field, "Ff") {
            Some(Object::Number(flags)) => flags.as_i64() as u32,
            _ => 0,
        };
        let text = match kind.as_str() {
            "Btn" if flags & PUSH_BUTTON == 0 => tick(&field).to_owned(),
            "Tx" if flags & PASSWORD != 0 => continue,
            "Tx" if !drawings_are_stale && glyphs.iter().any(is_inside) => continue,
            // A list's drawing has all its options, with the chosen ones only tinted.
            "Tx" | "Ch" => value(&field),
            _ => continue,
        };
        glyphs.retain(|glyph| !is_inside(glyph));
        let size = area.height().min(TEXT_SIZE);
        glyphs.push(Glyph {
            text,
            angle: 0,
            left: area.x0,
            right: area.x1,
            baseline: area.y0 + area.height().min(2.0 * size) / 2.0 + size / 3.0,
            size,
        });
    }
}

fn inherited<'a>(field: &Dict<'a>, key: &str) -> Option<Object<'a>> {
    std::iter::successors(Some(field.clone()), |field| field.get(b"Parent"))
        .take(MAX_ANCESTORS)
        .find_map(|field| field.get(key))
}

fn tick(field: &Dict<'_>) -> &'static str {
    let state = field.get::<Name<'_>>(b"AS").or_else(|| field.get(b"V"));
    if state.is_some_and(|state| state.as_str() != "Off") {
        " [x] "
    } else {
        " [ ] "
    }
}

/// A text field's text, or the labels of the chosen options.
fn value(field: &Dict<'_>) -> String {
    let options = match inherited(field, "Opt") {
        Some(Object::Array(options)) => options.filter_iter().map(texts).collect(),
        _ => Vec::new(),
    };
    let label = |value: String| {
        let option = options.iter().find(|option| option.first() == Some(&value));
        option
            .and_then(|option| option.last().cloned())
            .unwrap_or(value)
    };
    let values = inherited(field, "V").map(texts).unwrap_or_default();
    let labels = Vec::from_iter(values.into_iter().map(label));
    format!(" {} ", labels.join(", ").replace(['\r', '\n'], " "))
}

fn texts(object: Object<'_>) -> Vec<String> {
    let text = |object| match object {
        Object::String(text) => Some(decode(text.as_bytes())),
        Object::Stream(text) => Some(decode(&text.decoded().ok()?)),
        _ => None,
    };
    match object {
        Object::Array(items) => items.filter_iter().filter_map(text).collect(),
        one => Vec::from_iter(text(one)),
    }
}
