use super::*;

fn ticket(client: usize, seq: u64, expires: u64) -> Ticket {
    let fields = serde_json::json!({"epoch": "e", "client": client.to_string(), "seq": seq, "copy": 1, "via": 1, "floor": 0, "expires": expires});
    serde_json::from_value(fields).unwrap()
}

/// Offers the tickets at time 0 until one is refused, and returns how many were not.
fn fill(ledger: &mut Ledger, ticket: impl Fn(usize) -> Ticket) -> usize {
    let admits = |n: &usize| {
        let is_new = ledger.admit(&ticket(*n), 0) == Admission::New;
        if is_new {
            ledger.open(&ticket(*n), 1);
        }
        is_new
    };
    (0..MAX_ENTRIES * 2).take_while(admits).count()
}

#[test]
fn a_call_that_expires_too_far_ahead_leaves_nothing_behind() {
    let mut ledger = Ledger::new("e".into(), 0);
    for expires in [FURTHEST + 1, u64::MAX] {
        assert!(matches!(
            ledger.admit(&ticket(0, 1, expires), 0),
            Admission::NoRoom(_)
        ));
    }
    assert!(ledger.is_empty());
    assert_eq!(ledger.admit(&ticket(0, 1, 3_600_000), 0), Admission::New);
}

#[test]
fn new_client_ids_are_bounded_and_far_ones_leave_room_for_the_rest() {
    let mut ledger = Ledger::new("e".into(), 0);
    let far = fill(&mut ledger, |n| ticket(n, 1, FURTHEST));
    let near = fill(&mut ledger, |n| ticket(far + n, 1, 60_000));
    assert_eq!((far, far + near), (MAX_CLIENTS / 4, MAX_CLIENTS));
    // A client that is known goes on, and so does a call that is.
    assert_eq!(ledger.admit(&ticket(0, 2, 60_000), 0), Admission::New);
    assert_eq!(ledger.admit(&ticket(0, 1, FURTHEST), 0), Admission::Open(1));
    ledger.sweep(60_000);
    assert_eq!(
        ledger.admit(&ticket(MAX_CLIENTS, 1, 120_000), 60_000),
        Admission::New
    );
    ledger.sweep(FURTHEST);
    assert!(ledger.is_empty());
}

#[test]
fn a_client_that_never_raises_its_floor_leaves_room_for_another() {
    let mut ledger = Ledger::new("e".into(), 0);
    assert_eq!(
        fill(&mut ledger, |n| ticket(0, n as u64, 60_000)),
        MAX_CLIENT_ENTRIES
    );
    assert_eq!(ledger.admit(&ticket(1, 1, 60_000), 0), Admission::New);
    let raised = Ticket {
        floor: 1 << 20,
        ..ticket(0, 1 << 20, 60_000)
    };
    assert_eq!(ledger.admit(&raised, 0), Admission::New);
    assert_eq!(ledger.entries, 0);
}
