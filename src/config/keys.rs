//! The table of settings. A key `call_timeout` is the flag `--call-timeout`, the variable
//! `BRIDGE_CALL_TIMEOUT` and the line `call_timeout = "…"` of `config.toml`.

/// One setting.
pub(crate) struct Key {
    pub(crate) name: &'static str,
    /// What its flag's value is called, if it has a flag. Secrets have none, since every user can
    /// read a process's arguments.
    pub(crate) value_name: Option<&'static str>,
    /// For `--help` and the reference.
    pub(crate) help: &'static str,
}

const fn flag(name: &'static str, value: &'static str, help: &'static str) -> Key {
    Key {
        name,
        value_name: Some(value),
        help,
    }
}

const fn no_flag(name: &'static str, help: &'static str) -> Key {
    Key {
        name,
        value_name: None,
        help,
    }
}

#[rustfmt::skip]
pub(crate) const KEYS: &[Key] = &[
    flag("transport", "PATHS", "The paths to use: local, cloud or auto [default: auto]"),
    flag("url", "URL", "The relay's bridge, room included"),
    no_flag("token", "The room's agent token"),
    flag("token_file", "FILE", "A file that holds the room's agent token"),
    flag("pairing_file", "FILE", "The keys that `tabrelay join` stored, which seal the link to the bridge"),
    flag("command", "COMMAND", "Reach the browser through this command, such as `ssh laptop tabrelay pipe`"),
    flag("claude_path", "FILE", "Reach Anthropic's bridge through this claude binary"),
    flag("share_url", "URL", "The bridge on which the host offers its browser, or off"),
    no_flag("share_token", "The room's browser token"),
    flag("share_token_file", "FILE", "A file that holds the room's browser token"),
    no_flag("share_unsealed", "Let in whoever has the room's agent token, and the bridge's operator, without pairing [default: only on the embedded bridge]"),
    no_flag("share_browser", "The id or name of the only browser that is shared [default: all]"),
    flag("socket_dir", "DIR", "The folder of the hosts' sockets, in place of the usual ones"),
    flag("browser", "ID|NAME", "Use this browser and no other"),
    flag("session", "NAME", "Keep the session's tabs across restarts under this name"),
    no_flag("read_only", "Let the agent open, read and scroll pages, but not click, type or run code [default: false]"),
    flag("call_timeout", "TIME", "How long a call may take [default: 55s]"),
    flag("wait", "TIME", "How long a call waits for a path [default: 10s]"),
    flag("heartbeat", "TIME", "The time from which all liveness times scale [default: 1s]"),
    flag("backoff_max", "TIME", "The longest delay between retries [default: 30s]"),
    flag("output_dir", "DIR", "Where downloads, saved images and very large results go [default: a private temporary folder]"),
    no_flag("http_token", "A bearer token for `mcp --http`"),
    flag("http_token_file", "FILE", "Named bearer tokens for --http, one `NAME TOKEN` a line"),
    flag("ca_file", "FILE", "Extra root certificates, in PEM"),
    no_flag("allow_plaintext", "Let a token cross ws:// to another machine [default: false]"),
    no_flag("https_proxy", "The proxy through which a bridge is reached"),
    no_flag("all_proxy", "The proxy to use where https_proxy names none"),
    no_flag("no_proxy", "The hosts that are reached with no proxy"),
    flag("chrome_path", "FILE", "The browser to launch [default: the first found]"),
    no_flag("chrome_args", "More arguments for a launched browser: a list, or words apart by spaces"),
    no_flag("extension_ids", "More ids under which the extension may start the host, such as a store's; run `tabrelay setup` after a change"),
    no_flag("sites", "What the extension does about a site that is not on its list: ask or allow [default: ask, and allow in launched profiles]"),
    no_flag("action_log", "Keep the record of what agents did, which `tabrelay log` shows [default: true, and false for the profile temp]"),
    flag("config", "FILE", "The settings file, in place of config.toml"),
    flag("log", "LEVEL", "What to log to stderr: off, error, warn, info, debug or trace [default: warn, and info for a bridge]"),
    flag("log_format", "FORMAT", "How logs are written: text or json [default: text]"),
];

pub(crate) fn flag_name(key: &str) -> String {
    key.replace('_', "-")
}

/// The variables that set `key`, the strongest first. Proxies go by their usual names.
pub(crate) fn variables(key: &str) -> Vec<String> {
    if key.ends_with("_proxy") {
        vec![key.to_owned(), key.to_uppercase()]
    } else {
        vec![format!("BRIDGE_{}", key.to_uppercase())]
    }
}
