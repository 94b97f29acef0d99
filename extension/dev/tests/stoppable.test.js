import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import { parseScript, withInsertions } from "../../src/driver/script-text.ts";
import { STOPPABLE, stopsIn } from "../../src/driver/stoppable.ts";
import { STOP_EVENT } from "../../src/page/own-world/events.ts";
import install from "../../src/page/own-world/stoppable.ts";

const page = new EventTarget();
Object.assign(globalThis, { window: globalThis, addEventListener: page.addEventListener.bind(page) });
install(STOPPABLE);
const stoppableForm = (code) => withInsertions(code, stopsIn(parseScript(code)));
const run = (code, given = {}) =>
  runInNewContext(stoppableForm(code), { ...given, [Symbol.for(STOPPABLE)]: globalThis[Symbol.for(STOPPABLE)] });
const turn = () => new Promise(setImmediate);

test("a script means the same once it is stoppable, also where nothing can stop it", async () => {
  const bodies = [
    "return await(1), await await 2",
    "return (await [3])[0] + await Promise.resolve(1).then((0, (n) => n + 1))",
    "return Promise.reject(4).then(...[null]).then(undefined, async (n) => await n)",
    "let sum = 0; for await (const n of [1, Promise.resolve(2)]) sum += n; return sum",
    "try { await Promise.reject(5) } catch (n) { return `${await n} await x` } // await y",
    "const a = 1\nawait a\nreturn a",
    "return Promise.resolve(6).then(await Promise.resolve(String))",
  ];
  for (const body of bodies) {
    const code = `(async () => {${body}\n})()`;
    const expected = await runInNewContext(code);
    assert.equal(await run(code), expected, body);
    assert.equal(await runInNewContext(stoppableForm(code)), expected, body);
    assert.equal(stoppableForm(code).split("\n").length, code.split("\n").length);
  }
});

test("code with no wait, or with a syntax error, is left as it is", () => {
  for (const code of ["document.title", "'await x'", "await ("]) assert.equal(stoppableForm(code), code);
});

test("a listener can be removed, and none is called after a stop", async () => {
  const [target, heard] = [new EventTarget(), []];
  const code = `const gone = () => heard.push("gone");
    target.addEventListener("x", gone); target.addEventListener("x", () => heard.push("kept"));
    target.removeEventListener("x", gone)`;
  run(code, { target, heard });
  target.dispatchEvent(new Event("x"));
  page.dispatchEvent(new Event(STOP_EVENT));
  target.dispatchEvent(new Event("x"));
  assert.deepEqual(heard, ["kept"]);
});

test("a function that a script has left in the page still serves it after a stop", async () => {
  const done = [];
  const wrapper = run("async (n) => { await turn(); done.push(n) }", { turn, done });
  void wrapper("before");
  page.dispatchEvent(new Event(STOP_EVENT));
  await wrapper("after");
  assert.deepEqual(done, ["after"]);
});
