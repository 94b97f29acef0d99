//! What the simulation does not reach: leaving, late greetings, other machines and status.

use super::*;

impl Rig {
    fn lasting() -> Self {
        let mut rig = Self::new();
        rig.extension(hello("w"));
        rig
    }

    fn send(&mut self, conn: Conn, params: Value) {
        let frame = Json::of(json!({"method": "execute_tool", "params": params}));
        self.broker
            .handle_bytes(conn, &frame.into_bytes(), self.now);
        self.collect();
    }

    fn resumable(&mut self, seq: u64, tool: &str) {
        let ticket = ticket("w", "c", seq);
        self.send(
            1,
            json!({"tool": tool, "tool_use_id": seq, "tabrelay": ticket}),
        );
    }

    fn request(&self, tool: &str) -> &Value {
        let mut requests = self.to_extension.iter();
        requests
            .find(|frame| frame["params"]["tool"] == tool)
            .unwrap()
    }

    fn finish(&mut self, tool: &str) {
        let id = self.request(tool)["params"]["tool_use_id"].clone();
        self.reply(id.as_str(), tool);
    }
}

#[test]
fn a_leaving_host_waits_for_a_quiet_moment_and_holds_no_call_for_long() {
    let mut rig = Rig::lasting();
    rig.resumable(1, "long");
    rig.extension(json!({"type": "leave"}));
    rig.resumable(2, "held");
    assert_eq!(
        (rig.started(), rig.broker.has_left()),
        (vec!["long"], false)
    );
    rig.wait_until(1000);
    assert_eq!(rig.started(), ["long", "held"]);
    rig.finish("held");
    rig.wait_until(5000);
    rig.resumable(3, "for the successor");
    rig.finish("long");
    assert!(rig.broker.has_left());
    rig.to_callers.clear();
    rig.broker.handle_end();
    rig.collect();
    assert_eq!((rig.started().len(), rig.to_callers.len()), (2, 0));
}

#[test]
fn a_host_that_nothing_would_follow_never_leaves() {
    let mut rig = Rig::without_ids();
    rig.broker.leave(0);
    assert!(!rig.broker.has_left());
}

#[test]
fn an_extension_that_is_slow_to_greet_is_not_taken_for_the_stock_one() {
    let mut rig = Rig::new();
    rig.call(1, "early", json!({}));
    rig.wait_until(20_000);
    assert!(rig.started().is_empty() && rig.broker.connect_frame().is_none());
    rig.extension(hello("w"));
    assert_eq!(rig.started(), ["early"]);
    assert_eq!(rig.broker.info(1, 0).epoch, "w".into());
}

#[test]
fn parts_of_another_protocol_run_nothing_and_are_told_which_to_upgrade() {
    for (extension, relay, advice) in [
        (PROTOCOL - 1, json!(PROTOCOL), "Upgrade the extension"),
        (PROTOCOL + 1, json!(PROTOCOL), "on the browser's machine"),
        (PROTOCOL, Value::Null, "on the agent's machine"),
        (PROTOCOL, json!(PROTOCOL + 1), "on the browser's machine"),
    ] {
        let (mut rig, mut hello, mut ticket) = (Rig::new(), hello("w"), ticket("w", "c", 1));
        (hello["protocol"], ticket["protocol"]) = (extension.into(), relay);
        rig.extension(hello);
        rig.send(1, json!({"tool": "click", "tabrelay": ticket}));
        let refusal = rig.to_callers[0].1.to_string();
        assert!(
            refusal.contains(advice) && rig.started().is_empty(),
            "{refusal}"
        );
        // The extension reloads itself only after a host has joined its epoch.
        assert!(rig.to_extension.iter().any(|frame| frame["epoch"] == "w"));
    }
}

#[test]
fn a_machine_is_named_kept_to_its_own_sessions_and_stopped_when_revoked() {
    let mut rig = Rig::companion();
    let machine = Machine {
        name: "box".into(),
        tag: Some("ab".into()),
        read_only: false,
    };
    rig.broker.handle_remote(1, machine);
    rig.broker.handle_bytes(
        1,
        &Bytes::from_static(br#"{"type":"remote","machine":"liar"}"#),
        0,
    );
    for (tool, id) in [
        ("running", json!("named-0123-x")),
        ("queued", json!("mine")),
    ] {
        rig.send(
            1,
            json!({"tool": tool, "args": {"tabId": 1}, "session_scope": {"sessionId": id}}),
        );
    }
    rig.send(
        1,
        json!({"tool": "sly", "session_scope": {"sessionId": ["named-0123-x"]}}),
    );
    let request = rig.request("running").clone();
    assert_eq!(
        (&request["machine"], &request["path"]),
        (&json!("box"), &json!("cloud"))
    );
    assert_eq!(
        request["params"]["session_scope"]["sessionId"],
        "named-ab23-x"
    );
    assert_eq!(rig.request("sly")["params"].get("session_scope"), None);

    let id = &request["params"]["tool_use_id"];
    rig.extension(
        json!({"type": "progress", "tool_use_id": id, "message": "waiting for the person"}),
    );
    let status = rig.broker.status(0);
    let mut rows = status["sessions"].as_array().unwrap().iter();
    assert!(
        rows.any(
            |row| row["machine"] == "box" && row["progress"] == json!(["waiting for the person"])
        )
    );

    rig.broker.handle_revoked("ab", 0);
    rig.collect();
    assert_eq!(rig.answers(), ["1 not_sent"]);
    assert!(
        rig.to_extension
            .contains(&json!({"type": "cancel", "tool_use_id": id}))
    );
}

#[test]
fn an_id_too_long_to_keep_is_refused() {
    let mut rig = Rig::companion();
    let long = "x".repeat(2000);
    let ticket = ticket("e", &long, 1);
    rig.send(1, json!({"tool": "click", "tabrelay": ticket}));
    rig.send(
        1,
        json!({"tool": "click", "session_scope": {"sessionId": long}}),
    );
    assert_eq!(rig.answers(), ["1 not_sent"; 2]);
    assert!(rig.broker.is_at_rest());
}
