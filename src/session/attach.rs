//! Gives a call the files that it uploads, if this session and its browser can have them.

use std::path::PathBuf;

use serde_json::Value;
use tokio::task::spawn_blocking;

use super::folder::NO_FILES;
use super::places::Places;
use super::plan::steps;
use super::upload::Upload;
use super::{Audience, SessionCall, ToolResult};
use crate::config::{Settings, Token};
use crate::router::BrowserRow;

impl SessionCall<'_> {
    pub(super) async fn attach_files(
        &self,
        tool: &str,
        mut args: Value,
    ) -> Result<Value, ToolResult> {
        if steps(tool, &mut args).all(|(tool, _)| tool != "file_upload") {
            return Ok(args);
        }
        if self.session.audience == Audience::Stranger {
            return Err(ToolResult::not_sent(NO_FILES));
        }
        let roots = self.session.agent.roots().await;
        let (tool, settings) = (tool.to_owned(), self.session.settings().clone());
        let attach = move || {
            let places = Places::find(roots, settings.output_dir.clone());
            let mut upload = Upload::new(&secret_files(&settings), places);
            let mut uploads = steps(&tool, &mut args).filter(|(tool, _)| *tool == "file_upload");
            uploads.try_for_each(|(_, args)| upload.attach(args))?;
            drop(uploads);
            Ok((args, upload.stock_refusal))
        };
        let attached = spawn_blocking(attach)
            .await
            .unwrap_or_else(|error| Err(error.to_string()));
        let (args, stock_refusal) = attached.map_err(ToolResult::not_sent)?;
        if let Some(refusal) = stock_refusal
            && self
                .bound_browser()
                .await?
                .as_ref()
                .and_then(BrowserRow::tools)
                .is_none()
        {
            return Err(ToolResult::not_sent(refusal));
        }
        Ok(args)
    }
}

/// The files in which the user keeps tabrelay's own tokens and keys.
fn secret_files(settings: &Settings) -> Vec<PathBuf> {
    let tokens = [&settings.bridge, &settings.share]
        .into_iter()
        .flatten()
        .filter_map(|endpoint| match &endpoint.token {
            Some(Token::File(path)) => Some(path),
            _ => None,
        });
    tokens
        .chain(&settings.http_token_file)
        .chain(&settings.config_path)
        .chain(&settings.pairing_file)
        .cloned()
        .chain(
            settings
                .config_path
                .iter()
                .map(|config| config.with_file_name("pairings.json")),
        )
        .collect()
}
