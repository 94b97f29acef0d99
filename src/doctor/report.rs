//! What `doctor` found. It is made to be pasted in public: no check is given a token, a room or
//! anything from a page, and what may be private all the same is taken out of each line.

mod private;

use std::fmt;

use serde::Serialize;

use self::private::PrivateWords;

/// In the order in which a call passes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Hop {
    Fix,
    Settings,
    Agent,
    Policy,
    Manifest,
    StockHost,
    Launch,
    Socket,
    Extension,
    Proxy,
    Tls,
    Bridge,
    Token,
    Room,
    Seal,
    Pin,
    Versions,
    Sharing,
    LocalCall,
    CloudCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    /// Calls work, but something deserves attention.
    Warn,
    Fail,
    /// It does not apply, or an earlier hop is broken.
    Skip,
}

#[derive(Debug, Serialize)]
struct Check {
    hop: Hop,
    verdict: Verdict,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mend: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    /// Of this format.
    version: u32,
    tabrelay: &'static str,
    platform: String,
    ok: bool,
    checks: Vec<Check>,
}

impl Default for Report {
    fn default() -> Self {
        let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
        Self {
            version: 1,
            tabrelay: crate::wire::VERSION,
            platform,
            ok: true,
            checks: Vec::new(),
        }
    }
}

impl Report {
    pub(crate) fn is_ok(&self) -> bool {
        self.ok
    }

    pub(super) fn ok(&mut self, hop: Hop, detail: impl ToString) {
        self.add(hop, Verdict::Ok, detail.to_string(), None);
    }

    pub(super) fn skip(&mut self, hop: Hop, detail: impl ToString) {
        self.add(hop, Verdict::Skip, detail.to_string(), None);
    }

    pub(super) fn warn(&mut self, hop: Hop, cause: impl ToString, mend: impl ToString) {
        self.problem(false, hop, cause, mend);
    }

    pub(super) fn fail(&mut self, hop: Hop, cause: impl ToString, mend: impl ToString) {
        self.problem(true, hop, cause, mend);
    }

    /// A failure if `fatal`, and else a warning.
    pub(super) fn problem(
        &mut self,
        fatal: bool,
        hop: Hop,
        cause: impl ToString,
        mend: impl ToString,
    ) {
        self.ok &= !fatal;
        let verdict = if fatal { Verdict::Fail } else { Verdict::Warn };
        self.add(hop, verdict, cause.to_string(), Some(mend.to_string()));
    }

    /// Marks what depends on the settings as found with those of `agents`, if there are any.
    pub(super) fn about(mut self, agents: Option<String>) -> Self {
        for check in &mut self.checks {
            if let Some(agents) = &agents
                && !matches!(
                    check.hop,
                    Hop::Policy | Hop::Manifest | Hop::StockHost | Hop::Versions
                )
            {
                check.detail = format!("for {agents}: {}", check.detail);
            }
        }
        self
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.ok &= other.ok;
        other
            .checks
            .into_iter()
            .for_each(|check| self.insert(check));
    }

    fn add(&mut self, hop: Hop, verdict: Verdict, detail: String, mend: Option<String>) {
        let private = PrivateWords::of_this_user();
        let mend = mend
            .filter(|mend| !mend.is_empty())
            .map(|mend| private.remove_from(&mend));
        self.insert(Check {
            hop,
            verdict,
            detail: private.remove_from(&detail),
            mend,
        });
    }

    /// Both paths may find the same thing about one browser.
    fn insert(&mut self, check: Check) {
        if !self
            .checks
            .iter()
            .any(|old| (old.hop, &old.detail) == (check.hop, &check.detail))
        {
            let place = self.checks.partition_point(|old| old.hop <= check.hop);
            self.checks.insert(place, check);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "tabrelay {} on {}\n", self.tabrelay, self.platform)?;
        for Check {
            hop,
            verdict,
            detail,
            mend,
        } in &self.checks
        {
            let verdict = match verdict {
                Verdict::Ok => "ok",
                Verdict::Warn => "WARN",
                Verdict::Fail => "FAIL",
                Verdict::Skip => "-",
            };
            let hop = serde_json::to_value(hop).unwrap_or_default();
            let hop = hop.as_str().unwrap_or_default().replace('_', " ");
            writeln!(f, "{verdict:<5} {hop:<11} {detail}")?;
            if let Some(mend) = mend {
                writeln!(f, "{:<17} {mend}", "")?;
            }
        }
        match self
            .checks
            .iter()
            .filter(|check| check.verdict == Verdict::Fail)
            .count()
        {
            0 => writeln!(f, "\nNothing failed."),
            failed => writeln!(f, "\n{failed} failed. Start with the first."),
        }
    }
}
