//! Makes words of the glyphs of one line. A PDF need not hold spaces, and draws Arabic and Hebrew in
//! the order in which they stand, so both the spaces and the order of letters are worked out here.

use std::ops::Range;

use icu_normalizer::ComposingNormalizerBorrowed as Normalizer;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use super::glyphs::Glyph;
use super::table::Cell;

/// The least gaps, in font sizes, that part two words and two cells.
const WORD_GAP: f64 = 0.12;
const CELL_GAP: f64 = 1.15;
/// The widest gap between the letters of a spaced-out heading.
const MAX_TRACKING: f64 = 0.4;
/// Accents that TeX draws as glyphs of their own, and the same as combining marks.
const ACCENTS: [&str; 2] = [
    "`´ˆ˜¯˘˙¨˚˝ˇ¸",
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}",
];

/// Glyphs that were drawn one after the other from left to right, with no wide gap. It is never
/// empty. A line is sorted by phrases, so that texts which overlap are not shuffled together.
pub(super) struct Phrase(Vec<Glyph>);

impl Phrase {
    pub(super) fn of(glyph: Glyph) -> Self {
        Self(vec![glyph])
    }

    /// Adds a glyph to the last phrase, or begins another with it.
    pub(super) fn add(phrases: &mut Vec<Self>, glyph: Glyph) {
        if let Some(Self(glyphs)) = phrases.last_mut()
            && let Some(last) = glyphs.last_mut()
        {
            if let Some(accented) = accented(last, &glyph).or_else(|| accented(&glyph, last)) {
                *last = accented;
                return;
            }
            if glyph.left >= last.left && gap(last, &glyph) < CELL_GAP {
                return glyphs.push(glyph);
            }
        }
        phrases.push(Self::of(glyph));
    }

    pub(super) fn width(&self) -> f64 {
        self.0[self.0.len() - 1].right - self.0[0].left
    }

    pub(super) fn glyphs(&self) -> &[Glyph] {
        &self.0
    }
}

/// The gap that all the letters of a phrase have. Figures that stand apart are never taken for one number.
fn tracking(phrase: &[Glyph]) -> f64 {
    let is_word = |glyph: &Glyph| glyph.text.chars().all(char::is_alphabetic);
    if phrase.len() < 4 || !(phrase.iter().all(is_word) || phrase.iter().any(is_space)) {
        return 0.0;
    }
    let mut gaps = Vec::from_iter(phrase.windows(2).map(|pair| gap(&pair[0], &pair[1])));
    gaps.sort_by(f64::total_cmp);
    gaps[gaps.len() / 4].clamp(0.0, MAX_TRACKING)
}

pub(super) fn gap(before: &Glyph, after: &Glyph) -> f64 {
    (after.left - before.right) / before.size.max(after.size)
}

pub(super) fn is_space(glyph: &Glyph) -> bool {
    glyph.text.trim().is_empty()
}

/// `letter` with `accent`, if that is one and stands over it.
fn accented(letter: &Glyph, accent: &Glyph) -> Option<Glyph> {
    let sign: char = accent.text.parse().ok()?;
    let is_over = (letter.left..letter.right).contains(&accent.left.midpoint(accent.right));
    let mut marks = ACCENTS[0].chars().zip(ACCENTS[1].chars());
    let (_, mark) = marks.find(|(spacing, _)| is_over && *spacing == sign)?;
    let text = format!("{}{mark}", letter.text.replace('ı', "i"));
    Some(Glyph {
        text,
        ..letter.clone()
    })
}

/// The cells of a line, from left to right. Running text is one cell.
pub(super) fn cells(mut phrases: Vec<&[Glyph]>) -> Vec<Cell> {
    phrases.sort_by(|one, other| one[0].left.total_cmp(&other[0].left));
    let mut cells: Vec<(Vec<&str>, Range<f64>)> = Vec::new();
    let mut last: Option<&Glyph> = None;
    let mut spaces = 0;
    for phrase in &phrases {
        let tracking = tracking(phrase);
        for glyph in phrase.iter().filter(|glyph| !glyph.text.is_empty()) {
            // A typewriter's table parts its cells with several spaces. One is only stretched.
            let is_near = |across: &Range<f64>| {
                let last = last.unwrap_or(glyph);
                let from = if spaces == 1 { last.right } else { across.end };
                is_space(glyph) || glyph.left - from < CELL_GAP * last.size.max(glyph.size)
            };
            match cells.last_mut().filter(|(_, across)| is_near(across)) {
                Some((parts, across)) => {
                    parts.extend(
                        last.filter(|last| are_apart(last, glyph, tracking))
                            .map(|_| " "),
                    );
                    parts.push(&glyph.text);
                    if !is_space(glyph) {
                        across.end = across.end.max(glyph.right);
                    }
                }
                None if is_space(glyph) => {}
                None => cells.push((vec![&glyph.text], glyph.left..glyph.right)),
            }
            spaces = if is_space(glyph) { spaces + 1 } else { 0 };
            // A combining mark has no width, and stands anywhere over its letter.
            last = Some(glyph)
                .filter(|glyph| glyph.right > glyph.left)
                .or(last);
        }
    }
    let cell = |(parts, across)| {
        let text = plain_letters(&in_reading_order(parts).concat());
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        Cell { text, across }
    };
    cells.into_iter().map(cell).collect()
}

/// Whether most of these letters are Arabic or Hebrew. Nothing if none is.
pub(super) fn reads_leftwards(letters: impl Iterator<Item = char>) -> Option<bool> {
    let (mut leftwards, mut rightwards) = (0, 0);
    for class in letters.map(bidi_class) {
        leftwards += usize::from(matches!(class, BidiClass::R | BidiClass::AL));
        rightwards += usize::from(class == BidiClass::L);
    }
    (leftwards > 0).then_some(leftwards >= rightwards)
}

/// Moves the rest of a hyphenated word up to its start. A name, a code or an address keeps its hyphen.
pub(super) fn mend_break(line: &mut String, next: &mut String) {
    let last_word = line.rsplit(' ').next().unwrap_or_default();
    let start = last_word.strip_suffix(['-', '\u{ad}', '\u{2010}']);
    // In a table, the next line's first word belongs to another cell.
    let start = start.filter(|_| !next.contains('\t'));
    let rest = next.split(' ').next().unwrap_or_default();
    let is_word = |start: &str| !start.is_empty() && start.chars().all(char::is_alphabetic);
    let letters = rest.trim_end_matches(|sign: char| sign.is_ascii_punctuation());
    if start.is_some_and(is_word) && is_word(letters) && letters.chars().all(char::is_lowercase) {
        line.pop();
        line.push_str(rest);
        *next = next[rest.len()..].trim_start().to_owned();
    }
}

/// Adds the next line of a cell to its text. No space was lost after a hyphen, or within Chinese
/// or Japanese.
pub(super) fn unwrap_line(text: &mut String, mut next: String) {
    mend_break(text, &mut next);
    let is_unspaced = |letter| matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let is_hyphenated = text
        .strip_suffix('-')
        .is_some_and(|start| start.ends_with(char::is_alphanumeric));
    let runs_on = is_hyphenated || (text.ends_with(is_unspaced) && next.starts_with(is_unspaced));
    if !(runs_on || text.is_empty() || next.is_empty()) {
        text.push(' ');
    }
    text.push_str(&next);
}

fn are_apart(before: &Glyph, after: &Glyph, tracking: f64) -> bool {
    // Raised cents and a footnote's number are no part of the figure before them.
    let parts_figures = before.text.ends_with(char::is_numeric)
        && after.text.starts_with(char::is_numeric)
        && (before.baseline - after.baseline).abs() > WORD_GAP * before.size;
    let gap = gap(before, after);
    let overlaps = gap < -CELL_GAP;
    gap > WORD_GAP + tracking || overlaps || parts_figures
}

/// The rules that lay out text of both directions also undo that layout. Each part moves whole,
/// since a ligature's own letters are in reading order already.
fn in_reading_order(parts: Vec<&str>) -> Vec<&str> {
    let firsts = String::from_iter(parts.iter().filter_map(|part| part.chars().next()));
    let level = match reads_leftwards(firsts.chars()) {
        None => return parts,
        Some(true) => Level::rtl(),
        Some(false) => Level::ltr(),
    };
    let levels =
        ParagraphBidiInfo::new(&firsts, Some(level)).reordered_levels_per_char(0..firsts.len());
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    order.into_iter().map(|nth| parts[nth]).collect()
}

/// Ligatures, the joined shapes of Arabic and the radicals that fonts give for Chinese characters
/// become the letters that one would search for. The same treatment would make "2" of "²".
fn plain_letters(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                plain.extend(Normalizer::new_nfkc().normalize_iter([letter].into_iter()));
            }
            _ => plain.push(letter),
        }
    }
    Normalizer::new_nfc().normalize(&plain).into_owned()
}
