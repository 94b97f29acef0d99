use super::*;

fn scratch() -> (tempfile::TempDir, ActionLog) {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("log");
    (root, ActionLog { folder })
}

fn entries(ids: &str) -> Vec<Entry> {
    let entry = |id: char| Entry {
        id: id.into(),
        control: Some("é\n".into()),
        ..Entry::default()
    };
    ids.chars().map(entry).collect()
}

fn ids_after(log: &ActionLog, bookmark: &mut Bookmark) -> String {
    let mut ids = String::new();
    log.read(bookmark, |entry| ids += &entry.id).unwrap();
    ids
}

#[test]
fn a_write_that_is_cut_at_any_byte_and_made_again_leaves_each_entry_once_and_in_order() {
    let now = SystemTime::now();
    let [first, second] =
        ["a", "bc"].map(|ids| String::from_iter(entries(ids).iter().map(Entry::to_line)).len());
    for kept in first..=first + second {
        let (_root, log) = scratch();
        log.append(entries("abc"), false, now).unwrap();
        let file = open_private(&log.path_of(log.parts().unwrap()[0])).unwrap();
        file.set_len(kept as u64).unwrap();
        let mut follower = Bookmark::default();
        let seen = ids_after(&log, &mut follower);
        log.append(entries("bcd"), true, now).unwrap();
        assert_eq!(seen + &ids_after(&log, &mut follower), "abcd", "{kept}");
        assert_eq!(ids_after(&log, &mut Bookmark::default()), "abcd", "{kept}");
    }
}

#[test]
fn the_oldest_parts_go_by_size_and_by_age() {
    let ((_root, log), now) = (scratch(), SystemTime::now());
    for _ in 0..40 {
        log.append(entries("a"), false, now).unwrap();
        let last = log.path_of(log.parts().unwrap().pop().unwrap());
        open_private(&last).unwrap().set_len(PART_BYTES).unwrap();
    }
    assert_eq!(log.parts().unwrap().len() as u64, MAX_BYTES / PART_BYTES);
    log.append(entries("bc"), false, now + DAY * 29).unwrap();
    assert_eq!(log.newest(3).unwrap(), entries("cba"));
    log.append(entries("d"), false, now + DAY * 31).unwrap();
    assert_eq!(ids_after(&log, &mut Bookmark::default()), "d");
}
