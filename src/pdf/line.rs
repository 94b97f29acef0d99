//! What stands side by side on a page.

use super::glyphs::Glyph;
use super::table::{Cell, Row};
use super::words::{self, Phrase};

pub(super) struct Line {
    /// In the order in which they were drawn.
    pub(super) phrases: Vec<Phrase>,
    /// The cells of a table's row that wraps, and how far its last baseline is below its first.
    pub(super) wrapped: Vec<Cell>,
    pub(super) depth: f64,
    /// Its largest glyph, stretched over the whole line.
    pub(super) span: Glyph,
}

impl Line {
    pub(super) fn of(glyph: Glyph) -> Self {
        Self {
            span: glyph.clone(),
            phrases: vec![Phrase::of(glyph)],
            wrapped: Vec::new(),
            depth: 0.0,
        }
    }

    pub(super) fn is_level_with(&self, other: &Glyph, tolerance: f64) -> bool {
        let apart = (self.span.baseline - other.baseline).abs();
        self.span.angle == other.angle && apart < tolerance * self.span.size.max(other.size)
    }

    pub(super) fn stretch_over(&mut self, other: &Glyph) {
        if other.size > self.span.size {
            (self.span.baseline, self.span.size) = (other.baseline, other.size);
        }
        self.span.left = self.span.left.min(other.left);
        self.span.right = self.span.right.max(other.right);
    }

    pub(super) fn take_in(&mut self, other: Self) {
        self.stretch_over(&other.span);
        self.phrases.extend(other.phrases);
        self.wrapped.extend(other.wrapped);
        self.depth = self.depth.max(other.depth);
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let (one, other) = (&self.span, &other.span);
        one.angle == other.angle && one.left < other.right && other.left < one.right
    }

    pub(super) fn into_row(self) -> Row {
        let mut cells = words::cells(self.phrases.iter().map(Phrase::glyphs).collect());
        cells.extend(self.wrapped);
        cells.sort_by(|one, other| one.across.start.total_cmp(&other.across.start));
        let letters = cells.iter().flat_map(|cell| cell.text.chars());
        Row {
            reads_leftwards: words::reads_leftwards(letters).unwrap_or(false),
            cells,
            baseline: self.span.baseline,
            depth: self.depth,
            size: self.span.size,
        }
    }
}
