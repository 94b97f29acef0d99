// Running code in a page: an agent's own, and the little of tabrelay's that has to run among the page's scripts.

import type { Protocol } from "devtools-protocol";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { AskingCommand, ParamsOf } from "./commands.ts";
import type { Driver } from "./driver.ts";
import type { PageElement } from "./element.ts";
import type { Frame } from "./frames.ts";
import type { Input } from "./input.ts";
import { parseScript, withInsertions } from "./script-text.ts";
import { type Fate, ScriptTrace } from "./script-trace.ts";
import { returned } from "./scripts.ts";
import { callOf, sourceOf } from "./sources.ts";
import { STOPPABLE, stopsIn } from "./stoppable.ts";
import { requireSameHold } from "./trouble.ts";
import { show, showWhole } from "./values.ts";

const SCRIPT_HANDLES = "tabrelay-script";
/** How long a script whose answer was lost is given to end. */
const LATE_VALUE_MS = 2000;
const HANDED = "tabrelay.element";

/** `type` is what `typeof` says of the value. `unreadable` is why a script that has ended gives none. */
export type Evaluated = { value: string; type: string } | { thrown: string } | { unreadable: string };

/** Where handles were made, and the tab's count of lost holds at the time. */
type HandleSource = { page: Driver; frame: Frame; losses: number };

/**
 * Gives what the gate is to send to run an agent's code. The code runs in the very context whose site was checked, so
 * a page that moves at that moment takes the code with it and cannot pass it on to the next site.
 * @param limit The value is cut a little past this many characters.
 * @param element The code then runs in this element's frame, and knows it as `element`.
 */
export async function prepareScript(page: Driver, code: string, limit: number, element?: PageElement) {
  const { call, tab } = page;
  const frame = element?.frame ?? page.top;
  // A page with no scripts of its own has no context until one is asked for.
  if (element) await handOver(element);
  else if (!tab.frames.mainContext(frame.id)) await page.send("Runtime.evaluate", { expression: "0" });
  const uniqueContextId = tab.frames.mainContext(frame.id)?.uniqueId;
  if (!uniqueContextId) throw new Failure("The page is being replaced. Try again.");
  const script = parseScript(code);
  const stops = stopsIn(script);
  if (stops.length) await listenForStops(page, uniqueContextId, frame);
  const trace = tab.mayLoseHold && code !== ScriptTrace.VALUE && script.body.length ? new ScriptTrace() : undefined;
  const runnable = withInsertions(code, [...(trace?.marksIn(script, code) ?? []), ...stops]);
  const run = (source: string) => page.send("Runtime.evaluate", { expression: source, uniqueContextId }, frame);
  // Blocks keep the name from the page's own scripts, and leave the code's lines and its value as they are.
  const expression = element ? `{ const element = globalThis[Symbol.for("${HANDED}")](); { ${runnable}\n} }` : runnable;
  const send = async (input: Input): Promise<Evaluated> => {
    const ended = Promise.withResolvers<void>();
    // A script that waits for a dialog outlasts its call, and goes on once that is answered.
    const stop = () => void (tab.dialog || tab.scripts.stop(ended.promise));
    call.signal.addEventListener("abort", stop);
    let mayHoldHandles = true;
    const handles = { page, frame, losses: tab.losses };
    try {
      const options = {
        objectGroup: SCRIPT_HANDLES,
        replMode: true,
        awaitPromise: true,
        timeout: call.atMost(Infinity),
      };
      let { result, exceptionDetails } = await input.evaluate(
        { expression, uniqueContextId, ...options },
        frame.target,
      );
      mayHoldHandles = Boolean(element ?? exceptionDetails ?? result.objectId);
      if (!exceptionDetails && result.subtype === "promise" && result.objectId)
        ({ result, exceptionDetails } = await sendWith(handles, "Runtime.awaitPromise", {
          promiseObjectId: result.objectId,
        }));
      if (exceptionDetails) {
        const { exception, text } = exceptionDetails;
        if (!exception) return { thrown: text };
        const written = await spell(handles, exception, limit).catch(ignore);
        return { thrown: written === undefined ? show(exception) : showWhole(exception, written) };
      }
      try {
        return { value: (await spell(handles, result, limit)) ?? show(result), type: result.type };
      } catch (error) {
        if (error instanceof Failure) throw error;
        return { unreadable: messageOf(error) };
      }
    } finally {
      ended.resolve();
      call.signal.removeEventListener("abort", stop);
      if (mayHoldHandles)
        tab.afterReply(() =>
          tab.send("Runtime.releaseObjectGroup", { objectGroup: SCRIPT_HANDLES }, frame.target).catch(ignore),
        );
    }
  };

  /** The code to run in place of this one once its answer has been lost, if there is any that is safe. */
  async function substitute() {
    // Fetching a value again does no harm.
    if (code === ScriptTrace.VALUE) return code;
    if (!trace) return undefined;
    const look = async (): Promise<Fate> => (await run(trace.fate)).result.value;
    const fate = await call.poll(LATE_VALUE_MS, look, (found) => found !== "unknown");
    return fate === "never began" ? code : fate === "has a value" ? ScriptTrace.VALUE : undefined;
  }
  const tidy = () =>
    trace &&
    tab.afterReply(() =>
      tab.send("Runtime.evaluate", { expression: trace.erase, uniqueContextId }, frame.target).catch(ignore),
    );
  return { send, substitute, tidy };
}

/** Leaves an element where code in its page's own world can take it from. */
function handOver({ page, frame, backendNodeId }: PageElement) {
  return page.repeating(async () => {
    const node = { backendNodeId, objectGroup: SCRIPT_HANDLES };
    const { objectId } = (await page.tab.send("DOM.resolveNode", node, frame.target)).object;
    const request = {
      functionDeclaration: sourceOf("own-world/hand-over"),
      arguments: [{ objectId }, { value: HANDED }],
    };
    returned(await page.tab.send("Runtime.callFunctionOn", { ...request, objectId }, frame.target));
  });
}

async function listenForStops(page: Driver, uniqueContextId: string, frame: Frame) {
  for (const source of page.tab.frames.sources(frame.id)) page.tab.scripts.sources.add(source);
  await page.send("Runtime.evaluate", { expression: callOf("own-world/stoppable", STOPPABLE), uniqueContextId }, frame);
}

/** Sends a command that names a handle. The next hold may give the same one to something else, so it is not sent again. */
function sendWith<M extends AskingCommand>({ page, frame, losses }: HandleSource, method: M, params: ParamsOf<M>) {
  return page.repeating(() => {
    requireSameHold(page.tab, losses);
    return page.tab.send(method, params, frame.target);
  });
}

async function spell(source: HandleSource, { objectId, type }: Protocol.Runtime.RemoteObject, limit: number) {
  if (!objectId || type !== "object") return undefined;
  const request = { functionDeclaration: sourceOf("own-world/value"), arguments: [{ objectId }, { value: limit }] };
  return String(returned(await sendWith(source, "Runtime.callFunctionOn", { ...request, objectId })).value);
}

/** Has a frame's own world follow what the next input sets going there (`page/own-world/causes.ts`). */
export async function followCausesIn(page: Driver, frame: Frame, hovers: boolean) {
  const executionContextId = page.tab.frames.mainContext(frame.id)?.id;
  if (executionContextId === undefined) return;
  const request = { functionDeclaration: sourceOf("own-world/causes"), arguments: [{ value: hovers }] };
  await page.send("Runtime.callFunctionOn", { ...request, executionContextId }, frame);
}

/** Whether each line matches. A pattern can take for ever, so the tab runs it, and throws after `ms`. */
export async function matchInPage(page: Driver, lines: string[], pattern: string, ms: number): Promise<boolean[]> {
  const expression = `${JSON.stringify(lines)}.map(RegExp.prototype.test, new RegExp(${JSON.stringify(pattern)}, "i"))`;
  const contextId = await page.repeating(() => page.tab.worldOf(page.top));
  return (await page.send("Runtime.evaluate", { expression, contextId, returnByValue: true, timeout: ms })).result
    .value;
}
