mod lasting;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

fn hello(epoch: &str) -> Value {
    let journal = json!({"epoch": epoch, "hosts": 0, "clock": 0, "sent_at": 0, "started": []});
    json!({
        "type": "hello", "protocol": PROTOCOL, "version": VERSION, "device_id": "d", "tools": [],
        "journal": journal,
    })
}

/// The first copy of a call on connection 1.
fn ticket(epoch: &str, client: &str, seq: u64) -> Value {
    json!({
        "protocol": PROTOCOL, "epoch": epoch, "client": client, "seq": seq, "copy": 1, "floor": 1,
        "expires": 50_000, "via": 1,
    })
}

/// A broker with two local clients, 1 and 2.
struct Rig {
    broker: Broker,
    now: u64,
    to_extension: Vec<Value>,
    to_callers: Vec<(Conn, Value)>,
}

impl Rig {
    fn new() -> Self {
        let setup = Setup {
            epoch: "e".into(),
            pid: 1,
            computer_name: "desk".into(),
            sites: Sites::Ask,
            kept_bytes: KEPT_BYTES,
        };
        let mut broker = Broker::new(setup, 0);
        broker.handle_opened(1, Dialect::Socket);
        broker.handle_opened(2, Dialect::Socket);
        Self {
            broker,
            now: 0,
            to_extension: Vec::new(),
            to_callers: Vec::new(),
        }
    }

    fn companion() -> Self {
        let mut rig = Self::new();
        rig.extension(hello("e"));
        rig
    }

    fn without_ids() -> Self {
        let mut rig = Self::new();
        rig.extension(json!({"type": "ping"}));
        rig.reply(None, "Unknown method: get_bridge_identity");
        rig
    }

    fn collect(&mut self) {
        while let Some(output) = self.broker.poll() {
            match output {
                Output::ToExtension(frame) => {
                    assert!(frame.len() <= limits::NATIVE_FRAME);
                    self.to_extension
                        .push(serde_json::from_slice(&frame).unwrap());
                }
                Output::ToCaller(conn, frame) => self
                    .to_callers
                    .push((conn, serde_json::from_slice(&frame).unwrap())),
                _ => {}
            }
        }
    }

    fn extension(&mut self, frame: Value) {
        self.broker
            .handle_extension(&Json::of(frame).into_bytes(), 0, self.now);
        self.collect();
    }

    fn reply(&mut self, id: Option<&str>, content: &str) {
        self.extension(
            json!({"type": "tool_response", "tool_use_id": id, "result": {"content": content}}),
        );
    }

    fn call(&mut self, conn: Conn, tool: &str, args: Value) {
        let frame = json!({"method": "execute_tool", "params": {"tool": tool, "args": args, "tool_use_id": "same"}});
        self.broker
            .handle_bytes(conn, &Json::of(frame).into_bytes(), self.now);
        self.collect();
    }

    fn wait_until(&mut self, time: u64) {
        while let Some(due) = self.broker.deadline().filter(|due| *due <= time) {
            self.broker.handle_timeout(due);
        }
        self.now = time;
        self.collect();
    }

    fn started(&self) -> Vec<&str> {
        self.to_extension
            .iter()
            .filter_map(|frame| frame["params"]["tool"].as_str())
            .collect()
    }

    /// Each answer since the last look: its connection, and its outcome or else its content.
    fn answers(&mut self) -> Vec<String> {
        let show = |(conn, frame): (Conn, Value)| {
            let what = frame["tabrelay"]["outcome"]
                .as_str()
                .or(frame["result"]["content"].as_str());
            format!("{conn} {}", what.unwrap())
        };
        self.to_callers.drain(..).map(show).collect()
    }
}

#[test]
fn callers_that_use_one_id_each_get_their_own_reply() {
    let mut rig = Rig::companion();
    rig.call(1, "first", json!({}));
    rig.call(2, "second", json!({}));
    rig.reply(None, "nobody's");
    rig.reply(Some("earlier-1"), "another host's");
    rig.reply(Some("e-4294967298"), "two");
    rig.reply(Some("e-4294967297"), "one");
    rig.reply(Some("e-4294967297"), "again");
    assert_eq!(rig.answers(), ["2 two", "1 one"]);
}

#[test]
fn of_copies_on_one_connection_the_last_written_is_answered_in_any_order() {
    for copies in [[1, 2, 3], [3, 1, 2], [2, 3, 1]] {
        let mut rig = Rig::companion();
        for copy in copies {
            let mut ticket = ticket("e", "c", 1);
            ticket["copy"] = copy.into();
            let params = json!({"tool": "click", "tool_use_id": copy, "tabrelay": ticket});
            let frame = Json::of(json!({"method": "execute_tool", "params": params}));
            rig.broker.handle_bytes(1, &frame.into_bytes(), 0);
        }
        rig.reply(Some("e-4294967297"), "done");
        assert_eq!(rig.started(), ["click"]);
        assert_eq!(rig.to_callers[0].1["tool_use_id"], 3);
        assert_eq!(rig.answers(), ["1 done"]);
    }
}

#[test]
fn with_no_ids_no_timer_frees_the_slot() {
    let mut rig = Rig::without_ids();
    rig.call(1, "stuck", json!({}));
    rig.call(2, "held", json!({}));
    rig.wait_until(3_600_000);
    assert!(
        rig.to_callers[0].1["error"]["content"]
            .as_str()
            .unwrap()
            .contains("one call at a time")
    );
    assert_eq!(rig.answers(), ["2 not_sent", "1 unknown"]);
    rig.call(2, "next", json!({}));
    assert_eq!(rig.started(), ["stuck"]);
    rig.reply(None, "late");
    rig.reply(None, "own");
    assert_eq!(
        (rig.answers(), rig.started()),
        (vec!["2 own".to_owned()], vec!["stuck", "next"])
    );
}

#[test]
fn with_ids_a_hung_call_lets_go_of_its_tab() {
    let mut rig = Rig::companion();
    rig.call(1, "hung", json!({"tabId": 1}));
    rig.wait_until(30_000);
    rig.call(1, "close", json!({"tabId": 1}));
    rig.wait_until(62_000);
    assert_eq!(rig.started(), ["hung", "close"]);
}

#[test]
fn a_late_answer_to_the_hosts_question_is_no_calls_reply() {
    let mut rig = Rig::new();
    rig.call(1, "first", json!({}));
    rig.wait_until(2000);
    rig.extension(json!({"type": "tool_response", "result": {"bridge_device_id": "d"}}));
    rig.reply(None, "own");
    assert_eq!(rig.answers(), ["1 own"]);
    assert_eq!(rig.broker.listed_id(), "d".into());
}

#[test]
fn a_request_too_large_or_deep_for_chrome_is_refused_and_holds_up_nothing() {
    let mut rig = Rig::without_ids();
    rig.call(
        1,
        "large",
        json!({"text": "x".repeat(limits::NATIVE_FRAME)}),
    );
    rig.call(
        1,
        "deep",
        (0..=limits::DEPTH).fold(json!(0), |inner, _| json!({"a": inner})),
    );
    rig.call(
        2,
        "fine",
        (0..limits::DEPTH).fold(json!(0), |inner, _| json!({"a": inner})),
    );
    assert_eq!(
        (rig.answers(), rig.started()),
        (vec!["1 not_sent".to_owned(); 2], vec!["fine"])
    );
}

#[test]
fn a_queued_call_that_cannot_be_resumed_goes_with_its_connection() {
    let mut rig = Rig::without_ids();
    rig.call(1, "running", json!({}));
    rig.call(1, "queued", json!({}));
    rig.call(2, "other", json!({}));
    rig.broker.handle_closed(1, 0);
    rig.reply(None, "orphan");
    assert_eq!(
        (rig.answers(), rig.started()),
        (vec![], vec!["running", "other"])
    );
}

#[test]
fn the_end_of_the_port_says_which_calls_ran() {
    let mut rig = Rig::without_ids();
    rig.call(1, "running", json!({}));
    rig.call(2, "queued", json!({}));
    rig.broker.handle_end();
    rig.collect();
    assert_eq!(rig.answers(), ["1 unknown", "2 not_sent"]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(8))]

    #[test]
    fn a_large_request_reaches_the_companion_whole_in_chunks(unit in "[\"\\\\a\u{e9}\u{1F600}]{1,5}") {
        let text = unit.repeat(limits::NATIVE_FRAME / unit.len() + 1);
        let mut rig = Rig::companion();
        rig.call(1, "large", json!({"text": text}));
        let chunks: Vec<&Value> = rig.to_extension.iter().filter(|frame| frame["type"] == "chunk").collect();
        prop_assert_eq!(chunks.iter().position(|chunk| chunk["last"] == true), Some(chunks.len() - 1));
        let whole: String = chunks.iter().map(|chunk| chunk["data"].as_str().unwrap()).collect();
        prop_assert!(serde_json::from_str::<Value>(&whole).unwrap()["params"]["args"]["text"] == text);
    }
}

proptest! {
    #[test]
    fn a_damaged_frame_from_one_caller_never_reaches_another(at in 0..110usize, damage in "[\"{}\\[\\]:,\\\\a0]{0,2}|.?") {
        let mut rig = Rig::companion();
        rig.call(1, "first", json!({}));
        let mut frame = br#"{"method":"execute_tool","params":{"tool_use_id":"same","tool":"t","args":{"tabId":1},"tabrelay":{"seq":1}}}"#.to_vec();
        let at = at.min(frame.len() - 1);
        frame.splice(at..=at, damage.bytes());
        rig.broker.handle_bytes(2, &frame.into(), 0);
        rig.reply(Some("e-4294967297"), "own");
        rig.to_callers.retain(|(conn, _)| *conn == 1);
        prop_assert_eq!(rig.answers(), ["1 own"]);
    }
}
