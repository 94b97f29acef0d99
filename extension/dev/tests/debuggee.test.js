import assert from "node:assert/strict";
import { test } from "node:test";

/** A browser whose debugger holds tabs, answers every command, and tells what it was sent. */
const browser = { held: new Set(), sent: [], injected: [], listeners: {} };
const event = (name) => ({ addListener: (listener) => (browser.listeners[name] = listener) });
globalThis.chrome = {
  debugger: {
    attach: async ({ tabId }) => void browser.held.add(tabId),
    detach: async ({ tabId }) => void browser.held.delete(tabId),
    async sendCommand({ tabId }, method) {
      browser.sent.push(`${tabId} ${method}`);
      return { frameTree: { frame: { id: "top", loaderId: "1", url: "https://a.example/" } } };
    },
    onEvent: event("event"),
    onDetach: event("detach"),
  },
  scripting: { executeScript: async ({ target, files }) => browser.injected.push(`${target.tabId} ${files}`) },
  webNavigation: { getAllFrames: async () => [] },
  webRequest: { onAuthRequired: event("auth") },
  tabs: { get: async () => ({ status: "complete" }) },
};
const { debuggeeFor, dropDebuggee } = await import("../../src/driver/debuggees.ts");
const { settings } = await import("../../src/state/settings.ts");

async function inCall(tabId) {
  const tab = debuggeeFor(tabId);
  tab.beginCall(() => {});
  await tab.attach();
  return tab;
}

async function idle(context) {
  context.mock.timers.tick(settings.idleSeconds * 1000);
  await new Promise(setImmediate);
}

test("the idle timer of a tab's last owner leaves its next owner's hold alone", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const old = await inCall(1);
  await dropDebuggee(1);
  // The call that was cut off ends only after the tab has left.
  old.endCall();
  const next = await inCall(1);
  await idle(context);
  assert.ok(browser.held.has(1));

  next.endCall();
  await idle(context);
  assert.ok(!browser.held.has(1));
});

test("a hold that the browser ends is taken again, but not one that the person ends", async () => {
  const tab = await inCall(2);
  for (const [reason, isHeld] of [
    ["target_closed", true],
    ["canceled_by_user", false],
  ]) {
    browser.held.delete(2);
    browser.listeners.detach({ tabId: 2 }, reason);
    await tab.regaining;
    assert.equal(browser.held.has(2), isHeld, reason);
  }
  assert.deepEqual(browser.injected.slice(-2), ["2 content/park.js", "2 content/let-go.js"]);
});

test("a flood of requests is stopped in its own tab, said so, and resumed by the next call", async () => {
  const [noisy] = [await inCall(3), await inCall(4)];
  browser.sent.length = 0;
  const hear = (tabId) => browser.listeners.event({ tabId }, "Network.dataReceived", {});
  for (let count = 0; count < 20_000; count++) hear(3);
  hear(4);
  assert.deepEqual(browser.sent, ["3 Network.disable"]);
  assert.ok(noisy.logs.requests.ring.shed);
  await noisy.flood.resumeForCall();
  assert.equal(browser.sent.at(-1), "3 Network.enable");
});
