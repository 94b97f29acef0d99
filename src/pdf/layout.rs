//! Puts a page's glyphs in reading order.
//!
//! The order of drawing is the best evidence: a program draws a newspaper's columns one after the
//! other, and a table mostly row by row. So glyphs are gathered in that order into lines, and lines
//! into blocks. Their places overrule it twice. A block whose lines stand beside earlier ones is a
//! column of a table, or the values of a form, and joins those lines. And a block goes before any
//! line that lies below it. A table's row whose cells wrap is made one line first (`wrapped`).

use super::glyphs::Glyph;
use super::line::Line;
use super::words::{self, Phrase};
use super::{table, wrapped};

/// A phrase this many font sizes wide is as long as a line of running text.
const PROSE_WIDTH: f64 = 10.0;
/// How far apart the baselines of one line may be, in font sizes: with raised or lowered letters,
/// between the cells of a row, and between a label and its field.
const RAISED: f64 = 0.55;
const ALIGNED: f64 = 0.25;
const BESIDE: f64 = 0.7;
/// Baselines this many font sizes apart have an empty line between them.
const GROUP_GAP: f64 = 2.0;

fn is_long(line: &Line) -> bool {
    let mut widths = line.phrases.iter().map(Phrase::width);
    widths.any(|width| width > PROSE_WIDTH * line.span.size)
}

/// Lines that were drawn one below the other.
struct Block {
    lines: Vec<Line>,
    is_prose: bool,
}

impl Block {
    fn of(lines: Vec<Line>) -> Self {
        let is_prose = 2 * lines.iter().filter(|line| is_long(line)).count() > lines.len();
        Self { lines, is_prose }
    }

    fn split_off(&mut self, row: usize) -> Self {
        let (lines, is_prose) = (self.lines.split_off(row), self.is_prose);
        Self { lines, is_prose }
    }

    fn is_above(&self, other: &Line) -> bool {
        let is_higher = |last: &Line| last.span.baseline < other.span.baseline;
        self.lines.last().is_some_and(is_higher) && self.lines.iter().any(|own| own.overlaps(other))
    }
}

/// The text of a page's own glyphs, and of those that its annotations and fields lay over them.
pub(super) fn text(content: Vec<Glyph>, annotations: Vec<Glyph>) -> String {
    let mut page = Vec::new();
    for block in blocks(wrapped::join_rows(lines(content))) {
        place(&mut page, block, ALIGNED);
    }
    for line in lines(annotations) {
        let (lines, is_prose) = (vec![line], false);
        place(&mut page, Block { lines, is_prose }, BESIDE);
    }
    let rows = page.into_iter().enumerate().flat_map(|(nth, block)| {
        let rows = block.lines.into_iter().map(Line::into_row);
        rows.filter(|row| !row.cells.is_empty())
            .map(move |row| (nth, row))
    });
    let (blocks, rows): (Vec<_>, Vec<_>) = rows.unzip();
    let mut lines = table::lines(&rows);
    for nth in (1..lines.len()).filter(|&nth| blocks[nth] == blocks[nth - 1]) {
        let (before, after) = lines.split_at_mut(nth);
        words::mend_break(&mut before[nth - 1], &mut after[0]);
    }
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

/// Browsers draw vertical Chinese and Japanese as upright glyphs, each right below the last.
fn turn_vertical_text(glyphs: &mut [Glyph]) {
    let is_square = |glyph: &Glyph| glyph.angle == 0 && glyph.text.starts_with(|c| c >= '\u{2e80}');
    let stack = |upper: &Glyph, lower: &Glyph| {
        let step = (lower.baseline - upper.baseline) / upper.size;
        let shift = (lower.left - upper.left).abs() / upper.size;
        is_square(upper) && is_square(lower) && (0.7..1.15).contains(&step) && shift < 0.1
    };
    let columns = glyphs.chunk_by_mut(stack).filter(|column| column.len() > 2);
    for glyph in columns.flatten() {
        let (top, middle) = (glyph.baseline - glyph.size, glyph.middle().x);
        (glyph.left, glyph.right) = (top, top + glyph.size);
        (glyph.angle, glyph.baseline) = (90, -middle);
    }
}

fn lines(mut glyphs: Vec<Glyph>) -> Vec<Line> {
    turn_vertical_text(&mut glyphs);
    let mut lines: Vec<Line> = Vec::new();
    for glyph in glyphs {
        match lines.last_mut() {
            Some(line) if line.is_level_with(&glyph, RAISED) => {
                line.stretch_over(&glyph);
                Phrase::add(&mut line.phrases, glyph);
            }
            _ => lines.push(Line::of(glyph)),
        }
    }
    lines
}

fn blocks(lines: Vec<Line>) -> impl Iterator<Item = Block> {
    let mut blocks: Vec<Vec<Line>> = Vec::new();
    for line in lines {
        let goes_on = |block: &&mut Vec<Line>| {
            let is_lower = |last: &Line| last.span.baseline < line.span.baseline;
            block.last().is_some_and(is_lower) && block.iter().any(|other| other.overlaps(&line))
        };
        match blocks.last_mut().filter(goes_on) {
            Some(block) => block.push(line),
            None => blocks.push(vec![line]),
        }
    }
    blocks.into_iter().map(Block::of)
}

fn place(page: &mut Vec<Block>, mut block: Block, tolerance: f64) {
    let neighbour = |line: &Line| {
        let others = page.iter().enumerate();
        let others = others.filter(|(_, other)| !(other.is_prose && block.is_prose));
        let lines = others.flat_map(|(nth, other)| {
            let lines = other.lines.iter().enumerate();
            lines.map(move |(row, other)| ((nth, row), other))
        });
        let distance = |other: &Line| {
            (line.span.left - other.span.right).max(other.span.left - line.span.right)
        };
        lines
            .filter(|(_, other)| other.is_level_with(&line.span, tolerance))
            .min_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)))
            .map(|(at, _)| at)
    };
    let neighbours = Vec::from_iter(block.lines.iter().map(neighbour));
    let level = neighbours.iter().flatten();
    let level = Vec::from_iter(level.map(|&(nth, row)| &page[nth].lines[row]));
    // A column of running text may be the end of a block that began with a table.
    let running = level
        .iter()
        .filter(|it| it.phrases.len() == 1 && is_long(it));
    let is_beside_prose = block.is_prose && level.len() > 1 && 2 * running.count() > level.len();
    // Some lines of any two blocks are level by chance.
    if 3 * level.len() >= 2 * neighbours.len() && !is_beside_prose {
        for (line, neighbour) in std::mem::take(&mut block.lines).into_iter().zip(neighbours) {
            match neighbour.map(|(nth, row)| &mut page[nth].lines[row]) {
                Some(neighbour) => neighbour.take_in(line),
                None => block.lines.push(line),
            }
        }
    }
    // A form's labels may be drawn in any order, so each group of them finds its own place.
    while !block.lines.is_empty() {
        let parts = |pair: &[Line]| {
            pair[1].span.baseline - pair[0].span.baseline > GROUP_GAP * pair[0].span.size
        };
        let gap = block.lines.windows(2).position(parts);
        let end = gap.filter(|_| !block.is_prose).map(|last| last + 1);
        let rest = block.split_off(end.unwrap_or(block.lines.len()));
        insert(page, std::mem::replace(&mut block, rest));
    }
}

fn insert(page: &mut Vec<Block>, block: Block) {
    let below = page.iter().enumerate().find_map(|(nth, other)| {
        let row = other.lines.iter().position(|line| block.is_above(line))?;
        Some((nth, row))
    });
    match below {
        Some((nth, row)) => {
            let rest = page[nth].split_off(row);
            page.splice(nth + 1..nth + 1, [block, rest]);
        }
        None => page.push(block),
    }
}
