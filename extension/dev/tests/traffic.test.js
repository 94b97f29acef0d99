import assert from "node:assert/strict";
import { test } from "node:test";
import { Requests, faultOfRequest } from "../../src/driver/requests.ts";
import { Traffic } from "../../src/driver/traffic.ts";

const LOAD = { at: 0 };

function tab() {
  const log = new Requests();
  const traffic = new Traffic(log);
  let [count, hasActed] = [0, true];
  return {
    log,
    traffic,
    begin: () => traffic.begin(() => hasActed),
    start(path, now, { caused = false, type = "Fetch", acted = true } = {}) {
      const requestId = String(++count);
      const initiator = { stack: { callFrames: [{ functionName: caused ? "tabrelayCaused" : "load" }] } };
      const request = { method: "GET", url: `https://a.test${path}`, headers: {} };
      const event = { requestId, request, type, initiator, loaderId: "L", frameId: "F", documentURL: "" };
      hasActed = acted;
      traffic.began(log.began(event, { sources: [], load: LOAD }), now);
      return requestId;
    },
    finish: (requestId) => log.finished(requestId),
    awaited: (now) => traffic.pending(now).map(({ url }) => new URL(url).pathname),
  };
}

test("a new request is awaited until it ends, but not one from before the input, nor a picture", () => {
  const { begin, start, finish, awaited } = tab();
  start("/earlier", 0);
  begin();
  start("/while-aiming", 1, { acted: false });
  start("/logo", 2, { type: "Image" });
  const save = start("/save", 3);
  assert.deepEqual(awaited(4000), ["/save"]);
  finish(save);
  assert.deepEqual(awaited(4000), []);
});

test("a poll is not awaited, unless the input itself asks for the same address", () => {
  const { begin, start, finish, awaited } = tab();
  finish(start("/api?at=1", 0));
  finish(start("/api?at=2", 1000));
  begin();
  start("/api?at=3", 2000);
  assert.deepEqual(awaited(2000), []);
  start("/api", 2001, { caused: true });
  assert.deepEqual(awaited(2001), ["/api"]);
});

test("what a page once loaded twice is no poll", () => {
  const { begin, start, finish, awaited } = tab();
  finish(start("/items", 0));
  finish(start("/items", 50));
  begin();
  start("/items", 3000);
  assert.deepEqual(awaited(3000), ["/items"]);
});

test("the next round of a long poll is not awaited", () => {
  const { begin, start, finish, awaited } = tab();
  const first = start("/events/1", 0);
  begin();
  finish(first);
  start("/events/2", 30_000);
  assert.deepEqual(awaited(30_000), []);
});

test("a poll that begins during the action is given up, and parts that load together are not", () => {
  const { begin, start, finish, awaited } = tab();
  begin();
  finish(start("/status", 0));
  finish(start("/status", 100));
  start("/status", 200);
  for (const part of [1, 2, 3, 4]) start(`/part/${part}`, 200);
  assert.deepEqual(awaited(200), ["/part/1", "/part/2", "/part/3", "/part/4"]);
});

test("a response that has fallen silent is over, and its bad status is kept", () => {
  const { log, traffic, begin, start, awaited } = tab();
  begin();
  const requestId = start("/save", 0);
  log.answered(requestId, { status: 503, headers: {} }, false);
  log.heardFrom(requestId, 100);
  assert.deepEqual([awaited(200), awaited(900)], [["/save"], []]);
  assert.equal(faultOfRequest(traffic.made()[0]), "503");
});

test("a new document ends the old one's requests", () => {
  const { log, begin, start, awaited } = tab();
  begin();
  start("/save", 0);
  log.abandon("other");
  assert.deepEqual(awaited(1), ["/save"]);
  log.abandon();
  assert.deepEqual(awaited(2), []);
});

test("a new page is starting while it fetches by itself, and between parts that it fetches in turn", () => {
  const { log, traffic, start, finish } = tab();
  const answer = (id, now) => {
    log.answered(id, { status: 200, headers: {} }, false);
    log.heardFrom(id, now);
    finish(id);
  };
  assert.equal(traffic.isStarting(LOAD, 0), false);
  const first = start("/a", 10);
  assert.equal(traffic.isStarting(LOAD, 20), true);
  answer(first, 30);
  assert.equal(traffic.isStarting(LOAD, 40), false);
  answer(start("/b", 50), 60);
  answer(start("/c", 70), 80);
  assert.equal(traffic.isStarting(LOAD, 200), true);
  assert.equal(traffic.isStarting({ at: 100 }, 200), false);
  assert.equal(traffic.isStarting(LOAD, 1000), false);
  start("/clicked", 1000, { caused: true });
  assert.equal(traffic.isStarting(LOAD, 1010), false);
  start("/late", 11_000);
  assert.equal(traffic.isStarting(LOAD, 11_010), false);
});
