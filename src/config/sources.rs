//! Flags over variables over the file: which text a setting has, and where it came from.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ConfigError;
use super::file::{self, Entries};
use super::keys::{flag_name, variables};
use crate::files;

/// What a process was started with. It is kept, so that the host can read the file again.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// By key.
    pub(crate) flags: BTreeMap<String, OsString>,
    /// By variable name.
    pub(crate) variables: BTreeMap<OsString, OsString>,
}

impl Sources {
    /// This process's variables, and no flags.
    pub(crate) fn from_env() -> Self {
        Self {
            flags: BTreeMap::new(),
            variables: std::env::vars_os().collect(),
        }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&OsString> {
        let value = self.variables.get(&OsString::from(name))?;
        (!is_blank(value)).then_some(value)
    }
}

fn is_blank(value: &OsString) -> bool {
    value.to_string_lossy().trim().is_empty()
}

/// The strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Flag,
    Variable,
    File,
}

/// The sources with the file read in.
pub(super) struct Layers<'a> {
    pub(super) sources: &'a Sources,
    pub(super) path: Option<PathBuf>,
    pub(super) file: Entries,
}

impl<'a> Layers<'a> {
    /// Finds the file and reads it. One that the user named must exist, unless
    /// it is about to be written.
    pub(super) fn new(sources: &'a Sources, file: FileUse) -> Result<Self, ConfigError> {
        let mut layers = Self {
            sources,
            path: None,
            file: Entries::new(),
        };
        let named = layers.get("config")?.map(|value| value.path());
        let must_exist = named.is_some() && file == FileUse::Read;
        layers.path = named.or_else(|| Some(files::config_dir().ok()?.join("config.toml")));
        if let Some(path) = &layers.path
            && file != FileUse::Skip
        {
            layers.file = file::read(path, must_exist)?;
        }
        Ok(layers)
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<Found>, ConfigError> {
        let found = |layer, origin: String, text: &OsString| {
            let base = self.path.as_deref().and_then(Path::parent);
            let found = Found {
                layer,
                origin,
                text: text.to_string_lossy().trim().to_owned(),
                base: base.filter(|_| layer == Layer::File).map(Path::to_owned),
            };
            match text.to_str() {
                Some(_) => Ok(Some(found)),
                None => Err(found.fault("is not UTF-8 text")),
            }
        };
        let names = variables(key);
        if let Some(text) = self.sources.flags.get(key).filter(|text| !is_blank(text)) {
            let origin = format!("{} (from the flag --{})", names[0], flag_name(key));
            return found(Layer::Flag, origin, text);
        }
        for name in &names {
            if let Some(text) = self.sources.variable(name) {
                return found(
                    Layer::Variable,
                    format!("{name} (from the environment)"),
                    text,
                );
            }
        }
        match (self.file.get(key), &self.path) {
            (Some((text, line)), Some(path)) if !text.trim().is_empty() => {
                let origin = format!(
                    "{} (from `{key}` in {}, line {line})",
                    names[0],
                    path.display()
                );
                found(Layer::File, origin, &text.into())
            }
            _ => Ok(None),
        }
    }

    pub(super) fn text(&self, key: &str) -> Result<Option<String>, ConfigError> {
        Ok(self.get(key)?.map(|found| found.text))
    }

    pub(super) fn path(&self, key: &str) -> Result<Option<PathBuf>, ConfigError> {
        Ok(self.get(key)?.map(|found| found.path()))
    }

    /// A JSON array of strings, or else words apart by white space.
    pub(super) fn list(&self, key: &str) -> Result<Vec<String>, ConfigError> {
        match self.get(key)? {
            Some(found) if found.text.starts_with('[') => serde_json::from_str(&found.text)
                .map_err(|_| found.fault("is not a list; allowed: [\"one\", \"two\"], or one two")),
            Some(found) => Ok(found.text.split_whitespace().map(str::to_owned).collect()),
            None => Ok(Vec::new()),
        }
    }

    pub(super) fn keyword<T: Copy>(
        &self,
        key: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, ConfigError> {
        let Some(found) = self.get(key)? else {
            return Ok(None);
        };
        let chosen = choices
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(&found.text));
        chosen.map(|(_, value)| Some(*value)).ok_or_else(|| {
            let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
            found.fault(format!(
                "is {:?}; allowed: {}",
                found.text,
                words.join(", ")
            ))
        })
    }

    pub(super) fn switch(&self, key: &str) -> Result<Option<bool>, ConfigError> {
        self.keyword(
            key,
            &[("true", true), ("false", false), ("1", true), ("0", false)],
        )
    }

    pub(super) fn duration(
        &self,
        key: &str,
        range: RangeInclusive<Duration>,
    ) -> Result<Option<Duration>, ConfigError> {
        let Some(found) = self.get(key)? else {
            return Ok(None);
        };
        match humantime::parse_duration(&found.text.to_lowercase()) {
            Ok(time) if range.contains(&time) => Ok(Some(time)),
            _ => Err(found.fault(format!(
                "is {:?}; allowed: a time with its unit, such as 500ms or 10s, from {} to {}",
                found.text,
                humantime::format_duration(*range.start()),
                humantime::format_duration(*range.end()),
            ))),
        }
    }
}

/// What to do about the settings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileUse {
    Read,
    /// For commands that write it: a missing file is an empty one, even if the user named it.
    ReadIfThere,
    /// For a process that must go on although the file is broken.
    Skip,
}

/// A setting's trimmed text.
pub(super) struct Found {
    pub(super) layer: Layer,
    pub(super) text: String,
    origin: String,
    /// Paths in the file are relative to its folder, since the working folder is the agent's.
    base: Option<PathBuf>,
}

impl Found {
    pub(super) fn fault(&self, what: impl std::fmt::Display) -> ConfigError {
        ConfigError::new(format!("{} {what}", self.origin))
    }

    /// No shell sees the file or an agent's config, so `~` is expanded here.
    pub(super) fn path(&self) -> PathBuf {
        let path = Path::new(&self.text);
        match (path.strip_prefix("~"), dirs::home_dir(), &self.base) {
            (Ok(rest), Some(home), _) => home.join(rest),
            (_, _, Some(base)) => base.join(path),
            _ => path.to_owned(),
        }
    }

    /// Like [`Self::path`], but a bare name stays one, to be looked up on `PATH`.
    pub(super) fn program(&self) -> PathBuf {
        if self.text.contains(std::path::is_separator) {
            self.path()
        } else {
            PathBuf::from(&self.text)
        }
    }
}
