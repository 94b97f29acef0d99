import type { Block } from "./result.ts";

export const DETACHED =
  "The tab was closed, or its page was replaced. Call tabs_context_mcp to see the tabs as they are now.";

/** A failure whose message is written for the agent: what went wrong, and one next step. */
export class Failure extends Error {
  readonly complete;
  readonly before;
  /**
   * @param options `complete`: the message already says whether the action ran. `before`: output from before the
   * failure.
   */
  /** Notes on what else happened in the tab, which follow the message. */
  readonly after: string[] = [];

  constructor(message: string, { complete = false, before = [] }: { complete?: boolean; before?: Block[] } = {}) {
    super(message);
    this.complete = complete;
    this.before = before;
  }
}

/** The text of anything thrown. The debugger's errors arrive as JSON inside the message. */
export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  try {
    return String(JSON.parse(message).message ?? message);
  } catch {
    return message;
  }
}

/** Anything thrown, in words for the agent. */
export function failureOf(error: unknown) {
  if (error instanceof Failure) return error;
  const message = messageOf(error);
  // A command can fail because its tab has gone before the event arrives that says so.
  if (/Detached while|No tab with|target (navigated or )?closed/i.test(message)) return new Failure(DETACHED);
  return new Failure(`The browser reported: ${message.replace(/\.$/, "")}. Take a screenshot to see the tab's state.`);
}

/** For clean-up whose subject may be gone already, such as a tab that the person has closed. */
export function ignore() {
  return undefined;
}
