//! Makes one line of a table's row whose cells wrap.
//!
//! Programs draw such a row cell by cell, so its text goes down one cell and back up to the next.
//! A form that draws all its labels and then all its values does that too, and must be read across.
//! So lines are joined only in a table that has a row which no such form would have.

use std::ops::Range;

use super::glyphs::Glyph;
use super::line::Line;
use super::table::{Cell, TABLE_GAP};
use super::words::{self, is_space};

/// In font sizes: the most that two lines of a cell are apart, and how far from level two cells may be.
const LINE_GAP: f64 = 2.1;
const LEVEL: f64 = 0.25;
/// A line that fills its cell ends this near to the next cell, which is still more than a space.
const PADDING: f64 = 0.45;
/// How far a space is stretched in a narrow cell.
const WIDEST_SPACE: f64 = 3.0;
/// Anything longer is a column of running text.
const MOST_LINES: usize = 40;
/// This bounds the work on a page of scattered labels, such as a map.
const MOST_CELLS: usize = 64;

/// One line of a cell.
#[derive(Clone)]
struct Piece<'a> {
    runs: Vec<&'a [Glyph]>,
    baseline: f64,
    size: f64,
}

/// The lines of one cell, from the top. There is at least one.
#[derive(Clone)]
struct Stack<'a> {
    pieces: Vec<Piece<'a>>,
    across: Range<f64>,
}

/// The parts of a line that may each be of another cell, in the order of drawing.
fn runs(line: &Line) -> impl Iterator<Item = &[Glyph]> {
    let go_together = |one: &Glyph, next: &Glyph| {
        let is_level = (one.baseline - next.baseline).abs() < LEVEL * one.size;
        words::gap(one, next) < PADDING && is_level
    };
    let phrases = line.phrases.iter();
    phrases.flat_map(move |phrase| phrase.glyphs().chunk_by(go_together))
}

impl<'a> Stack<'a> {
    /// Nothing for a run of spaces.
    fn of(run: &'a [Glyph]) -> Option<Self> {
        let first = run.iter().find(|glyph| !is_space(glyph))?;
        let last = run.iter().rfind(|glyph| !is_space(glyph))?;
        let piece = Piece {
            runs: vec![run],
            baseline: first.baseline,
            size: first.size,
        };
        Some(Self {
            pieces: vec![piece],
            across: first.left..last.right,
        })
    }

    /// How far `next` begins below its last line, in font sizes.
    fn drop_to(&self, next: &Self) -> f64 {
        let size = self.pieces[self.pieces.len() - 1].size;
        (next.top() - self.bottom()) / size.max(next.pieces[0].size)
    }

    /// Raised and lowered letters are on their line too.
    fn is_on_last_line(&self, next: &Self) -> bool {
        self.drop_to(next).abs() < 2.0 * LEVEL
    }

    /// Whether both are one line, and the same one.
    fn shares_line_with(&self, next: &Self) -> bool {
        self.pieces.len() == 1 && next.pieces.len() == 1 && self.is_on_last_line(next)
    }

    /// Takes in one more line, or more of its last one. False if `next` is neither.
    fn go_on(&mut self, mut next: Self) -> bool {
        let is_same_line = self.is_on_last_line(&next);
        if !is_same_line && !(0.0..LINE_GAP).contains(&self.drop_to(&next)) {
            return false;
        }
        match self.pieces.last_mut().filter(|_| is_same_line) {
            Some(last) => last.runs.append(&mut next.pieces[0].runs),
            None => self.pieces.append(&mut next.pieces),
        }
        let (own, more) = (&self.across, next.across);
        self.across = own.start.min(more.start)..own.end.max(more.end);
        self.pieces.len() <= MOST_LINES
    }

    fn top(&self) -> f64 {
        self.pieces[0].baseline
    }

    fn bottom(&self) -> f64 {
        self.pieces[self.pieces.len() - 1].baseline
    }

    fn middle(&self) -> f64 {
        self.top().midpoint(self.bottom())
    }

    fn overlaps(&self, across: &Range<f64>) -> bool {
        self.across.start < across.end && across.start < self.across.end
    }

    fn to_cell(&self) -> Cell {
        let mut text = String::new();
        for piece in &self.pieces {
            let parts = words::cells(piece.runs.clone()).into_iter();
            words::unwrap_line(
                &mut text,
                Vec::from_iter(parts.map(|part| part.text)).join(" "),
            );
        }
        let across = self.across.clone();
        Cell { text, across }
    }
}

/// Some lines of a page, as cells side by side in the order of drawing.
#[derive(Clone, Default)]
struct Stacks<'a> {
    cells: Vec<Stack<'a>>,
    lines: usize,
    size: f64,
    /// Whether a cell began above the end of the one before it.
    goes_back_up: bool,
}

impl<'a> Stacks<'a> {
    /// The longest row that wraps at the start of `lines`, or else the first line alone.
    fn at_start_of(lines: &'a [Line]) -> Self {
        let (mut row, mut found) = (Self::default(), Self::default());
        for line in lines {
            let fits = line.span.angle == lines[0].span.angle && runs(line).all(|run| row.add(run));
            row.lines += 1;
            if row.lines == 1 || (fits && row.goes_back_up && row.is_aligned()) {
                found = row.clone();
            }
            if !fits {
                break;
            }
        }
        found
    }

    /// False if the run neither goes on with the last cell nor begins another.
    fn add(&mut self, run: &'a [Glyph]) -> bool {
        let Some(new) = Stack::of(run) else {
            return true;
        };
        let size = new.pieces[0].size;
        self.size = self.size.max(size);
        let is_near = |last: &Stack| {
            let gap = (new.across.start - last.across.end).max(last.across.start - new.across.end);
            gap < PADDING * size && last.is_on_last_line(&new)
        };
        let above = self.cells.iter().position(|it| it.overlaps(&new.across));
        let beside = self.cells.last().filter(|last| is_near(last));
        let Some(nth) = above.or(beside.map(|_| self.cells.len() - 1)) else {
            let end = self.cells.last().map(Stack::bottom);
            self.goes_back_up |= end.is_some_and(|end| new.top() < end - LEVEL * size);
            self.cells.push(new);
            return self.cells.len() <= MOST_CELLS;
        };
        // The words of a justified line look like cells, until the next line comes.
        let words = self.cells.split_off(nth + 1);
        let cell = &mut self.cells[nth];
        let mut edge = cell.across.end;
        let are_words = words.iter().all(|word| {
            let gap = word.across.start - std::mem::replace(&mut edge, word.across.end);
            cell.shares_line_with(word) && (0.0..WIDEST_SPACE * size).contains(&gap)
        });
        are_words && words.into_iter().chain([new]).all(|next| cell.go_on(next))
    }

    fn top(&self) -> f64 {
        self.cells.iter().map(Stack::top).fold(f64::MAX, f64::min)
    }

    fn bottom(&self) -> f64 {
        self.cells
            .iter()
            .map(Stack::bottom)
            .fold(f64::MIN, f64::max)
    }

    fn are_level(&self, one: f64, other: f64) -> bool {
        (one - other).abs() < LEVEL * self.size
    }

    /// Whether one cell fills the row, and the others stand at its top, in its middle or at its bottom.
    fn is_aligned(&self) -> bool {
        let (top, bottom) = (self.top(), self.bottom());
        let at_top = |cell: &Stack| self.are_level(cell.top(), top);
        let at_bottom = |cell: &Stack| self.are_level(cell.bottom(), bottom);
        let in_middle = |cell: &Stack| self.are_level(cell.middle(), top.midpoint(bottom));
        let mut cells = self.cells.iter();
        cells
            .clone()
            .any(|cell| cell.pieces.len() > 1 && at_top(cell) && at_bottom(cell))
            && cells.all(|cell| at_top(cell) || in_middle(cell) || at_bottom(cell))
    }

    /// Whether a line is level with no line of another cell that reaches above and below it.
    fn is_staggered(&self) -> bool {
        let is_between = |cell: &Stack, other: &Stack| {
            let mut lines = other.pieces.iter();
            (other.top()..other.bottom()).contains(&cell.top())
                && !lines.any(|line| self.are_level(line.baseline, cell.top()))
        };
        let mut cells = self.cells.iter();
        cells.any(|cell| self.cells.iter().any(|other| is_between(cell, other)))
    }

    fn has_short_cell(&self) -> bool {
        self.cells.iter().any(|cell| cell.pieces.len() == 1)
    }

    /// Whether `next` is the following row of the same table.
    fn is_above(&self, next: &Self) -> bool {
        let fit_into = |row: &Self, other: &Self| {
            let has_column = |cell: &&Stack| {
                let sharing = other.cells.iter().filter(|it| it.overlaps(&cell.across));
                sharing.count() == 1
            };
            row.cells.iter().filter(has_column).count() > 1
        };
        let drop = (next.top() - self.bottom()) / self.size;
        (0.0..TABLE_GAP).contains(&drop) && fit_into(self, next) && fit_into(next, self)
    }

    fn to_line(&self, first: &Line) -> Line {
        let edges = self.cells.iter().map(|cell| &cell.across);
        Line {
            phrases: Vec::new(),
            wrapped: self.cells.iter().map(Stack::to_cell).collect(),
            depth: self.bottom() - self.top(),
            span: Glyph {
                left: edges.clone().map(|it| it.start).fold(f64::MAX, f64::min),
                right: edges.map(|it| it.end).fold(f64::MIN, f64::max),
                baseline: self.top(),
                size: self.size,
                ..first.span.clone()
            },
        }
    }
}

/// `lines`, in which the lines of each row that wraps have become one.
pub(super) fn join_rows(mut lines: Vec<Line>) -> Vec<Line> {
    let (mut rows, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        let row = Stacks::at_start_of(&lines[start..]);
        let range = start..start + row.lines;
        start = range.end;
        rows.push((range, row));
    }
    let mut joined = Vec::new();
    for table in rows.chunk_by(|(_, upper), (_, lower)| upper.is_above(lower)) {
        let wrapping = table.iter().filter(|(_, row)| row.lines > 1);
        let is_no_form =
            |row: &Stacks| row.is_staggered() || (table.len() > 1 && row.has_short_cell());
        if wrapping.clone().any(|(_, row)| is_no_form(row)) {
            joined.extend(wrapping.map(|(at, row)| (at.clone(), row.to_line(&lines[at.start]))));
        }
    }
    for (at, line) in joined.into_iter().rev() {
        lines.splice(at, [line]);
    }
    lines
}
