//! Puts parts of a result in files on the agent's machine: images that were asked for, and whatever
//! the client would refuse or cut.
//!
//! Files get new random names and only this user can read them. They are the agent's to delete.

use std::io::{self, Write};
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::folder::OutputFolder;
use super::{Block, ToolResult};

/// Some clients drop the connection on a message over 10 MB; the rest is room for the envelope.
const MAX_RESULT_BYTES: usize = 9_990_000;
/// What the JSON around a block adds, at most.
const BLOCK_OVERHEAD: usize = 64;
/// How much of a text that went to a file is still shown.
const PREVIEW_BYTES: usize = 4000;

/// Writes the images that `wanted` picks by their number, and adds each one's path to the result.
pub(crate) fn save_images(
    result: &mut ToolResult,
    folder: &OutputFolder,
    wanted: impl Fn(usize) -> bool,
) {
    let images = result
        .content
        .iter()
        .filter(|block| block.as_text().is_none());
    let saved: Vec<_> = images
        .enumerate()
        .filter(|(nth, _)| wanted(*nth))
        .map(|(_, image)| save(image, folder))
        .collect();
    for saved in saved {
        result.is_error |= saved.is_err();
        result.note(match saved {
            Ok(path) => format!("Image saved to {}", path.display()),
            Err(reason) => format!("The call ran, but its image was not saved: {reason}"),
        });
    }
}

/// Writes the images among `blocks`, and gives their paths.
pub(crate) fn image_paths(blocks: &[Block], folder: &OutputFolder) -> Result<Vec<String>, String> {
    let images = blocks.iter().filter(|block| block.as_text().is_none());
    let paths = images.map(|image| Ok(save(image, folder)?.display().to_string()));
    paths.collect()
}

pub(super) fn is_gif(block: &Block) -> bool {
    matches!(block, Block::Image { mime_type, .. } if mime_type == "image/gif")
}

/// Replaces each GIF by the path of a file that holds it.
pub(super) fn move_gifs(result: &mut ToolResult, folder: &OutputFolder) {
    for gif in result.content.iter_mut().filter(|block| is_gif(block)) {
        let saved = save(gif, folder);
        result.is_error |= saved.is_err();
        *gif = Block::Text(match saved {
            Ok(path) => format!(
                "This client shows no GIFs, so it is saved to {}",
                path.display()
            ),
            Err(reason) => format!("The call ran, but its GIF was not saved: {reason}"),
        });
    }
}

/// The bytes of text in a result.
pub(super) fn text_size(result: &ToolResult) -> usize {
    result
        .content
        .iter()
        .filter_map(Block::as_text)
        .map(|text| text.len() + 1)
        .sum()
}

/// Shortens the longest texts until `room` bytes are left, and saves the whole text in a file. It is
/// for tools that do not cut their own results, such as the stock extension's.
pub(super) fn cut_text(result: &mut ToolResult, folder: &OutputFolder, room: usize) {
    let saved = save(&Block::Text(result.text()), folder);
    let mut texts = Vec::from_iter(result.content.iter_mut().filter_map(|block| match block {
        Block::Text(text) => Some(text),
        Block::Image { .. } => None,
    }));
    texts.sort_by_key(|text| text.len());
    let (count, mut left) = (texts.len(), room);
    for (nth, text) in texts.into_iter().enumerate() {
        let share = left / (count - nth);
        if text.len() > share {
            text.replace_range(text.floor_char_boundary(share).., "…");
        }
        left = left.saturating_sub(text.len());
    }
    result.note(match saved {
        Ok(path) => format!(
            "This was cut to fit the client. The whole text is saved to {}",
            path.display()
        ),
        Err(reason) => {
            format!("This was cut to fit the client, and the whole text was not saved: {reason}")
        }
    });
}

/// Whether the result is too large for a message.
pub(super) fn overflows(result: &ToolResult) -> bool {
    let exceeds = |size: fn(&Block) -> usize| {
        result.content.iter().map(size).sum::<usize>() > MAX_RESULT_BYTES
    };
    // JSON spends at most six bytes on one, so most results need no counting.
    exceeds(|block| payload(block).len() * 6 + BLOCK_OVERHEAD) && exceeds(json_size)
}

/// Moves blocks to files, the largest first, until the result fits in a message.
pub(super) fn fit(result: &mut ToolResult, folder: &OutputFolder) {
    let mut sizes: Vec<(usize, usize)> = result.content.iter().map(json_size).zip(0..).collect();
    let mut total: usize = sizes.iter().map(|(size, _)| size).sum();
    sizes.sort_unstable();
    while total > MAX_RESULT_BYTES {
        match sizes.pop().filter(|(size, _)| *size > PREVIEW_BYTES * 12) {
            Some((size, index)) => {
                let block =
                    std::mem::replace(&mut result.content[index], Block::Text(String::new()));
                result.content[index] = stand_in(&block, folder, &mut result.is_error);
                total = total - size + json_size(&result.content[index]);
            }
            // Very many small blocks go into one file.
            None => {
                let all = Block::Text(
                    result
                        .content
                        .iter()
                        .map(payload)
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
                result.content = vec![stand_in(&all, folder, &mut result.is_error)];
                return;
            }
        }
    }
}

/// Saves a block, and gives the text that takes its place.
fn stand_in(block: &Block, folder: &OutputFolder, is_error: &mut bool) -> Block {
    let (kind, preview) = match block {
        Block::Text(text) => (
            "text",
            format!("{}…\n\n", &text[..text.floor_char_boundary(PREVIEW_BYTES)]),
        ),
        Block::Image { .. } => ("image", String::new()),
    };
    let fate = match save(block, folder) {
        Ok(path) => format!("It is saved to {}", path.display()),
        Err(reason) => {
            *is_error = true;
            format!("The call ran, but the {kind} was not saved: {reason}")
        }
    };
    Block::Text(format!(
        "{preview}This {kind} would take the result over 10 MB, which some MCP clients refuse. {fate}"
    ))
}

fn payload(block: &Block) -> &str {
    match block {
        Block::Text(text) | Block::Image { data: text, .. } => text,
    }
}

fn json_size(block: &Block) -> usize {
    crate::wire::Json::of_large(payload(block)).size() + BLOCK_OVERHEAD
}

fn save(block: &Block, folder: &OutputFolder) -> Result<PathBuf, String> {
    let decoded;
    let (bytes, suffix) = match block {
        Block::Text(text) => (text.as_bytes(), ".txt"),
        Block::Image { data, mime_type } => {
            decoded = BASE64_STANDARD
                .decode(data)
                .map_err(|error| format!("the browser sent bad base64 ({error})."))?;
            let suffix = match mime_type.as_str() {
                "image/png" => ".png",
                "image/jpeg" => ".jpg",
                "image/gif" => ".gif",
                "image/webp" => ".webp",
                _ => ".bin",
            };
            (decoded.as_slice(), suffix)
        }
    };
    let write = || -> io::Result<PathBuf> {
        let mut file = folder.create("page-", suffix)?;
        file.write_all(bytes)?;
        Ok(file.keep()?.1)
    };
    write().map_err(|error| folder.explain(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(content: Vec<Block>) -> (ToolResult, Vec<u64>) {
        let folder = tempfile::tempdir().unwrap();
        let mut result = ToolResult::default();
        result.content = content;
        assert!(overflows(&result));
        fit(&mut result, &OutputFolder::new(Some(folder.path().into())));
        let files = folder
            .path()
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len());
        (result, files.collect())
    }

    #[test]
    fn size_is_counted_as_json_and_only_the_largest_block_moves() {
        let plain = Block::Text("a".repeat(3_000_000));
        let (result, files) = fitted(vec![plain.clone(), Block::Text("\u{1}".repeat(1_500_000))]);
        assert!(result.content[0] == plain);
        assert!(result.text().contains("It is saved to"));
        assert_eq!(files, [1_500_000]);
    }

    #[test]
    fn very_many_small_blocks_share_one_file() {
        let (result, files) = fitted(vec![Block::Text("é".repeat(500)); 11_000]);
        assert_eq!((result.content.len(), files), (1, vec![11_000 * 1001 - 1]));
    }
}
