// The requests that the browser holds back for the extension to decide on.

import type { Protocol } from "devtools-protocol";
import { knownDebuggee } from "./debuggees.ts";
import { type MockPolicy, answerPaused } from "./mocks.ts";
import { answerStandIn } from "./stand-in.ts";

export function answerHeldRequests(mayMock: MockPolicy) {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    const tab = method === "Fetch.requestPaused" && knownDebuggee(tabId ?? -1);
    const paused = params as unknown as Protocol.Fetch.RequestPausedEvent;
    if (tab && !answerStandIn(tab, paused))
      void tab.fence.paused(paused, sessionId, () => answerPaused(tab, paused, sessionId, mayMock));
  });
}
