//! Keeps a table's values under their headers. A PDF draws nothing for an empty cell, so a credit
//! would read as a debit if the cells of its row were only joined.

use std::ops::Range;

/// Rows this many font sizes apart belong to different tables.
pub(super) const TABLE_GAP: f64 = 5.0;
const LEAST_COLUMNS: usize = 3;

pub(super) struct Cell {
    pub(super) text: String,
    pub(super) across: Range<f64>,
}

/// A line of a page, with its cells from left to right.
pub(super) struct Row {
    pub(super) cells: Vec<Cell>,
    pub(super) baseline: f64,
    /// How far below that its cells wrap.
    pub(super) depth: f64,
    pub(super) size: f64,
    pub(super) reads_leftwards: bool,
}

/// Each row's text, with a tab between cells, and one more for each empty cell.
pub(super) fn lines(rows: &[Row]) -> Vec<String> {
    let alone = |row: &Row| joined(row, 0..row.cells.len(), 0, row.reads_leftwards);
    let mut lines = Vec::from_iter(rows.iter().map(alone));
    let split = Vec::from_iter((0..rows.len()).filter(|&nth| rows[nth].cells.len() > 1));
    let is_next = |&upper: &usize, &lower: &usize| {
        let (upper, lower) = (&rows[upper], &rows[lower]);
        let drop = (lower.baseline - upper.baseline - upper.depth) / upper.size;
        (0.0..TABLE_GAP).contains(&drop)
    };
    for table in split.chunk_by(is_next) {
        let columns = columns_of(table.iter().map(|&nth| &rows[nth]));
        // A row of figures has no direction of its own.
        let leftwards = rows[table[0]].reads_leftwards;
        for &nth in table {
            if let Some(places) = places_in(&columns, &rows[nth]) {
                lines[nth] = joined(&rows[nth], places, columns.len(), leftwards);
            }
        }
    }
    lines
}

/// Where the cells of the fullest rows lie. The header is nearly always one of those.
fn columns_of<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> Vec<Range<f64>> {
    let count = rows.clone().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut columns = vec![f64::INFINITY..f64::NEG_INFINITY; count];
    for row in rows.filter(|row| row.cells.len() == count) {
        for (column, cell) in columns.iter_mut().zip(&row.cells) {
            *column = column.start.min(cell.across.start)..column.end.max(cell.across.end);
        }
    }
    let are_apart = columns.windows(2).all(|pair| pair[0].end < pair[1].start);
    if count >= LEAST_COLUMNS && are_apart {
        columns
    } else {
        Vec::new()
    }
}

/// The column of each cell, unless the row does not fit them.
fn places_in(columns: &[Range<f64>], row: &Row) -> Option<Vec<usize>> {
    // A figure may stand to the right of its header, but not under the next one.
    let place = |Cell { across, .. }: &Cell| {
        let nth = columns.iter().rposition(|column| column.start < across.end);
        let nth = nth.or(columns.first().map(|_| 0))?;
        let spans = nth > 0 && columns[nth - 1].end > across.start;
        (!spans).then_some(nth)
    };
    let places: Vec<_> = row.cells.iter().map(place).collect::<Option<_>>()?;
    places
        .is_sorted_by(|one, next| one < next)
        .then_some(places)
}

fn joined(
    row: &Row,
    places: impl IntoIterator<Item = usize>,
    columns: usize,
    leftwards: bool,
) -> String {
    let mut texts = vec![""; columns.max(row.cells.len())];
    for (cell, place) in row.cells.iter().zip(places) {
        texts[place] = &cell.text;
    }
    if leftwards {
        texts.reverse();
    }
    texts.join("\t").trim_end().to_owned()
}
