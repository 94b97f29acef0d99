/** A failure whose message is written for the agent: what went wrong, and one next step. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {{complete?: boolean, before?: import("./tools/result.js").Block[]}} [options] `complete`: the
   *   message already says whether the action ran. `before`: output from before the failure.
   */
  constructor(message, { complete = false, before = [] } = {}) {
    super(message);
    this.complete = complete;
    this.before = before;
  }
}

/**
 * The text of anything thrown. The debugger's errors arrive as JSON inside the message.
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  try {
    return String(JSON.parse(message).message ?? message);
  } catch {
    return message;
  }
}

/** For clean-up whose subject may be gone already, such as a tab that the person has closed. */
export function ignore() {
  return undefined;
}
