// Waiting until an element can take input, and the words for why it cannot.

import type { PageElement } from "../driver/element.ts";
import { Failure } from "../failure.ts";
import type { Fault, Needs } from "../page/action/target.ts";
import type { Page } from "../tabs/page.ts";

export const READY_MS = 2000;
/** However slow the machine, a refusal follows at least this many tries. */
const FEWEST_TRIES = 4;

/**
 * Returns at once if the element is as the action needs it, and else as soon as it is.
 * @param name How the agent named it.
 */
export function ready(element: PageElement, name: string, needs: Needs) {
  return retry(element.page, name, async () => {
    const { fault, label } = await element.ask("faultOf", element.key, needs);
    element.page.call.control = label;
    return fault;
  });
}

/**
 * The one loop in which an action waits for its element. It repeats `attempt` until that gives no fault, and refuses
 * the action if the time runs out or the element has become another thing.
 * @param attempt If it gives a fault, nothing has reached the page.
 */
export async function retry({ call }: Page, name: string, attempt: (tries: number) => Promise<Fault | undefined>) {
  let tries = 0;
  const isFinal = (fault: Fault | undefined) => !fault || fault.state === "stale";
  let fault = await call.poll(READY_MS, () => attempt(tries++), isFinal);
  while (!isFinal(fault) && tries < FEWEST_TRIES) fault = await attempt(tries++);
  if (fault) throw new Refusal(name, fault);
}

/** A failure that knows why the element could not take input. */
export class Refusal extends Failure {
  constructor(
    name: string,
    readonly fault: Fault,
  ) {
    super(reasonFor(name, fault));
  }
}

function reasonFor(name: string, { state, detail }: Fault) {
  const reasons = {
    stale: `${detail}`,
    hidden: `${name} is hidden, so it has no place on screen. Open whatever holds it first, or use form_input.`,
    disabled: `${name} is disabled. Do first what the page needs to enable it, such as filling in a field.`,
    "read-only": `${name} is read-only. Click it to see whether the page offers another way to set it.`,
    moving: `${name} keeps moving away from the pointer. Try again when the page has come to rest.`,
    covered: `The pointer cannot reach ${name}: ${detail} is in the way. Take a screenshot to see what covers it.`,
  };
  return reasons[state];
}
