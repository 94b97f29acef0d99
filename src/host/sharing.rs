//! The host's side of sharing: following the settings, and what comes from a bridge.

use std::time::{Duration, Instant};

use bytes::Bytes;

use super::broker::{Conn, Sharing};
use super::clients::Carrier;
use super::paired::Found;
use super::uplink::{Target, Uplink};
use super::watch::Look;
use super::{Host, MAX_BACKLOG};
use crate::link::bridge_client::News;
use crate::link::greeting::STREAM_REQUEST;
use crate::link::sealed::handshake::{PairedStream, Venue};
use crate::wire::{Answer, Dialect, Object};

/// A paired relay probes even when it is idle, so this much silence means that it has gone.
const SILENT_BEATS: u32 = 60;
/// That relay may have a longer heartbeat than this host.
const LEAST_SILENCE: Duration = Duration::from_secs(300);
const ONLY_PAIRED: &str = "this browser takes calls only from paired machines. Run `tabrelay pair NAME` on \
    the browser's machine, and `tabrelay join` on this one. Or, to trust the bridge's operator and all who \
    have the agent token, share with `tabrelay share URL --unsealed` or BRIDGE_SHARE_UNSEALED=true";

impl Host {
    pub(super) fn handle_look(&mut self, look: Look) {
        let is_stale = look.settings.is_none();
        if let Some(new) = look.settings {
            self.settings.share = new.share;
            self.settings.share_terms = new.share_terms;
            self.settings.network = new.network;
        }
        // Settings that could not be read again may be from before `share --off`. They must not go on
        // as sharing with no pairing.
        if is_stale
            && matches!(look.pairings, Found::Open | Found::Unpaired)
            && self.paired.was_paired()
        {
            self.settings.share = None;
        }
        self.take_up(look.pairings);
        self.retarget();
    }

    /// Ends the links and calls of each machine that is no longer paired.
    fn take_up(&mut self, found: Found) {
        for revoked in self.paired.handle_found(found) {
            for conn in self.paired.connections(|pin| *pin == revoked) {
                self.end_client(conn);
            }
            self.broker.handle_revoked(&revoked.tag(), self.clock.now());
        }
    }

    /// Makes the uplink anew if anything that it is made from has changed.
    pub(super) fn retarget(&mut self) {
        let browser = self.broker.browser_names();
        for conn in self
            .paired
            .connections(|pin| self.paired.machine(pin, &browser).is_none())
        {
            self.end_client(conn);
        }
        let is_shared = browser.is_within(self.settings.share_terms.browser.as_deref());
        let connect = self.broker.connect_frame().filter(|_| is_shared);
        let connect = connect.and_then(|plain| self.paired.connect_frame(plain));
        let target = Target::of(&self.settings, connect, self.paired.is_sealed());
        if target.as_ref() != self.uplink.as_ref().map(|uplink| &uplink.target) {
            if let Some(old) = &self.uplink
                && !target
                    .as_ref()
                    .is_some_and(|new| new.admits_as(&old.target))
            {
                self.broker.handle_bridge_access_ended();
            }
            let (beat, backoff_max) = (self.settings.heartbeat, self.settings.backoff_max);
            let new = target.map(|target| Uplink::new(target, beat, backoff_max));
            if let Some(conn) = std::mem::replace(&mut self.uplink, new).and_then(|old| old.conn) {
                self.broker.handle_closed(conn, self.clock.now());
            }
            self.paired.abandon_handshakes();
            for conn in self.paired.connections(|_| true) {
                self.end_client(conn);
            }
        }
        self.report_sharing();
    }

    fn report_sharing(&mut self) {
        let sharing = self.uplink.as_ref().map(|uplink| Sharing {
            more: self.paired.status(),
            ..uplink.sharing.clone()
        });
        self.broker.handle_sharing(sharing);
    }

    pub(super) fn handle_uplink(&mut self, news: News) {
        let (Some(uplink), now) = (&mut self.uplink, self.clock.now()) else {
            return;
        };
        uplink.sharing.trouble = match news {
            News::Frame(frame) if self.paired.is_sealed() => return self.hear_untrusted(&frame),
            News::Frame(frame) => {
                uplink.note(&frame, Instant::now());
                if let Some(conn) = uplink.conn {
                    self.broker.handle_frame(conn, &frame, now);
                }
                return;
            }
            News::Partial | News::Health | News::Doubt => return,
            // The broker never hears of an uplink that may only ask for streams.
            News::Connected if self.paired.is_sealed() => None,
            News::Connected => {
                self.last_conn += 1;
                let conn = *uplink.conn.insert(self.last_conn);
                self.broker.handle_opened(conn, Dialect::Bridge);
                None
            }
            News::Down(trouble) => {
                // This is how the removal of a room reaches its hosts.
                if trouble.needs_user {
                    self.broker.handle_bridge_access_ended();
                }
                if let Some(conn) = uplink.conn.take() {
                    self.broker.handle_closed(conn, now);
                }
                Some(trouble)
            }
        };
        uplink.sharing.up = uplink.sharing.trouble.is_none();
        self.report_sharing();
    }

    /// A frame from a bridge that may only ask for streams.
    fn hear_untrusted(&mut self, frame: &Object) {
        match (
            frame.kind().as_str(),
            frame.get("stream"),
            &self.settings.share,
        ) {
            (STREAM_REQUEST, Some(stream), Some(endpoint)) => {
                let venue = Venue::new(endpoint.clone(), &self.settings);
                self.paired
                    .answer(venue, stream, self.broker.browser_names());
            }
            ("tool_call", ..) => {
                let refusal = Answer::Refused(ONLY_PAIRED.into());
                self.send_up(refusal.to_frame(frame.raw("tool_use_id"), Dialect::Bridge));
            }
            _ => {}
        }
    }

    pub(super) fn send_up(&mut self, frame: Bytes) {
        let Some(Uplink { client, .. }) = &mut self.uplink else {
            return;
        };
        client.send(frame);
        if client.backlog() > MAX_BACKLOG {
            let down = client.abort("does not take replies as fast as they come");
            self.handle_uplink(down);
        }
    }

    pub(super) fn admit_paired(&mut self, caller: PairedStream) {
        if self.paired.is_behind(&caller.pairings) {
            self.take_up(Found::Paired(caller.pairings.into()));
        }
        let machine = self
            .paired
            .machine(&caller.pin, &self.broker.browser_names());
        let (Some(machine), Some(uplink)) = (machine, &mut self.uplink) else {
            return;
        };
        uplink.client.carried_result();
        self.last_conn += 1;
        let silence = (self.settings.heartbeat * SILENT_BEATS).max(LEAST_SILENCE);
        if self
            .clients
            .admit(self.last_conn, caller.stream, Carrier::Sealed { silence })
        {
            self.broker.handle_opened(self.last_conn, Dialect::Socket);
            self.broker.handle_remote(self.last_conn, machine);
            self.paired.handle_opened(self.last_conn, caller.pin);
            self.report_sharing();
        }
    }

    /// Nothing more is taken from this connection, even if it has been read already.
    pub(super) fn end_client(&mut self, conn: Conn) {
        self.clients.dismiss(conn);
        self.broker.handle_closed(conn, self.clock.now());
        if self.paired.handle_closed(conn) {
            self.report_sharing();
        }
    }
}
