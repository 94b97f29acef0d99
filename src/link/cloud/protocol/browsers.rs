//! Turning the bridge's list of browsers, and their hosts' answers to probes, into routes.

use std::collections::BTreeMap;
use std::time::Instant;

use super::{Browser, CloudProtocol};
use crate::ids::DeviceId;
use crate::link::{Event, Gate, Liveness, Offer, RouteNo, Say, Trouble};
use crate::wire::{Answer, Json, Object, limits};

impl CloudProtocol {
    pub(super) fn take_probe_answer(&mut self, no: RouteNo, answer: Answer, now: Instant) {
        let mut browsers = self
            .room
            .iter_mut()
            .flat_map(|room| room.browsers.values_mut());
        let Some(browser) = browsers.find(|browser| browser.no == no) else {
            return;
        };
        let mut events = Vec::new();
        match (answer, &mut browser.host) {
            (Answer::Host(info), Some(host)) => {
                host.handle_pong(now);
                let known = browser.offer.host.as_ref();
                if known.is_some_and(|(old, _)| (&old.epoch, old.via) != (&info.epoch, info.via)) {
                    events.push(Event::Down(
                        no,
                        "the browser connected to the bridge anew".into(),
                    ));
                    self.last_no += 1;
                    (browser.no, browser.suspect) = (self.last_no, false);
                }
                browser.offer = Offer::of_host(*info, now);
                events.push(Event::Up(browser.no, browser.offer.clone().into()));
                events.extend(
                    host.round_trip()
                        .map(|time| Event::RoundTrip(browser.no, time)),
                );
            }
            // The bridge drops fields that it does not know, so nothing could be resumed through it.
            (Answer::Reply(_), _) if !browser.offered => {
                browser.host = None;
                events.push(Event::Up(no, browser.offer.clone().into()));
            }
            _ => return,
        }
        browser.offered = true;
        self.says.extend(events.into_iter().map(Say::ToRouter));
    }

    pub(super) fn take_list(&mut self, frame: &Object, now: Instant) {
        let Some(rows) = frame.get::<Vec<serde_json::Value>>("extensions") else {
            return;
        };
        let rows = rows
            .iter()
            .filter_map(|row| Some((DeviceId::from(row["deviceId"].as_str()?), row)));
        let rows: BTreeMap<DeviceId, &serde_json::Value> = rows.collect();
        let connected_at = |id: &DeviceId| rows.get(id).map(|row| Json::of(&row["connectedAt"]));
        self.drop_browsers(
            |id, browser| connected_at(id) != browser.connected_at,
            "the browser left the bridge",
        );
        let Some(room) = &mut self.room else {
            return;
        };
        (room.stale, room.listed) = (false, true);
        for (id, row) in &rows {
            if room.browsers.contains_key(id) {
                continue;
            }
            self.last_no += 1;
            let text = |name: &str| row[name].as_str().map(str::to_owned);
            let offer = Offer {
                browser: id.clone(),
                identified: true,
                name: text("name"),
                platform: text("osPlatform"),
                host: None,
                max_request: limits::REQUEST,
                gate: Gate::Fresh,
            };
            let host = row["tabrelay"].is_object().then(|| {
                let mut host = Liveness::new(self.beat, now);
                host.set_busy(self.demand.pending);
                host.doubt();
                host
            });
            if host.is_none() {
                self.says
                    .push_back(Say::ToRouter(Event::Up(self.last_no, offer.clone().into())));
                room.round_trip = None;
            }
            let (no, offered) = (self.last_no, host.is_none());
            let browser = Browser {
                no,
                connected_at: connected_at(id),
                offer,
                offered,
                host,
                suspect: false,
                awaits_life: false,
            };
            room.browsers.insert(id.clone(), browser);
        }
        self.handle_timeout(now);
    }

    pub(super) fn drop_browsers(&mut self, gone: impl Fn(&DeviceId, &Browser) -> bool, why: &str) {
        for room in &mut self.room.iter_mut() {
            let dropped = room
                .browsers
                .extract_if(.., |id, browser| gone(id, browser));
            self.says.extend(
                dropped.map(|(_, browser)| Say::ToRouter(Event::Down(browser.no, why.into()))),
            );
        }
    }

    /// Tells the router which routes are in doubt, and whether the link leads anywhere.
    pub(super) fn report_changes(&mut self) {
        let Some(room) = &mut self.room else {
            return;
        };
        let all_in_doubt = room.stale || room.bridge_suspect || room.draining;
        let silent = |browser: &Browser| browser.host.as_ref().is_some_and(Liveness::is_suspect);
        for browser in room.browsers.values_mut().filter(|browser| browser.offered) {
            let suspect = all_in_doubt || silent(browser);
            if std::mem::replace(&mut browser.suspect, suspect) != suspect {
                self.says
                    .push_back(Say::ToRouter(Event::Suspect(browser.no, suspect)));
            }
        }
        if !room.listed
            || room
                .browsers
                .values()
                .any(|browser| !browser.offered && !silent(browser))
        {
            return;
        }
        let state = if room.browsers.values().any(|browser| browser.offered) {
            None
        } else if room.browsers.is_empty() {
            Some(Trouble::new(
                format!(
                    "the bridge at {} accepted the connection but lists no browser",
                    self.origin
                ),
                "Open the browser, and check that it is shared to this room (`tabrelay share`).",
            ))
        } else {
            Some(Trouble::new(
                format!(
                    "the bridge at {} lists a browser, but its host does not answer",
                    self.origin
                ),
                "Check that the browser's machine is awake and online.",
            ))
        };
        if room.state.as_ref() != Some(&state) {
            room.state = Some(state.clone());
            self.report(Event::State(state));
        }
    }
}
