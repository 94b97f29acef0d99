//! The table of verbs. Each is a command of the shell and a function of scripts.

use serde_json::{Map, Value};

pub(super) type Args = Map<String, Value>;

pub(crate) struct Verb {
    /// The command's name.
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// What follows the command's name, in an example.
    pub(crate) example: &'static str,
    /// An example of the function.
    pub(crate) in_script: &'static str,
    /// What other tools call it, so that a wrong name can point here.
    also: &'static [&'static str],
    pub(crate) params: &'static [Param],
    pub(crate) flags: &'static [Flag],
    pub(crate) gives: Gives,
    /// Turns the parameters and flags into a tool's arguments, and names the tool.
    pub(super) to_call: fn(&mut Args) -> &'static str,
}

/// A value that is given by its position.
pub(crate) struct Param {
    /// Its key among the arguments.
    pub(crate) key: &'static str,
    /// Its name in the help.
    pub(crate) shown: &'static str,
    pub(crate) need: Need,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Required,
    Optional,
    /// One or more, to the end.
    Several,
    /// Targets with their values: an object in a script, and `TARGET=VALUE` words in the shell.
    Fields,
}

/// A value that is given by its name: a flag in the shell, and a key of a last object in a script.
pub(crate) struct Flag {
    pub(crate) name: &'static str,
    /// The name of its value in the help. A flag with none is a switch.
    pub(crate) value: Option<&'static str>,
    pub(crate) help: &'static str,
}

/// What kind of value a step has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gives {
    /// The result's first text. Any others are notes.
    Text,
    /// All its texts, for a tool that has no verb.
    AllText,
    Matches,
    /// What the page's code came to.
    Value,
    Table,
    Tabs,
    /// The path of a saved file.
    File,
    Image,
}

const fn param(key: &'static str, shown: &'static str, need: Need) -> Param {
    Param { key, shown, need }
}

const fn switch(name: &'static str, help: &'static str) -> Flag {
    let value = None;
    Flag { name, value, help }
}

const fn flag(name: &'static str, value: &'static str, help: &'static str) -> Flag {
    let value = Some(value);
    Flag { name, value, help }
}

/// Every verb that works on a tab has this flag too.
pub(crate) const TAB: Flag = flag("tab", "ID", "Use this tab, and not the one used last");

const TARGET: Param = param("ref", "TARGET", Need::Required);
const ANY_TARGET: Param = param("ref", "TARGET", Need::Optional);
#[rustfmt::skip]
const DIALOG: Flag = flag("dialog", "accept|dismiss", "The answer to a dialog that this raises");
const FORCE: Flag = switch("force", "Do it even if that discards unsaved changes");

#[rustfmt::skip]
pub(crate) static VERBS: &[Verb] = &[
    Verb {
        name: "open", about: "Load a page, or go back, forward or reload",
        example: "localhost:3000/join", in_script: "open('example.com')",
        also: &["goto", "navigate", "go", "visit", "back", "forward", "reload"],
        params: &[param("url", "URL", Need::Required)],
        flags: &[switch("new", "Load it in a new tab"), FORCE],
        gives: Gives::Text, to_call: |_| "navigate",
    },
    Verb {
        name: "read", about: "Print the page's outline, with refs",
        example: "--interactive", in_script: "read()",
        also: &["snapshot", "outline", "read_page"],
        params: &[param("ref_id", "TARGET", Need::Optional)],
        flags: &[switch("interactive", "Only links, buttons and fields")],
        gives: Gives::Text,
        to_call: |args| {
            set_if(args, "interactive", "filter", "interactive");
            "read_page"
        },
    },
    Verb {
        name: "text", about: "Print the text of the page or PDF",
        example: "--markdown", in_script: "text()",
        also: &["get", "content", "get_page_text"],
        params: &[], flags: &[switch("markdown", "Keep links, lists and tables")],
        gives: Gives::Text,
        to_call: |args| {
            set_if(args, "markdown", "format", "markdown");
            "get_page_text"
        },
    },
    Verb {
        name: "find", about: "List the elements that match; exits 1 if none does",
        example: "'search field'", in_script: "find('words')",
        also: &["search", "locate", "locator", "query"],
        params: &[param("query", "WORDS", Need::Several)], flags: &[],
        gives: Gives::Matches,
        to_call: |args| {
            join(args, "query");
            "find"
        },
    },
    Verb {
        name: "click", about: "Click a control, and say what changed",
        example: "'Ship in \"Order 1\"'", in_script: "click('Ship in \"Order 1\"')",
        also: &["tap", "dblclick", "left_click"],
        params: &[TARGET],
        flags: &[
            switch("right", "With the right button"),
            switch("double", "Twice"),
            flag("modifiers", "KEYS", "Keys to hold, such as alt+shift"),
            DIALOG,
        ],
        gives: Gives::Text,
        to_call: |args| {
            set_if(args, "right", "action", "right_click");
            set_if(args, "double", "action", "double_click");
            computer(args, "left_click")
        },
    },
    Verb {
        name: "hover", about: "Move the pointer onto an element",
        example: "Account", in_script: "hover('Account')",
        also: &[], params: &[TARGET], flags: &[],
        gives: Gives::Text, to_call: |args| computer(args, "hover"),
    },
    Verb {
        name: "fill", about: "Set fields of any kind, and press --submit if all hold",
        example: "Email=ada@example.com Country=Chad 'I agree=true' --submit 'Sign up'",
        in_script: "fill({Name: 'Ada', 'I agree': true}, 'Save')",
        also: &["select", "check", "uncheck", "set", "form_input", "fill_form"],
        params: &[param("fields", "TARGET=VALUE", Need::Fields), param("submit", "TARGET", Need::Optional)],
        flags: &[flag("submit", "TARGET", "Press this if every field holds its value"), DIALOG],
        gives: Gives::Text, to_call: |_| "fill_form",
    },
    Verb {
        name: "type", about: "Type into a field, or where the focus is",
        example: "Search 'blue kettle'", in_script: "type('Search', 'text')",
        also: &["write"],
        params: &[ANY_TARGET, param("text", "TEXT", Need::Required)], flags: &[DIALOG],
        gives: Gives::Text, to_call: |args| computer(args, "type"),
    },
    Verb {
        name: "key", about: "Press keys, such as Enter or ctrl+a",
        example: "shift+Tab Enter", in_script: "key('Enter')",
        also: &["press", "keys", "keyboard"],
        params: &[param("text", "KEY", Need::Several)],
        flags: &[flag("in", "TARGET", "Give this the focus first"), DIALOG],
        gives: Gives::Text,
        to_call: |args| {
            join(args, "text");
            rename(args, "in", "ref");
            computer(args, "key")
        },
    },
    Verb {
        name: "scroll", about: "Scroll up, down, left or right, or to an element",
        example: "down 5", in_script: "scroll('down')",
        also: &["scrollintoview", "scroll_to"],
        params: &[param("where", "WAY|TARGET", Need::Required), param("scroll_amount", "NOTCHES", Need::Optional)],
        flags: &[flag("in", "TARGET", "Turn the wheel over this")],
        gives: Gives::Text,
        to_call: |args| {
            if !["up", "down", "left", "right"].iter().any(|way| args["where"] == *way) {
                rename(args, "where", "ref");
                return computer(args, "scroll_to");
            }
            rename(args, "where", "scroll_direction");
            rename(args, "in", "ref");
            computer(args, "scroll")
        },
    },
    Verb {
        name: "upload", about: "Give files to a file field, or to what opens one",
        example: "Attach report.pdf", in_script: "upload('Attach', path)",
        also: &["attach", "file_upload"],
        params: &[TARGET, param("paths", "FILE", Need::Several)], flags: &[],
        gives: Gives::Text,
        to_call: |args| {
            for path in args["paths"].as_array_mut().into_iter().flatten() {
                if let Some(Ok(whole)) = path.as_str().map(std::path::absolute) {
                    *path = whole.to_string_lossy().into();
                }
            }
            "file_upload"
        },
    },
    Verb {
        name: "download", about: "Fetch the latest download, and print its path",
        example: "", in_script: "download()",
        also: &["save", "save_download"],
        params: &[param("id", "ID", Need::Optional)], flags: &[],
        gives: Gives::File, to_call: |_| "save_download",
    },
    Verb {
        name: "wait", about: "Wait for text to appear, or for up to 10 seconds",
        example: "'Order placed' --timeout 30", in_script: "wait('text')",
        also: &["sleep", "expect", "wait_for", "waitFor", "setTimeout"],
        params: &[param("text", "TEXT|SECONDS", Need::Optional)],
        flags: &[
            flag("gone", "TEXT", "Wait for this text to go"),
            flag("address", "TEXT", "Wait for the address to contain this"),
            flag("for", "TARGET", "Wait for this to be shown and enabled"),
            flag("timeout", "SECONDS", "How long to wait [default: 10]"),
        ],
        gives: Gives::Text,
        to_call: |args| {
            if args.get("text").is_some_and(Value::is_number) {
                rename(args, "text", "duration");
                return computer(args, "wait");
            }
            rename(args, "gone", "text_gone");
            // `--url` is taken by the setting that names the bridge.
            rename(args, "address", "url");
            rename(args, "for", "ref");
            "wait_for"
        },
    },
    Verb {
        name: "dialog", about: "Answer the dialog that the page has open",
        example: "accept", in_script: "dialog('accept')",
        also: &["accept", "dismiss", "confirm"],
        params: &[param("dialog", "accept|dismiss", Need::Required), param("dialog_text", "TEXT", Need::Optional)],
        flags: &[],
        gives: Gives::Text, to_call: |args| computer(args, "dialog"),
    },
    Verb {
        name: "eval", about: "Run JavaScript in the page, and print its value",
        example: "document.title", in_script: "js('document.title')",
        also: &["js", "evaluate", "exec", "javascript", "javascript_tool", "document", "window", "location", "fetch"],
        params: &[param("text", "CODE", Need::Required)],
        flags: &[flag("ref", "TARGET", "This is `element` in the code"), DIALOG],
        gives: Gives::Value, to_call: |_| "javascript_tool",
    },
    Verb {
        name: "table", about: "Print every row of a table or grid as CSV",
        example: "--next Next > orders.csv", in_script: "table({next: 'Next'})",
        also: &["csv", "rows", "read_table"],
        params: &[ANY_TARGET],
        flags: &[flag("next", "TARGET", "Press this for more rows, until it is gone or disabled")],
        gives: Gives::Table, to_call: |_| "read_table",
    },
    Verb {
        name: "screenshot", about: "Save a picture, and print its path",
        example: "--full", in_script: "screenshot()",
        also: &["shot", "capture"],
        params: &[ANY_TARGET], flags: &[switch("full", "The whole page")],
        gives: Gives::Image,
        to_call: |args| {
            rename(args, "full", "full_page");
            computer(args, "screenshot")
        },
    },
    Verb {
        name: "tabs", about: "List this session's tabs",
        example: "", in_script: "tabs()",
        also: &["tab", "pages", "tabs_context_mcp"],
        params: &[], flags: &[],
        gives: Gives::Tabs, to_call: |_| "tabs_context_mcp",
    },
    Verb {
        name: "close", about: "Close a tab",
        example: "", in_script: "close()",
        also: &["quit", "tabs_close_mcp"],
        params: &[param("tabId", "ID", Need::Optional)], flags: &[FORCE],
        gives: Gives::Text, to_call: |_| "tabs_close_mcp",
    },
];

impl Verb {
    /// The function's name. `eval` is taken in JavaScript.
    pub(crate) fn function(&self) -> &'static str {
        if self.name == "eval" { "js" } else { self.name }
    }

    /// The verb with this name, or the one that another tool calls so.
    pub(crate) fn meant_by(name: &str) -> Option<&'static Self> {
        let mut verbs = VERBS.iter();
        verbs.find(|verb| verb.name == name || verb.also.contains(&name))
    }
}

fn computer(args: &mut Args, action: &str) -> &'static str {
    args.entry("action").or_insert(action.into());
    "computer"
}

fn rename(args: &mut Args, from: &str, to: &str) {
    if let Some(value) = args.shift_remove(from) {
        args.insert(to.to_owned(), value);
    }
}

/// Replaces a switch that is on by an argument with this value.
fn set_if(args: &mut Args, switch: &str, key: &str, value: &str) {
    if args.shift_remove(switch) == Some(true.into()) {
        args.insert(key.to_owned(), value.into());
    }
}

/// Makes one text of a list of words.
fn join(args: &mut Args, key: &str) {
    let words = args[key].as_array().into_iter().flatten();
    let words = words.map(|word| {
        word.as_str()
            .map_or_else(|| word.to_string(), str::to_owned)
    });
    args[key] = Vec::from_iter(words).join(" ").into();
}
