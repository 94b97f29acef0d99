//! What a call asks of a browser that would be dropped in silence.
//!
//! Our own extension has all that the definitions name, since it serves only relays of its protocol.
//! The stock extension lacks some tools and arguments, and does not say when it drops one.

use std::collections::BTreeSet;

use serde_json::Value;

use super::definition::{self, Part};

const MOST_NAMED: usize = 20;

/// The parts of one or more calls that not every extension takes.
#[derive(Debug, Default)]
pub(crate) struct Demands {
    /// The tools and arguments that only our own extension has.
    only_ours: BTreeSet<String>,
    /// Arguments that no definition has.
    undefined: BTreeSet<String>,
}

impl Demands {
    /// Takes in a call whose arguments have been checked.
    pub(crate) fn add(&mut self, tool: &str, args: &Value) {
        let Some(definition) = definition::named(tool) else {
            return;
        };
        let qualified = |argument: &str| format!("{tool}.{argument:.64}");
        if !definition.runs_in(Part::Stock) {
            self.only_ours.insert(tool.to_owned());
        }
        self.only_ours
            .extend(definition.stock_lacks(args).map(qualified));
        let given = args.as_object().into_iter().flatten();
        let undefined = given.filter(|(name, value)| {
            !value.is_null() && definition.schema()["properties"].get(name).is_none()
        });
        self.undefined
            .extend(undefined.map(|(name, _)| qualified(name)));
    }

    /// Why the stock extension must not be sent the call, if it must not.
    pub(crate) fn refusal_for_stock(&self) -> Option<String> {
        let lacked = list(&self.only_ours)?;
        Some(format!(
            "Only tabrelay's own extension has {lacked}, and this browser is reached through Claude in Chrome. Do without that, or ask the person to run `tabrelay setup`."
        ))
    }

    /// Names the arguments that any extension will ignore, if there are any.
    pub(crate) fn ignored(&self) -> Option<String> {
        let ignored = list(&self.undefined)?;
        Some(format!("Ignored, as there is no such argument: {ignored}."))
    }
}

fn list(names: &BTreeSet<String>) -> Option<String> {
    let named = Vec::from_iter(names.iter().take(MOST_NAMED).map(String::as_str));
    (!named.is_empty()).then(|| named.join(", "))
}
