//! Looks at a call as a list of steps, so that a batch and a single call are prepared alike.

use serde_json::Value;

use crate::tools::BATCH;

/// The tool and arguments of each step of a checked call.
pub(super) fn steps<'a>(
    tool: &'a str,
    args: &'a mut Value,
) -> impl Iterator<Item = (&'a str, &'a mut Value)> {
    let (single, batch) = match tool {
        BATCH => (None, args.get_mut("actions").and_then(Value::as_array_mut)),
        _ => (Some((tool, args)), None),
    };
    single
        .into_iter()
        .chain(batch.into_iter().flatten().filter_map(split))
}

fn split(step: &mut Value) -> Option<(&str, &mut Value)> {
    let (mut name, mut input) = (None, None);
    for (key, value) in step.as_object_mut()? {
        match key.as_str() {
            "name" => name = value.as_str(),
            "input" => input = Some(value),
            _ => {}
        }
    }
    name.zip(input)
}

/// Whether a step brings a file to this machine.
pub(super) fn fetches_file(tool: &str, args: &Value) -> bool {
    tool == "save_download"
        || (tool == "read_table" && args["save"] == true)
        || (tool == "computer" && args["action"] == "save_pdf")
}

/// Lists a form's fields as they were written, since JavaScript puts names that are numbers first.
pub(super) fn keep_order(tool: &str, args: &mut Value) {
    if let Some(fields) = args["fields"].as_object().filter(|_| tool == "fill_form") {
        args["order"] = fields.keys().cloned().collect();
    }
}

/// Which of a result's images go to disk.
pub(crate) struct Saves {
    /// For each step that is sure to give one image, whether it asked.
    pictures: Vec<bool>,
    /// Whether some other step asked, whose image, if any, cannot be told apart.
    by_another: bool,
}

impl Saves {
    /// Removes `save_to_disk`, which means nothing to a browser on another machine.
    pub(crate) fn take_from(tool: &str, args: &mut Value) -> Self {
        let mut saves = Self {
            pictures: Vec::new(),
            by_another: false,
        };
        for (_, args) in steps(tool, args).filter(|(tool, _)| *tool == "computer") {
            let asked = args
                .as_object_mut()
                .and_then(|args| args.shift_remove("save_to_disk"))
                == Some(true.into());
            match args["action"].as_str() {
                Some("screenshot" | "zoom") => saves.pictures.push(asked),
                _ => saves.by_another |= asked,
            }
        }
        saves
    }

    pub(super) fn is_asked(&self) -> bool {
        self.by_another || self.pictures.contains(&true)
    }

    /// A batch's images come as one list. If they cannot be matched to steps, all are saved.
    pub(super) fn wants(&self, nth: usize, images: usize) -> bool {
        if images == self.pictures.len() && !self.by_another {
            self.pictures[nth]
        } else {
            self.is_asked()
        }
    }
}
