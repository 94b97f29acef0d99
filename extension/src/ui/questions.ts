// The cards that ask the person, in the question window and in the popup.

import type { Answer } from "../sites/questions.ts";
import type { View } from "./backend.ts";
import { button, element, fill, send } from "./dom.ts";

export type Question = View["questions"][number];

/** Buttons wake this long after the cards change, so that a click meant for one card cannot answer another. */
const WAKE_MS = 500;

const ANSWERS: Record<"site" | "request" | "pick" | "consent" | "browser", [string, Answer][]> = {
  site: [
    ["Allow once", "once"],
    ["Always allow", "always"],
    ["Never", "never"],
    ["Read only", "read"],
    ["Ask before each action", "ask"],
  ],
  request: [
    ["Done", "yes"],
    ["Can't", "no"],
  ],
  pick: [["Can't", "no"]],
  consent: [
    ["Allow this", "yes"],
    ["Refuse this", "no"],
  ],
  browser: [
    ["Use this browser", "yes"],
    ["Not this one", "no"],
  ],
};

export function showQuestions(questions: Question[]) {
  fill("questions", questions, () => {
    const frames = questions.filter(({ inside }) => inside);
    const all = element(
      "section",
      "card question",
      element("p", "", `All ${frames.length} embedded sites:`),
      choices(frames),
    );
    return [...questions.map(card), ...(frames.length > 2 ? [all] : [])];
  });
}

function card(question: Question) {
  return element("section", "card question", ...subjectOf(question), choices([question]));
}

function subjectOf({ agent, machine, site, inside, request, consent, tabSite }: Question) {
  const asks = (what: string) =>
    element("p", "", element("bdi", "agent", agent), machine && element("bdi", "", ` on ${machine}`), what);
  if (site) {
    return [
      asks(" wants to read and act on"),
      element("p", "site", site),
      element("p", "muted", inside ? `It is embedded in a page of ${inside}.` : "It would be signed in as you are."),
    ];
  }
  if (consent) {
    return [
      asks(` ${consent.wants}`),
      element("p", "site", consent.site),
      consent.items.length > 0 && quote(...consent.items.map((item) => element("p", "", item))),
      element("p", "muted", consent.note),
    ];
  }
  if (!request) return [asks(" asks: use this browser?")];
  return [
    asks(
      request.pick
        ? " asks you to click on something in its tab. The page will not get the click."
        : " asks for your help in its tab",
    ),
    element("p", "site", tabSite || "(a blank page)"),
    element("p", "muted", "The agent wrote this, not tabrelay or the site:"),
    quote(request.message),
    button("Show the tab", () => send("showTab", request.tabId), "link"),
  ];
}

function quote(...parts: (Node | string)[]) {
  return element("blockquote", "", ...parts);
}

function choices(questions: Question[]) {
  const kind = (["site", "request", "consent"] as const).find((one) => questions[0]?.[one]);
  const answers = ANSWERS[questions[0]?.request?.pick ? "pick" : (kind ?? "browser")];
  const buttons = answers.map(([label, given]) => {
    const choice = button(label, () => questions.forEach(({ id }) => send("answer", id, given)), given);
    choice.disabled = true;
    setTimeout(() => (choice.disabled = false), WAKE_MS);
    return choice;
  });
  return element("div", "row wrapping", ...buttons);
}
