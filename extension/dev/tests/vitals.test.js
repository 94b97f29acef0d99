import assert from "node:assert/strict";
import { test } from "node:test";

import { wordVitals } from "../../src/reading/vitals.ts";

const QUICK = {
  firstByteMs: 20,
  paint: { ms: 100, element: "h1", url: "" },
  shift: { score: 0, count: 0 },
  unexcusedShift: 0,
  tasks: { count: 0, longestMs: 0, blockingMs: 0 },
};
const firstLine = (changed, requests = []) => wordVitals({ ...QUICK, ...changed }, requests, String)[0];

test("the figure that is furthest from good comes first", () => {
  assert.match(firstLine({ firstByteMs: 2000, shift: { score: 0.2 } }), /^First byte: 2000 ms \(poor\)/);
  assert.match(
    firstLine({ firstByteMs: 900, shift: { score: 0.2 } }),
    /^Layout shift: 0.000 by .* 0.200 with .*\(needs work\)/,
  );
  assert.match(firstLine({}, [{ name: "req_1", address: "/a", bytes: 9e6 }]), /^Requests: 1, with 9.00 MB \(poor\)/);
});

test("a page's long names cannot make the figures long", () => {
  const [element, url] = ["e".repeat(100), "u".repeat(2000)];
  const vitals = {
    firstByteMs: 10_000,
    unexcusedShift: 0,
    paint: { ms: 10_000, element, url },
    shift: { score: 1, count: 999, largest: { ms: 10_000, element, others: 4, right: 0, down: 999, pusher: element } },
    tasks: { count: 999, longestMs: 10_000, blockingMs: 10_000, script: { url, name: "n".repeat(40) } },
  };
  const requests = Array(1000).fill({ name: "req_1000", address: url, bytes: 1e7 });
  assert.ok(wordVitals(vitals, requests, String).join("\n").length < 1250);
});
