//! The tools for an agent that builds a page.

mod inspect;
mod measuring;
mod mocks;
mod page_tools;
mod remote;
mod tool_list;
mod workshop;

/// Asserts that `text` has these pieces, in this order.
#[track_caller]
fn assert_in_order(text: &str, pieces: &[&str]) {
    pieces.iter().fold(text, |rest, piece| {
        let (_, after) = rest
            .split_once(piece)
            .unwrap_or_else(|| panic!("`{piece}` is missing or out of order in:\n{text}"));
        after
    });
}
