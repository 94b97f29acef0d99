//! What the companion's worker keeps from one host to the next.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};
use tokio::sync::mpsc::WeakUnboundedSender;

use crate::frame;

struct Started {
    record: Value,
    response: Option<Vec<u8>>,
}

pub(super) struct Worker {
    epoch: String,
    born: Instant,
    /// What its clock showed when it was made.
    age: Duration,
    /// How many hosts it has greeted.
    pub(super) hosts: u32,
    started: BTreeMap<String, Started>,
    host: Option<WeakUnboundedSender<Vec<u8>>>,
}

impl Worker {
    pub(super) fn new(age: Duration) -> Self {
        Self {
            epoch: format!("{:x}", SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos()),
            born: Instant::now(),
            age,
            hosts: 0,
            started: BTreeMap::new(),
            host: None,
        }
    }

    /// Hands the journal to a new host, to which all responses go from now on.
    pub(super) fn greet(&mut self, mut hello: Value, host: WeakUnboundedSender<Vec<u8>>) {
        let started = self.started.iter();
        let started = started.map(|(id, call)| json!({"tool_use_id": id, "record": call.record}));
        hello["journal"] = json!({
            "epoch": self.epoch, "hosts": self.hosts, "started": started.collect::<Vec<_>>(),
            "clock": (self.age + self.born.elapsed()).as_millis() as u64,
            "sent_at": SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64,
        });
        (self.hosts, self.host) = (self.hosts + 1, Some(host));
        self.send(frame(hello.to_string()));
        for response in self.started.values().flat_map(|call| &call.response) {
            self.send(response.clone());
        }
    }

    /// When the ticket in this record runs out.
    pub(super) fn expiry(&self, record: &Value) -> Option<Instant> {
        let clock = Duration::from_millis(record["ticket"]["expires"].as_u64()?);
        Some(self.born + clock.saturating_sub(self.age))
    }

    pub(super) fn start(&mut self, id: &Value, record: &Value) {
        let new = &record["ticket"];
        self.started.retain(|_, call| {
            let old = &call.record["ticket"];
            call.response.is_none()
                || old["client"] != new["client"]
                || old["seq"].as_u64() >= new["floor"].as_u64()
        });
        let call = Started {
            record: record.clone(),
            response: None,
        };
        self.started.insert(id.as_str().unwrap().into(), call);
    }

    pub(super) fn finish(&mut self, id: &Value, response: Vec<u8>) {
        self.send(response.clone());
        if let Some(call) = self.started.get_mut(id.as_str().unwrap()) {
            call.response = Some(response);
        }
    }

    fn send(&self, bytes: Vec<u8>) {
        if let Some(host) = self.host.as_ref().and_then(WeakUnboundedSender::upgrade) {
            let _ = host.send(bytes);
        }
    }
}
