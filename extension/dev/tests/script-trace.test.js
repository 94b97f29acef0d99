import assert from "node:assert/strict";
import { test } from "node:test";
import { createContext, runInContext, runInNewContext } from "node:vm";

import { parseScript, withInsertions } from "../../src/driver/script-text.ts";
import { ScriptTrace } from "../../src/driver/script-trace.ts";
import { stopsIn } from "../../src/driver/stoppable.ts";

function traced(trace, code) {
  const script = parseScript(code);
  return withInsertions(code, [...trace.marksIn(script, code), ...stopsIn(script)]);
}

test("a script that leaves a trace gives the same value, which can be fetched", () => {
  const scripts = [
    "'alone'",
    "'use strict'; (function () { return this })()",
    "const a = 2\na + 1 // done",
    "1, 2;",
    "({ then: (f) => f() }).then(() => 3)",
    "var b = 1; b++ /* twice */ ;",
    "function f() { return 4 }\n(f)()",
  ];
  for (const code of scripts) {
    const [trace, page] = [new ScriptTrace(), createContext()];
    assert.equal(runInContext(traced(trace, code), page), runInNewContext(code), code);
    assert.equal(runInContext(trace.fate, page), "has a value");
    assert.equal(runInContext(ScriptTrace.VALUE, page), runInNewContext(code), code);
  }
});

test("a script that threw, or ends in no expression, is not said never to have begun", () => {
  for (const code of ["let a = 1", "if (true) 5", "1; missing()"]) {
    const [trace, page] = [new ScriptTrace(), createContext()];
    if (code.includes("missing")) assert.throws(() => runInContext(traced(trace, code), page));
    else assert.equal(runInContext(traced(trace, code), page), runInNewContext(code));
    assert.equal(runInContext(trace.fate, page), "unknown");
  }
});

test("a script that was found never to have begun cannot begin later", () => {
  const [trace, page] = [new ScriptTrace(), createContext({ runs: 0 })];
  assert.equal(runInContext(trace.fate, page), "never began");
  assert.throws(() => runInContext(traced(trace, "runs++"), page));
  assert.equal(page.runs, 0);
});
