// `ask_person`: hands a tab to the person for what only they can do. It needs nothing of the page, so it also works
// where the debugger cannot: on a certificate warning, or at the browser's own sign-in prompt.

import { debuggeeFor } from "../driver/debuggees.ts";
import { Failure } from "../failure.ts";
import { placeOf } from "../places.ts";
import { notePointed } from "../reading/shown.ts";
import { type Block, text } from "../result.ts";
import { applyBlocking } from "../sites/blocker.ts";
import { describeTab } from "../sites/describe.ts";
import { permit } from "../sites/permission.ts";
import { type Question, answer, ask, isOpen, questions, withdraw } from "../sites/questions.ts";
import type { Call } from "../state/call.ts";
import { type Member, ownerOf, saveSessions } from "../state/sessions.ts";
import { changed } from "../state/store.ts";
import { memberOf, withPage } from "../tabs/page.ts";
import { letPersonPoint } from "../tabs/pointing.ts";
import { needed } from "./args.ts";

const LONGEST_MESSAGE = 1000;
/** An answer that came between two calls waits this long for the second. */
const KEPT_MS = 10 * 60 * 1000;

const parked: WeakMap<Member, { question: Question; until: number }> = new WeakMap();

export async function askPerson(call: Call, args: ToolArguments["ask_person"]): Promise<Block[]> {
  const [tabId, message] = [needed(args, "tabId"), args.message];
  if (!message.trim() || message.length > LONGEST_MESSAGE) {
    throw new Failure(
      `The argument message must say what the person is to do, in up to ${LONGEST_MESSAGE} characters.`,
    );
  }
  const pick = args.pick === true;
  const member = memberOf(call, tabId);
  const tab = await call.race(chrome.tabs.get(tabId));
  await permit(call, tab.pendingUrl ?? tab.url ?? "");

  const earlier = parked.get(member);
  const answered = earlier?.question.answer && Date.now() < earlier.until ? [earlier.question] : [];
  let question = [...answered, ...questions].find(
    ({ request }) => request?.tabId === tabId && request.message === message && request.pick === pick,
  );
  if (!question) {
    withdraw(({ request }) => request?.tabId === tabId);
    member.disposable = false;
    await call.race(Promise.all([debuggeeFor(tabId).handToPerson(), saveSessions(), showUnlessTyping(tab)]));
    await call.race(applyBlocking());
    question = ask({ sessionId: call.session.id, request: { tabId, message, pick } });
    if (pick) void answerByPointing(question, tabId);
  }
  const asked = question;
  parked.set(member, { question, until: Date.now() + KEPT_MS });

  call.progress("waiting for the person");
  call.holdup = "Still waiting for the person: they have been asked in the browser, and have not answered.";
  call.effect = "Make the very same call again to keep waiting; they will not be asked twice.";
  await call.until(changed, () => !isOpen(asked));
  call.holdup = call.effect = undefined;
  parked.delete(member);

  memberOf(call, tabId);
  if (question.answer !== "yes") {
    const reply = question.answer ? `answered "Can't"` : "closed the question without an answer";
    throw new Failure(`The person ${reply}. Ask them in the conversation how to go on.`, { complete: true });
  }
  if (pick) return withPage(call, tabId, (page) => page.read("top", () => notePointed(page)).then(() => []));
  const { title, url } = describeTab(call.session, await call.race(chrome.tabs.get(tabId)));
  return [
    text(`The person answered "Done". The tab now shows ${url ? `${url} (${title})` : `another site ${title}`}.`),
  ];
}

async function answerByPointing(question: Question, tabId: number) {
  if (await letPersonPoint(tabId, () => isOpen(question))) answer(question.id, "yes");
  else withdraw((open) => open === question);
}

/**
 * Brings the tab to the front of its window, unless the person may be typing in a page of their own there. Their
 * keys would then land in the agent's page, so the question's own button shows it instead.
 */
async function showUnlessTyping({ id = -1, windowId }: chrome.tabs.Tab) {
  const { focused, tabs = [] } = await chrome.windows.get(windowId, { populate: true });
  const front = tabs.find(({ active }) => active);
  const isTheirs = front?.id !== undefined && !ownerOf(front.id) && placeOf(front.url ?? "").kind !== "blank";
  if (!(focused && isTheirs)) await chrome.tabs.update(id, { active: true });
}
