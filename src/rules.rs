//! The rules that make a call run once, in time and in its own browser, by name.
//!
//! A release build simply keeps every rule. The simulation and the drill switch them off one at a time,
//! to show that they catch the loss of each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    OtherEpochIsRefused,
    OtherConnectionIsRefused,
    ExpiredCopyIsRefused,
    BelowFloorIsDropped,
    FloorOnlyRises,
    OpenCallIsJoined,
    ResultIsKept,
    MarkOutlivesResult,
    RefusalIsKept,
    NothingStartsPastItsExpiry,
    CancelStopsAQueuedCall,
    CancelMarksAnUnseenCall,
    ClientIsKeptUntilItsLastExpiry,
    // These are for a host that follows another in its epoch.
    StartedCallsAreInherited,
    LostResultLeavesItsMark,
    InheritedCallKeepsItsTab,
    ClockCarriesOver,
    ConnectionNumbersNeverRepeat,
    JobNumbersNeverRepeat,
    RefusalBindsNoSuccessor,
    PassedCallIsRefused,
    StoppedHostEndsNoResumableCall,
    // These are the relay's.
    OnlyAnAnswerIsEvidence,
    SilentSocketIsWaitedFor,
    StoredBrowserIsKept,
    PinOutranksChoice,
    DeadlineIsTheCallers,
    FarewellIsSentAgain,
}

#[cfg(not(any(test, debug_assertions)))]
pub(crate) const fn keeps(_: Rule) -> bool {
    true
}

/// `scripts/drill --without RULE` sets the variable.
#[cfg(all(not(test), debug_assertions))]
pub(crate) fn keeps(rule: Rule) -> bool {
    static BROKEN: std::sync::LazyLock<Option<String>> =
        std::sync::LazyLock::new(|| std::env::var("TABRELAY_DRILL_WITHOUT").ok());
    BROKEN
        .as_ref()
        .is_none_or(|name| *name != format!("{rule:?}"))
}

#[cfg(test)]
thread_local! {
    /// The rule that is broken on this thread.
    pub(crate) static BROKEN: std::cell::Cell<Option<Rule>> = const { std::cell::Cell::new(None) };
}

#[cfg(test)]
pub(crate) fn keeps(rule: Rule) -> bool {
    BROKEN.get() != Some(rule)
}
