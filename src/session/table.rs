//! A table that `read_table` has read, and its CSV.
//!
//! The cells are a page's text, so none may become a formula when a spreadsheet opens the file.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use tokio::task::spawn_blocking;

use super::folder::OutputFolder;
use super::{Block, SessionCall, ToolResult};

/// A table as a reply holds it. It is one string there, as a reply may hold only so many values.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct SentTable {
    json: String,
    /// Whether it goes to a file. Otherwise it is the value of a script's step or of a verb.
    save: bool,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Table {
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// With a line of headers if it has any, and `line_end` between lines.
    pub(crate) fn to_csv(&self, line_end: &str) -> String {
        let has_headers = self.headers.iter().any(|header| !header.is_empty());
        let rows = has_headers.then_some(&self.headers).into_iter();
        let lines = rows.chain(&self.rows).map(|row| match &row[..] {
            // An empty line would be no row at all.
            [only] if only.is_empty() => "\"\"".to_owned(),
            _ => Vec::from_iter(row.iter().map(|cell| field(cell))).join(","),
        });
        Vec::from_iter(lines).join(line_end)
    }

    fn save(&self, folder: &OutputFolder) -> io::Result<PathBuf> {
        let csv = self.to_csv("\r\n");
        // Without this mark, Excel takes the file to be in the system's old code page.
        let mark = if csv.is_ascii() { "" } else { "\u{feff}" };
        let mut file = folder.create("table-", ".csv")?;
        file.write_all(format!("{mark}{csv}\r\n").as_bytes())?;
        Ok(file.keep()?.1)
    }
}

fn field(cell: &str) -> Cow<'_, str> {
    let guard = if is_formula(cell) { "'" } else { "" };
    // In many countries a spreadsheet parts fields at a semicolon.
    if cell.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", cell.replace('"', "\"\"")).into()
    } else if guard.is_empty() {
        cell.into()
    } else {
        format!("{guard}{cell}").into()
    }
}

/// Whether a spreadsheet would work the text out. An amount with a sign, such as `-$1,200.50`, is only a number.
fn is_formula(cell: &str) -> bool {
    let text = cell.trim_start_matches(|mark: char| mark.is_whitespace() || mark.is_control());
    let Some(rest) = text.strip_prefix(['-', '+']) else {
        return text.starts_with(['=', '@', '＝', '＠', '＋', '－']);
    };
    let amount = rest.trim_matches(|mark: char| "$€£¥₹%".contains(mark) || mark.is_whitespace());
    let (digits, exponent) = amount.split_once(['e', 'E']).unwrap_or((amount, "0"));
    let is_number = digits.contains(|mark: char| mark.is_ascii_digit())
        && digits
            .chars()
            .all(|mark| mark.is_ascii_digit() || ".,\u{a0}\u{202f}".contains(mark))
        && exponent.parse::<i16>().is_ok();
    !is_number && !rest.is_empty()
}

impl SessionCall<'_> {
    /// Saves each table of a result that is to be saved, and makes any other its value.
    pub(super) async fn take_tables(&self, mut result: ToolResult) -> ToolResult {
        if result.tables.is_empty() {
            return result;
        }
        let folder = self.session.output_folder();
        let take = move || {
            // From the last, so that taking a block out moves none that is still to come.
            for (place, sent) in std::mem::take(&mut result.tables).into_iter().rev() {
                match take(&sent, &folder) {
                    Ok(Value::String(words)) => result.content[place] = Block::Text(words),
                    Ok(table) => {
                        result.content.remove(place);
                        result.data = Some(Box::new(table));
                    }
                    Err(reason) => {
                        result.is_error = true;
                        let words = format!("The table was read, but not saved: {reason}");
                        result.content[place] = Block::Text(words);
                    }
                }
            }
            result
        };
        let taken = spawn_blocking(take).await;
        taken.unwrap_or_else(|_| ToolResult::stopped())
    }
}

/// Gives the table, or the words for where it was saved.
fn take(sent: &SentTable, folder: &OutputFolder) -> Result<Value, String> {
    let Table { headers, rows } = serde_json::from_str(&sent.json)
        .map_err(|_| "this tabrelay cannot read what the browser sent. Update it.")?;
    if !sent.save {
        return Ok(Value::from_iter([
            ("headers", Value::from(headers)),
            ("rows", rows.into()),
        ]));
    }
    let count = rows.len();
    let saved = Table { headers, rows }.save(folder);
    let path = saved.map_err(|error| folder.explain(&error))?;
    Ok(format!("Saved {count} rows as CSV to {}", path.display()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_becomes_a_formula_and_a_negative_number_stays_one() {
        for kept in [
            "-12", "-0.5%", "+3", "-$40", "-1e-3", "-", "a=b", "12-3", "",
        ] {
            assert_eq!(field(kept), kept);
        }
        for formula in [
            "=1+1", " =A1", "@SUM(A1)", "+cmd|x", "-2+3", "-A1", "-e1", "＝1", "+1 555",
        ] {
            assert_eq!(field(formula), format!("'{formula}"));
        }
        assert_eq!(field("-1,200.50"), "\"-1,200.50\"");
        assert_eq!(field("\t=T(\"a\")"), "\"'\t=T(\"\"a\"\")\"");
        assert_eq!(field("a;=1"), "\"a;=1\"");
    }

    #[test]
    fn an_empty_row_stays_a_row_and_absent_headers_take_no_line() {
        let table = Table {
            headers: vec![String::new()],
            rows: vec![vec![String::new()], vec!["a\nb".to_owned()]],
        };
        assert_eq!(table.to_csv("\r\n"), "\"\"\r\n\"a\nb\"");
    }
}
