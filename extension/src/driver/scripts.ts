// Calling the library of `page/index.ts`. It is installed when a call finds it missing.

import type { Protocol } from "devtools-protocol";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { Acts, Queries, Spelled } from "../page/index.ts";
import { refsOf } from "../state/refs.ts";
import type { Debuggee } from "./debuggee.ts";
import type { Driver } from "./driver.ts";
import type { Frame } from "./frames.ts";
import { sourceOf } from "./sources.ts";
import { HOLD_LOST, REPLACED } from "./trouble.ts";

export type Answer<F extends (...args: never[]) => unknown> = Awaited<ReturnType<F>>;
export type CallOptions = Pick<Protocol.Runtime.CallFunctionOnRequest, "objectGroup" | "serializationOptions">;

const MISSING = "tabrelay: no library";
const MOST_TIDYINGS = 5;
/** These go on from where they were, so one whose answer is lost with a hold must not run again. */
const ADVANCING: Set<keyof Queries> = new Set([
  "afterKey",
  "beginSweep",
  "endGuard",
  "endSweep",
  "goOnReading",
  "measurePanels",
  "scrollOptions",
  "sweepOn",
]);
const CALLER = `function (form, name, ...args) {
  if (globalThis.tabrelay?.document !== document) globalThis.tabrelayInstall?.();
  return globalThis.tabrelay?.document === document ? globalThis.tabrelay[form](name, args) : "${MISSING}";
}`;

/** An argument that stands for an object in the page. */
interface Handle {
  handle(): Promise<string | undefined>;
}

function isHandle(argument: unknown): argument is Handle {
  return typeof (argument as Partial<Handle> | undefined)?.handle === "function";
}

/** The request that calls a function of the library. With a handle among `args`, it runs in that handle's document. */
export async function libraryRequest(
  tab: Debuggee,
  frame: Frame,
  form: "value" | "json" | "once",
  name: keyof Queries | keyof Acts,
  args: unknown[],
) {
  const given: Protocol.Runtime.CallArgument[] = await Promise.all(
    [form, name, ...args].map(async (value) => (isHandle(value) ? { objectId: await value.handle() } : { value })),
  );
  const objectId = given.find((argument) => argument.objectId)?.objectId;
  const where = objectId ? { objectId } : { executionContextId: await tab.worldOf(frame) };
  return {
    ...where,
    functionDeclaration: CALLER,
    arguments: given,
    awaitPromise: true,
    returnByValue: form !== "value",
  };
}

/** Calls a function of the library, and gives the debugger's description of its value. */
export function callLibrary(
  page: Driver,
  frame: Frame,
  form: "value" | "json" | "once",
  name: keyof Queries,
  args: unknown[],
  options: CallOptions = {},
) {
  if (options.objectGroup) page.tab.handles.heldIn.add(frame.target);
  return page.repeating(async () => {
    const request = { ...(await libraryRequest(page.tab, frame, form, name, args)), ...options };
    const send = async (sent: Protocol.Runtime.CallFunctionOnRequest) =>
      returned(await page.tab.send("Runtime.callFunctionOn", sent, frame.target));
    const result = await send(request);
    if (result.value !== MISSING) return result;
    return (await Promise.all([send({ ...request, functionDeclaration: sourceOf("index") }), send(request)]))[1];
  });
}

export async function askLibrary(page: Driver, frame: Frame, name: keyof Queries, args: unknown[]) {
  return answerIn(page.tab, frame, await callLibrary(page, frame, ...questionOf(name, args)));
}

/** A call of the library that may be sent again. */
function questionOf(name: keyof Queries, args: unknown[]): ["json" | "once", keyof Queries, unknown[]] {
  return ADVANCING.has(name) ? ["once", name, [crypto.randomUUID(), ...args]] : ["json", name, args];
}

/**
 * For a function with no value, in a document that has the library. It resolves once the call has been sent, as a page
 * takes commands in their order, and so runs it before any that follows.
 */
export async function tellLibrary(page: Driver, frame: Frame, name: keyof Queries, args: unknown[]) {
  const request = await page.repeating(() => libraryRequest(page.tab, frame, "value", name, args));
  page.tab.send("Runtime.callFunctionOn", request, frame.target).catch(ignore);
}

/** Asks again if the hold ends meanwhile, or a guard or a cover would stay on the page. */
export async function tidyWithLibrary(tab: Debuggee, frame: Frame, name: keyof Queries, args: unknown[]) {
  const question = questionOf(name, args);
  for (let attempt = 1; attempt <= MOST_TIDYINGS; attempt++) {
    try {
      await (attempt === 1 ? tab.regaining : tab.ping());
      const request = await libraryRequest(tab, frame, ...question);
      return await answerIn(tab, frame, returned(await tab.send("Runtime.callFunctionOn", request, frame.target)));
    } catch (error) {
      if (!tab.isHeld || !HOLD_LOST.test(messageOf(error))) break;
    }
  }
  return undefined;
}

/** The value that the library has spelled, with refs for its placeholders. */
export async function answerIn(
  tab: Debuggee,
  frame: Frame,
  { value }: Protocol.Runtime.RemoteObject,
): Promise<unknown> {
  if (value === MISSING) throw new Failure(REPLACED);
  const { answer, token, keyCount }: Spelled = value;
  return JSON.parse(await (await refsOf(tab.tabId)).publish(answer, { token, keyCount, frameId: frame.id }))[0];
}

/** What a function returned. If it threw, so does this. */
export function returned({ result, exceptionDetails }: Protocol.Runtime.CallFunctionOnResponse) {
  if (!exceptionDetails) return result;
  throw new Error(exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text);
}
