// Asks the person whether an agent may do one particular thing.
//
// The question outlives its call, so that a retry joins it. An answer serves one call, and only one that wants the very
// thing that was shown.

import { Failure } from "../failure.ts";
import type { Call } from "../state/call.ts";
import type { Session } from "../state/sessions.ts";
import { changed } from "../state/store.ts";
import { type Consent, type Question, ask, isOpen } from "./questions.ts";

/** How long an answer waits for its agent to come back. */
const KEPT_MS = 5 * 60 * 1000;

/** Each session's questions whose answer no call has taken, with when a call last waited for them. */
const unused = new WeakMap<Session, Map<Question, number>>();

/** Returns only on the person's yes. The page may have changed by then. */
export async function requireConsent(call: Call, consent: Consent) {
  const asked = unused.get(call.session) ?? new Map<Question, number>();
  unused.set(call.session, asked);
  for (const [old, waitedAt] of asked) {
    if (!isOpen(old) && (!old.answer || Date.now() - waitedAt > KEPT_MS)) asked.delete(old);
  }
  call.check();
  const isSame = (other: Question) => JSON.stringify(other.consent) === JSON.stringify(consent);
  const question = [...asked.keys()].find(isSame) ?? ask({ sessionId: call.session.id, consent });
  asked.set(question, Date.now());
  call.progress("waiting for approval");
  call.holdup =
    "Still waiting for approval: the person has been asked in the browser and has not answered. " +
    "Make the same call again to keep waiting; they will not be asked twice.";
  await call.until(changed, () => !isOpen(question));
  call.holdup = undefined;
  // Two equal calls can wait on one question, and the yes is for one.
  if (!asked.delete(question)) return requireConsent(call, consent);
  if (question.answer === "yes") return;
  throw new Failure(
    question.answer
      ? "The person said no to this. Do not try it another way; ask them what they want instead."
      : "The person closed the question without an answer. Ask them before trying again.",
  );
}
