//! Each page of a PDF as text, with a note wherever a person sees more than the text holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent,
    TransformExt, interpret_page,
};

use super::glyphs::{Drawing, UNKNOWN};
use super::{fields, layout};

/// A scanner's stamp or a page number is shorter than this, and a page's own text is longer.
const STAMP_GLYPHS: usize = 100;

/// A page's text, and what a person sees there that the text lacks. The two stay apart, so that a
/// file cannot forge the note.
pub(super) type PageText = (String, Option<String>);

/// The text of each page, or why the file gives none.
pub(super) fn pages(file: Vec<u8>) -> Result<Vec<PageText>, &'static str> {
    let pdf = Pdf::new(file).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            "it needs a password. Once the person has typed that (ask_person), the page shows it"
        }
        LoadPdfError::Decryption(_) => "it is encrypted in a way that tabrelay cannot open",
        LoadPdfError::Invalid => "the file is damaged, or is no PDF",
    })?;
    let cache = InterpreterCache::new();
    Ok(pdf.pages().iter().map(|page| text(page, &cache)).collect())
}

fn text<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> PageText {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let to_screen = page.initial_transform(true).to_kurbo();
    let lacks_font = Arc::new(AtomicBool::new(false));
    let draw = |render_content| {
        let lacks_font = lacks_font.clone();
        let settings = InterpreterSettings {
            render_content,
            warning_sink: Arc::new(move |warning| {
                let is_font = matches!(warning, InterpreterWarning::UnsupportedFont);
                lacks_font.fetch_or(is_font, Ordering::Relaxed);
            }),
            ..InterpreterSettings::default()
        };
        let mut context = Context::new(to_screen, area, cache, page.xref(), settings);
        let mut drawing = Drawing::of(area);
        interpret_page(page, &mut context, &mut drawing);
        drawing
    };
    let content = draw(RenderContent::PAGE);
    let mut annotations = draw(RenderContent::ANNOTATIONS).glyphs;
    fields::add_values(page, to_screen, &mut annotations);

    let is_scan = content.pictured > area.area() / 2.0 && content.glyphs.len() < STAMP_GLYPHS;
    let text = layout::text(content.glyphs, annotations);
    let unknown = text.matches(UNKNOWN).count();
    let gap = if lacks_font.load(Ordering::Relaxed) {
        "Some text on this page is in a damaged font, and may be missing or wrong".to_owned()
    } else if unknown > 0 {
        format!("This page has text that cannot be decoded: each {UNKNOWN} ({unknown} in all)")
    } else if is_scan {
        "This page is a scan or a picture, and words in a picture cannot be extracted".to_owned()
    } else if text.is_empty() && (content.has_shapes || content.pictured > 0.0) {
        "This page has only pictures or shapes, and words in those cannot be extracted".to_owned()
    } else {
        return (text, None);
    };
    (text, Some(gap))
}
