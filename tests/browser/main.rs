//! The companion extension in real Chromium, driven through the real binary.
//!
//! Most checks exist twice, headless and headed under Xvfb, as a background tab behaves differently in each.
//! They need Chromium, Xvfb and the packages of `npm ci`; `scripts/test` installs them.
#![cfg(target_os = "linux")]

/// Makes a headless and a headed test of each `async fn(Mode)`.
macro_rules! in_both_modes {
    ($($check:ident),+ $(,)?) => {
        mod headless {
            $(#[tokio::test] async fn $check() { super::$check(crate::rig::Mode::Headless).await })+
        }
        mod headed {
            $(#[tokio::test] async fn $check() { super::$check(crate::rig::Mode::Headed).await })+
        }
    };
}

mod app;
mod debugging;
mod files;
mod forms;
mod input;
mod navigation;
mod parallel;
mod person;
mod popup;
mod reading;
mod recipes;
mod rig;
mod safety;
mod scripts;
mod sessions;
mod sites;
mod targets;
mod text;
mod trouble;
