// `choose_browser`: asks the person whether this is the browser that the agent should use.

import { Failure } from "../failure.ts";
import { type Block, text } from "../result.ts";
import { ask, isOpen, withdraw } from "../sites/questions.ts";
import type { Call } from "../state/call.ts";
import { changed } from "../state/store.ts";

export async function chooseBrowser(call: Call): Promise<Block[]> {
  const question = ask({ sessionId: call.session.id });
  call.progress("waiting for approval");
  call.holdup = "The person has not chosen a browser. Ask them to look at the one they want, then try again.";
  try {
    await call.until(changed, () => !isOpen(question));
  } finally {
    withdraw((open) => open === question);
  }
  if (question.answer !== "yes") throw new Failure("The person did not choose this browser.", { complete: true });
  return [text("The person chose this browser.")];
}
