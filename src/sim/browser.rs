//! An extension that takes its time. The companion also keeps a journal for its next host, as
//! `extension/src/host/journal.ts` does.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde_json::{Value, json};

use super::judge::{Judge, Judged};
use super::net::Net;
use super::plan::{Plan, device};
use crate::wire::{PROTOCOL, control};

/// How long past its expiry the journal keeps a call.
const SLACK: u64 = 5000;

struct Entry {
    record: Value,
    /// There once the call has ended.
    response: Option<Value>,
}

pub(super) struct Browser {
    index: usize,
    echoes: bool,
    /// The journal's epoch, if it keeps one.
    epoch: Option<String>,
    keeps_results: bool,
    started: u64,
    hosts: u32,
    journal: BTreeMap<String, Entry>,
    /// What it will say, and when.
    messages: BTreeMap<(u64, u64), Value>,
    said: u64,
}

impl Browser {
    pub(super) fn start(index: usize, plan: &Plan, net: &mut Net) -> Self {
        Self {
            index,
            echoes: plan.echoes,
            epoch: plan.outlives.then(|| format!("w{:x}", net.rng.u32(..))),
            keeps_results: plan.kept_bytes == usize::MAX,
            started: net.now,
            hosts: 0,
            journal: BTreeMap::new(),
            messages: BTreeMap::new(),
            said: 0,
        }
    }

    pub(super) fn outlives_hosts(&self) -> bool {
        self.epoch.is_some()
    }

    pub(super) fn deadline(&self) -> Option<u64> {
        self.messages.keys().next().map(|(at, _)| *at)
    }

    /// The next message that is due. With no host to hear it, only the journal has it.
    pub(super) fn speak(&mut self, now: u64) -> Option<Value> {
        let due = self.messages.first_entry();
        let message = due.filter(|first| first.key().0 <= now)?.remove();
        let id = message["tool_use_id"].as_str().unwrap_or_default();
        if let Some(entry) = self.journal.get_mut(id) {
            entry.response = Some(message.clone());
        }
        Some(message)
    }

    /// What it says at once to a new host.
    pub(super) fn greet(&mut self, now: u64) -> Vec<Value> {
        let Some(epoch) = &self.epoch else {
            return vec![json!({"type": "ping"})];
        };
        let mut hello = json!({
            "type": "hello", "protocol": PROTOCOL, "version": "", "tools": [], "device_id": device(self.index),
        });
        let clock = now - self.started;
        self.journal.retain(|_, entry| {
            let expires = entry.record["ticket"]["expires"].as_u64().unwrap();
            entry.response.is_none() || clock < expires + SLACK
        });
        let started = self.journal.iter().map(|(id, entry)| {
            let lost = entry.response.is_some() && !self.keeps_results;
            json!({"tool_use_id": id, "record": entry.record, "lost": lost})
        });
        hello["journal"] = json!({
            "epoch": epoch, "hosts": self.hosts, "clock": clock, "sent_at": now,
            "started": started.collect::<Vec<_>>(),
        });
        self.hosts += 1;
        let kept = self.journal.values().filter(|_| self.keeps_results);
        let responses = kept.filter_map(|entry| entry.response.clone());
        std::iter::once(hello).chain(responses).collect()
    }

    pub(super) fn hear(&mut self, frame: &Bytes, now: u64, judge: &mut Judge) -> Judged {
        let frame: Value = serde_json::from_slice(frame).unwrap();
        let (result, takes) = match frame["method"].as_str() {
            Some(control::IDENTITY) => (json!({"bridge_device_id": device(self.index)}), 1),
            Some(_) => {
                let call = frame["params"]["args"]["call"].as_u64().unwrap() as usize;
                (
                    json!({"content": super::plan::content(call)}),
                    judge.ran(call, self.index, now)?,
                )
            }
            None => {
                judge.heard_end(frame["sessionId"].as_str().unwrap_or_default());
                return Ok(());
            }
        };
        let id = Some(&frame["params"]["tool_use_id"]).filter(|_| self.echoes);
        if let Some(record) = frame.get("record") {
            self.enter(id.unwrap().as_str().unwrap(), record);
        }
        self.said += 1;
        self.messages.insert(
            (now + takes, self.said),
            json!({"type": "tool_response", "tool_use_id": id, "result": result}),
        );
        Ok(())
    }

    fn enter(&mut self, id: &str, record: &Value) {
        let new = &record["ticket"];
        self.journal.retain(|_, entry| {
            let old = &entry.record["ticket"];
            entry.response.is_none()
                || old["client"] != new["client"]
                || old["seq"].as_u64() >= new["floor"].as_u64()
        });
        let entry = Entry {
            record: record.clone(),
            response: None,
        };
        self.journal.insert(id.to_owned(), entry);
    }
}
