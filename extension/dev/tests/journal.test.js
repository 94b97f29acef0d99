import assert from "node:assert/strict";
import { test } from "node:test";

import { Journal, MOST_CHARS, MOST_ENTRIES } from "../../src/host/journal.ts";
import { Call } from "../../src/state/call.ts";

function rig() {
  const clocks = { wall: 1_000_000, steady: 0 };
  const journal = new Journal(() => ({ ...clocks }));
  const start = (seq, { floor = 0, client = "c", expires = 60_000 } = {}) =>
    journal.start(`${client}${seq}`, { ticket: { client, seq, floor, expires } });
  const run = (seq, options = {}, size = 1) => {
    start(seq, options);
    journal.finish(`${options.client ?? "c"}${seq}`, { seq }, size);
  };
  const started = () => journal.handOver().journal.started.map((entry) => entry.tool_use_id + (entry.lost ? "!" : ""));
  return { clocks, journal, start, run, started };
}

test("a call is kept until its own relay's floor passes it, and while it runs", () => {
  const { journal, start, run, started } = rig();
  start(1);
  run(2);
  run(3);
  run(1, { client: "other" });
  journal.note("c1", { progress: true });
  run(4, { floor: 3 });
  assert.deepEqual(started(), ["c1", "c3", "other1", "c4"]);
  assert.deepEqual(journal.handOver().messages, [{ progress: true }, { seq: 3 }, { seq: 1 }, { seq: 4 }]);
});

test("the clock goes on through sleep and a clock set back, and what has expired is dropped", () => {
  const { clocks, journal, run, started } = rig();
  const { epoch } = journal;
  run(1);
  journal.setClock(10_000, clocks.wall - 500);
  Object.assign(clocks, { wall: 0, steady: 2000 });
  assert.equal(journal.handOver().journal.clock, 12_500);
  assert.deepEqual(started(), ["c1"]);
  clocks.wall = 2_000_000;
  assert.deepEqual(started(), []);
  assert.deepEqual([journal.epoch, journal.handOver().journal.hosts], [epoch, 3]);
});

test("too many characters evict the oldest result, but not its call", () => {
  const { journal, run, started } = rig();
  for (const seq of [1, 2, 3]) run(seq, {}, MOST_CHARS / 2);
  assert.deepEqual(started(), ["c1!", "c2", "c3"]);
  assert.deepEqual(journal.handOver().messages, [{ seq: 2 }, { seq: 3 }]);
});

test("after too many calls no host can take over, until the forgotten ones have expired", () => {
  for (const [wait, goesOn] of [
    [0, false],
    [70_000, true],
  ]) {
    const { clocks, journal, run } = rig();
    const { epoch } = journal;
    for (let seq = 0; seq <= MOST_ENTRIES; seq++) run(seq);
    assert.equal(journal.size, MOST_ENTRIES);
    clocks.steady += wait;
    assert.equal(journal.handOver().journal.epoch === epoch, goesOn);
  }
});

test("a journal comes through an upgrade whole", () => {
  const [before, after] = [rig(), rig()];
  for (const seq of [1, 2, 3]) before.run(seq, {}, MOST_CHARS / 2);
  before.journal.handOver();
  const saved = JSON.parse(JSON.stringify(before.journal.save()));
  before.clocks.wall += 700;
  after.clocks.wall += 700;
  after.journal.restore(saved);
  assert.deepEqual(after.journal.handOver(), before.journal.handOver());
});

test("a call's time counts from when it was sent, and is read before its timer fires", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 100_000 });
  assert.throws(() => new Call({}, "id", {}, 5000, 94_000).check(), /to start the call in time/);
  const call = new Call({}, "id", {}, 5000, 98_000);
  call.check();
  t.mock.timers.tick(2600);
  assert.throws(() => call.check(), /asleep or frozen for 3 s/);
});
