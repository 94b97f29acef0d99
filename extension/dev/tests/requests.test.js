import assert from "node:assert/strict";
import { test } from "node:test";
import { isComplete, Requests } from "../../src/driver/requests.ts";

const requestId = "1";
const begin = (path, redirect) => (requests) => {
  const request = { method: "GET", url: `https://a.test${path}`, headers: {} };
  requests.began({ requestId, request, documentURL: "https://a.test/", ...redirect }, { sources: [] });
};
const redirect = (redirectHasExtraInfo) => ({ redirectResponse: { status: 303, headers: {} }, redirectHasExtraInfo });
const answer = (crossedWire) => (requests) => requests.answered(requestId, { status: 200, headers: {} }, crossedWire);
const finish = (requests) => requests.finished(requestId);
const sent = (Cookie) => (requests) => requests.sentOnWire({ requestId, headers: { Cookie } });
const received = (cookie, statusCode) => (requests) =>
  requests.receivedOnWire({ requestId, headers: { "set-cookie": cookie }, statusCode });

function* interleavings(one, other) {
  if (!one.length || !other.length) return yield [...one, ...other];
  for (const rest of interleavings(one.slice(1), other)) yield [one[0], ...rest];
  for (const rest of interleavings(one, other.slice(1))) yield [other[0], ...rest];
}

function entriesAfter(events) {
  const requests = new Requests();
  for (const event of events) event(requests);
  return requests.ring.entries;
}

const cookies = ({ wire }) => [wire.sent?.headers.Cookie, wire.received?.headers["set-cookie"]];

test("each hop gets the headers of the wire, in whatever order the two processes report", () => {
  const page = [begin("/old"), begin("/new", redirect(true)), answer(true), finish];
  const wire = [sent("a"), received("b", 303), sent("c"), received("d", 200)];
  for (const events of interleavings(page, wire)) {
    assert.deepEqual(entriesAfter(events).flatMap(cookies), ["a", "b", "c", "d"]);
    assert.ok(entriesAfter(events).every(isComplete));
    assert.ok(!entriesAfter(events.slice(0, -1)).every(isComplete));
  }
});

test("a redirect from the cache gets none of the next hop's headers", () => {
  const page = [begin("/old"), begin("/new", redirect(false)), answer(true), finish];
  for (const events of interleavings(page, [sent("c"), received("d", 200)])) {
    assert.deepEqual(entriesAfter(events).flatMap(cookies), [undefined, undefined, "c", "d"]);
    assert.ok(entriesAfter(events).every(isComplete));
  }
});

test("an answer from the cache is complete without the wire's headers", () => {
  assert.ok(isComplete(entriesAfter([begin("/kept"), answer(false), finish])[0]));
});
