use proptest::prelude::*;
use serde_json::{Value, json};

use super::framing::{self, Decoded, Decoder};
use super::*;

fn object(text: &str) -> Object {
    Object::parse(&Bytes::from(text.to_owned())).unwrap()
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        r#"[\[\]{}"\\a]{0,6}|.{0,6}"#.prop_map(Value::from),
    ];
    leaf.prop_recursive(5, 24, 4, |inner| {
        let name =
            "type|tool_use_id|result|error|content|tabrelay|outcome|tabId|actions|input|.{0,3}";
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((name, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn depth_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}

/// Feeds the bytes in reads of at most `step`.
fn decode_all(decoder: &mut Decoder, mut bytes: &[u8], step: usize) -> Vec<Decoded> {
    let mut decoded = Vec::new();
    while !bytes.is_empty() {
        let space = decoder.space();
        let (read, rest) =
            bytes.split_at(step.min(bytes.len()).min(space.capacity() - space.len()));
        assert!(!read.is_empty(), "no room to read");
        space.extend_from_slice(read);
        bytes = rest;
        decoded.extend(std::iter::from_fn(|| decoder.decode()));
    }
    decoded
}

proptest! {
    #[test]
    fn frames_survive_any_split_and_an_oversize_one_harms_no_other(
        sizes in prop::collection::vec(prop_oneof![0..40usize, 0..60_000usize], 0..6),
        step in prop_oneof![3..9usize, 1..70_000usize],
    ) {
        const LIMIT: usize = 40_000;
        let frames: Vec<Bytes> = sizes.iter().map(|size| (0..*size).map(|at| (at * 7 + size) as u8).collect()).collect();
        let stream: Vec<u8> = frames.iter().cloned().flat_map(framing::encode).flatten().collect();
        let expected: Vec<Decoded> = frames.into_iter().map(|frame| match frame.len() {
            len if len > LIMIT => Decoded::Oversize { len, head: frame.slice(..framing::HEAD) },
            _ => Decoded::Frame(frame),
        }).collect();
        prop_assert_eq!(decode_all(&mut Decoder::new(LIMIT, framing::HEAD), &stream, step), expected);
    }

    #[test]
    fn a_claimed_length_is_never_allocated(claim: u32, body in prop::collection::vec(any::<u8>(), 0..200)) {
        let mut decoder = Decoder::new(limits::REPLY_FRAME, 0);
        decode_all(&mut decoder, &[&claim.to_le_bytes()[..], &body].concat(), 50);
        prop_assert!(decoder.space().capacity() < 64 << 10);
    }

    #[test]
    fn an_object_passes_through_unchanged(value in any_json()) {
        let parsed = Object::parse(&serde_json::to_vec_pretty(&value).unwrap().into());
        prop_assert_eq!(parsed.is_ok(), value.is_object());
        if let Ok(parsed) = parsed {
            prop_assert_eq!(parsed.to_json().parse::<Value>().unwrap(), value);
        }
    }

    #[test]
    fn a_damaged_object_is_taken_only_if_serde_takes_it(
        value in any_json(),
        at: prop::sample::Index,
        damage in r#"[:,\[\]{}"\\ \n\x0c\x01e.+0-]{0,2}|\\u[0-9a-g+]{3,4}|nul|.?"#,
    ) {
        let mut text = json!({"a": value, "b": [1.5e300, {}, []]}).to_string();
        let at = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(at..text.ceil_char_boundary(at + 1), &damage);
        let expected = serde_json::from_str::<std::collections::HashMap<String, serde::de::IgnoredAny>>(&text).is_ok();
        prop_assert_eq!(Object::parse(&text.into()).is_ok(), expected);
    }

    #[test]
    fn values_are_read_and_written_as_serde_does_it(
        value in any_json(),
        text in r#"([\x00-\x22\\/\x7f\u{a2}\u{dc}]|a{0,70}|.){0,12}"#,
        length in prop_oneof![9 => 0..200usize, 1 => 40_000..120_000usize],
    ) {
        prop_assert_eq!(Json::of_text(&text).to_text(), Some(text.clone()));
        let long = text.repeat(length / text.len().max(1));
        let value = json!([long, value, {"long": long}, text]);
        prop_assert_eq!(Json::of_large(&value), Json::of(&value));
        prop_assert_eq!(Json::of(&value).to_value(), Some(value));
    }

    #[test]
    fn escapes_are_judged_as_serde_does_it_wherever_a_block_ends(
        before in 0..130usize,
        inside in r#"((\\\\){0,40}|\\["/bfnrt]|\\u00[0-9a-f]{2}|[nté]{0,3}){0,12}"#,
        damage in r#"(\\{1,3}|["\nux]){0,2}"#,
        after in "a{0,70}",
    ) {
        let text = format!(r#"{{"a":"{}{inside}{damage}{after}"}}"#, "a".repeat(before));
        let expected = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        let parsed = Object::parse(&text.clone().into());
        prop_assert_eq!(parsed.is_ok(), expected);
        if let (Ok(parsed), Ok(value)) = (parsed, serde_json::from_str(&text)) {
            prop_assert_eq!(parsed.to_json().to_value(), Some(value));
        }
    }

    #[test]
    fn depth_ignores_brackets_in_strings(value in any_json()) {
        prop_assert_eq!(Json::of(&value).depth(), depth_of(&value));
    }

    #[test]
    fn lone_surrogates_are_mended_as_a_lossy_decoder_would(
        units in prop::collection::vec(prop_oneof![0xD7FEu16..0xD802, 0xDBFEu16..0xDC02, 0xDFFEu16..0xE001, Just(0x5C)], 0..8),
    ) {
        let escape = |unit: &u16| if *unit == 0x5C { "\\\\".to_owned() } else { format!("\\u{unit:04x}") };
        let frame = object(&format!(r#"{{"text":"{}"}}"#, units.iter().map(escape).collect::<String>()));
        prop_assert_eq!(frame.raw("text").unwrap().to_value(), Some(String::from_utf16_lossy(&units).into()));
        prop_assert_eq!(frame.get::<String>("text"), Some(String::from_utf16_lossy(&units)));
    }

    #[test]
    fn a_leading_id_is_the_frames_own_or_nothing(value in any_json(), id: String, kept in 0..120usize) {
        let text = json!({"type": "t", "result": value, "tool_use_id": id, "later": {"tool_use_id": "other"}}).to_string();
        let found = framing::leading_id(&text.as_bytes()[..kept.min(text.len())]);
        prop_assert!(found.is_none_or(|found| found == id));
        let first = json!({"type": "t", "tool_use_id": id, "result": value}).to_string();
        prop_assert_eq!(framing::leading_id(first.as_bytes()), Some(id));
    }

    #[test]
    fn an_answer_reads_back_as_it_was_written(content in any_json(), is_error: bool, text: String, cloud: bool) {
        let dialect = if cloud { Dialect::Bridge } else { Dialect::Socket };
        let back = |answer: &Answer| Answer::from_frame(&Object::parse(&answer.to_frame(Some(&Json::of("id")), dialect)).unwrap());
        let Some(Answer::Reply(reply)) = back(&Answer::Reply(Reply::new(Json::of(&content), is_error))) else {
            panic!("no reply");
        };
        prop_assert_eq!((reply.content, reply.is_error), (Json::of(&content), is_error));
        for answer in [
            Answer::Failed(Outcome::NotSent, text.clone()),
            Answer::Failed(Outcome::Unknown, text.clone()),
            Answer::Refused(text.clone()),
            Answer::Progress(text),
            Answer::Bounced,
            Answer::Draining,
            Answer::Expired,
        ] {
            prop_assert_eq!(back(&answer), Some(answer));
        }
    }

    #[test]
    fn no_payload_can_pass_for_a_word_from_the_host(result in any_json()) {
        let from_extension = object(&json!({"type": "tool_response", "result": result}).to_string());
        for dialect in [Dialect::Bridge, Dialect::Socket] {
            let frame = Answer::Reply(Reply::from_any(&from_extension)).to_frame(None, dialect);
            prop_assert!(matches!(Answer::from_frame(&Object::parse(&frame).unwrap()), Some(Answer::Reply(_))));
        }
    }

    #[test]
    fn the_tabs_of_a_call_are_found_beside_any_other_arguments(other in any_json(), tab: i32, step: i32) {
        let args = json!({"text": other, "tabId": tab, "actions": [{"input": {"tabId": step.to_string(), "value": other}}]});
        let expected: std::collections::BTreeSet<TabId> = [tab.into(), step.into()].into();
        prop_assert_eq!(tabs_named_in(&Json::of(args)), Vec::from_iter(expected));
    }

    #[test]
    fn a_listing_of_tabs_is_found_among_other_blocks(ids: Vec<i32>, group: Option<i32>, other in any_json()) {
        let tabs: Vec<Value> = ids.iter().map(|id| json!({"tabId": id, "title": other})).collect();
        let listing = json!({"availableTabs": tabs, "tabGroupId": group}).to_string();
        let reply = Reply::new(Json::of(json!([other, {"type": "text", "text": listing}])), false);
        let expected = Tabs { group: group.map(i64::from), ids: ids.into_iter().map(TabId::from).collect() };
        prop_assert_eq!(Tabs::from_reply(&reply), Some(expected));
    }
}

#[test]
fn every_shape_of_reply_gives_its_content() {
    for (frame, content, is_error) in [
        (r#"{"content":"a","is_error":true}"#, r#""a""#, true),
        (r#"{"result":{"content":["a"]}}"#, r#"["a"]"#, false),
        (
            r#"{"result":{"content":"a"},"error":{"content":"b"}}"#,
            r#""b""#,
            true,
        ),
        (
            r#"{"result":{"content":"a"},"error":null}"#,
            r#""a""#,
            false,
        ),
        (r#"{"error":"b"}"#, r#""b""#, true),
        (r#"{"result":{"other":1}}"#, r#"{"other":1}"#, false),
        (r#"{"result":null}"#, "null", false),
        (r#"{"content":"\ud800 1e999"}"#, r#""\ud800 1e999""#, false),
    ] {
        let reply = Reply::from_any(&object(frame));
        assert_eq!(
            (reply.content.as_str(), reply.is_error),
            (content, is_error),
            "{frame}"
        );
    }
}

#[test]
fn only_an_answer_to_the_question_is_an_identity() {
    let id = |frame| Identity::from_frame(&object(frame)).map(|identity| identity.device_id);
    assert_eq!(
        id(r#"{"result":{"bridge_device_id":"d","echo":"n"}}"#),
        Some(Some("d".into()))
    );
    assert_eq!(
        id(r#"{"result":{"content":"Unknown method: get_bridge_identity"}}"#),
        Some(None)
    );
    assert_eq!(
        id(
            r#"{"result":{"content":[{"type":"text","text":"Unknown method: get_bridge_identity"}]}}"#
        ),
        None
    );
    assert_eq!(
        id(r#"{"result":{"content":"page","bridge_device_id":"d"}}"#),
        None
    );
}

#[test]
fn deep_nesting_is_carried_without_recursion() {
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(1 << 20), "]".repeat(1 << 20));
    let frame = object(&deep);
    assert_eq!(frame.raw("a").unwrap().depth(), 1 << 20);
    assert_eq!(frame.get::<Value>("a"), None);
    assert_eq!(frame.raw("a").unwrap().to_value(), None);
}

#[test]
fn a_value_is_built_only_within_the_limit_and_commas_in_text_do_not_count() {
    let zeros = |count| Json::of(vec![0; count]).to_value();
    assert!(zeros(limits::VALUES).is_some() && zeros(limits::VALUES + 1).is_none());
    let commas = json!([",[{".repeat(limits::VALUES)]);
    assert_eq!(Json::of(&commas).to_value(), Some(commas));
}
