//! Whether paired machines can get in, as far as this machine's files decide that.

use super::report::{Hop, Report};
use crate::bridge::embedded::Folder;
use crate::config::Settings;
use crate::link::sealed::pairings_file::PairingsFile;
use crate::share::pairings_advice;

pub(super) fn check(report: &mut Report, settings: &Settings) {
    let Some(config) = &settings.config_path else {
        return;
    };
    let is_sealed = settings.share.as_ref().is_some_and(|share| {
        let is_embedded = || Folder::beside(config).serves(&share.url);
        !settings.share_terms.unsealed.unwrap_or_else(is_embedded)
    });
    match PairingsFile::beside(config).check() {
        Err(error) => report.fail(Hop::Sharing, &error, pairings_advice(&error)),
        Ok(Some(pairings)) if !pairings.machines.is_empty() => {
            report.ok(Hop::Sharing, format!("paired machines: {}", pairings.machines.len()));
        }
        Ok(_) if is_sealed => report.warn(
            Hop::Sharing,
            "only paired machines get in, and none is paired",
            "Run `tabrelay pair NAME`. An agent that cannot pair needs `tabrelay share URL --unsealed`.",
        ),
        Ok(_) => {}
    }
}
