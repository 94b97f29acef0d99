import assert from "node:assert/strict";
import { test } from "node:test";
import { Refs } from "../../src/state/refs.ts";

const from = (token, keyCount) => ({ token, frameId: `frame ${token}`, keyCount });

test("a tab never gives a number twice, across documents and a restart", async () => {
  let stored;
  const save = async (state) => (stored = structuredClone(state));
  const refs = new Refs(save);
  assert.equal(await refs.publish("ref_a_1 ref_a_2", from("a", 2)), "ref_1 ref_2");
  assert.equal(await refs.publish("ref_b_1", from("b", 1)), "ref_3");
  assert.equal(await refs.publish("ref_a_2 ref_a_3", from("a", 3)), "ref_2 ref_4");
  await new Promise((resolve) => setTimeout(resolve));

  const restarted = new Refs(save, stored);
  assert.deepEqual(restarted.lookUp("ref_4"), { token: "a", frameId: "frame a", key: 3 });
  assert.equal(await restarted.publish("ref_c_1", from("c", 1)), "ref_105");
  for (const unknown of ["ref_106", "ref_0", "ref_01", "1", ""]) assert.equal(restarted.lookUp(unknown), undefined);
});

test("a number that was given out and never stored is not given again", async () => {
  let stored;
  const refs = new Refs(async (state) => (stored ??= structuredClone(state)));
  await refs.publish("ref_a_1", from("a", 1));
  assert.equal(await refs.publish("ref_b_1", from("b", 1)), "ref_2");

  const restarted = new Refs(async () => {}, stored);
  assert.equal(await restarted.publish("ref_a_1 ref_a_2", from("a", 2)), "ref_1 ref_102");
  assert.equal(restarted.lookUp("ref_2"), undefined);
});

test("numbers go on from those that an earlier version stored", async () => {
  const refs = new Refs(async () => {}, { next: 40, documents: [] });
  assert.equal(
    await refs.publish("ref_a_1, and a page's own ref_x_1", from("a", 1)),
    "ref_40, and a page's own ref_x_1",
  );
});

test("what is stored does not grow with the pages that a tab has left", async () => {
  let stored;
  const refs = new Refs(async (state) => (stored = structuredClone(state)));
  const read = (token, frameId) => refs.publish(`ref_${token}_1`, { token, frameId, keyCount: 1 });
  const [around, returnedTo] = [await read("around", "top"), await read("list", "inner")];
  let latest;
  for (let page = 0; page < 300; page++) {
    await read("list", "inner");
    latest = await read(`item${page}`, "inner");
  }
  await new Promise((resolve) => setTimeout(resolve));

  assert.equal(stored.runs.length, 11);
  assert.equal(refs.lookUp("ref_3").token, "item0");
  const restarted = new Refs(async () => {}, stored);
  assert.deepEqual(
    [around, returnedTo, latest, "ref_3"].map((ref) => restarted.lookUp(ref)?.token),
    ["around", "list", "item299", undefined],
  );
});
