// The commands that act on a page: input, navigation and code. Only the gate imports this (`action/gate.ts`).

import type { Protocol } from "devtools-protocol";
import { messageOf } from "../failure.ts";
import type { Acts } from "../page/index.ts";
import type { Command, ParamsOf, ResultOf, Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import type { OnNode, PageElement } from "./element.ts";
import { type Answer, answerIn, libraryRequest, returned } from "./scripts.ts";
import { CUT_OFF, requireSameHold } from "./trouble.ts";

export type MouseInput = Protocol.Input.DispatchMouseEventRequest;
export type KeyInput = Protocol.Input.DispatchKeyEventRequest;
export type Input = ReturnType<typeof inputTo>;

/**
 * A function of the library that changes an element, made ready so that sending it needs no wait.
 * @param id Sent to the same library again with the same id, it only gives its answer again.
 */
export async function prepareAct<N extends keyof OnNode<Acts> & keyof Acts>(
  element: PageElement,
  name: N,
  args: OnNode<Acts>[N],
  id = crypto.randomUUID(),
) {
  const { page, frame } = element;
  const { losses, request } = await page.repeating(async () => ({
    losses: page.tab.losses,
    request: await libraryRequest(page.tab, frame, "once", name, [id, element, ...args]),
  }));
  return (input: Input) => {
    requireSameHold(page.tab, losses);
    // It stands for a click or a key. The browser lets a page ask "Leave site?" only after one of those.
    return input
      .call({ ...request, userGesture: true }, frame.target)
      .then((result) => answerIn(page.tab, frame, result)) as Promise<Answer<Acts[N]>>;
  };
}

/** @param requireOpen Called before each command, and throws if that must not be sent. */
export function inputTo(tab: Debuggee, requireOpen: () => void) {
  function send<M extends Command>(method: M, params?: ParamsOf<M>, target?: Target) {
    requireOpen();
    const debuggee = { tabId: tab.tabId, sessionId: target };
    const sending = chrome.debugger.sendCommand(debuggee, method, { ...params }) as Promise<ResultOf<M>>;
    if (method.startsWith("Input.")) tab.agentsInput.add(sending);
    return sending;
  }
  /** The browser hands a key to the page as soon as it gets the command, so a hold that ends after that loses nothing. */
  const sentAnyway = (error: unknown) => (CUT_OFF.test(messageOf(error)) ? undefined : Promise.reject(error));
  return {
    mouse: (event: MouseInput) => send("Input.dispatchMouseEvent", event),
    drag: (event: Protocol.Input.DispatchDragEventRequest) => send("Input.dispatchDragEvent", event),
    key: (event: KeyInput) => send("Input.dispatchKeyEvent", event).catch(sentAnyway),
    text: (text: string) => send("Input.insertText", { text }).catch(sentAnyway),
    navigate: (url: string) => send("Page.navigate", { url }),
    reload: () => send("Page.reload"),
    traverse: (entryId: number) => send("Page.navigateToHistoryEntry", { entryId }),
    answerDialog: (accept: boolean, promptText?: string) => send("Page.handleJavaScriptDialog", { accept, promptText }),
    evaluate: (request: Protocol.Runtime.EvaluateRequest, target?: Target) => send("Runtime.evaluate", request, target),
    call: (request: Protocol.Runtime.CallFunctionOnRequest, target: Target) =>
      send("Runtime.callFunctionOn", request, target).then(returned),
  };
}
