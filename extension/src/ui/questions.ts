// The cards that ask the person, in the question window and in the popup.

import type { Answer } from "../sites/questions.ts";
import type { View } from "./backend.ts";
import { button, element, fill, send } from "./dom.ts";

export type Question = View["questions"][number];

/** Buttons wake this long after the cards change, so that a click meant for one card cannot answer another. */
const WAKE_MS = 500;

const ANSWERS: Record<"site" | "request" | "browser", [string, Answer][]> = {
  site: [
    ["Allow once", "once"],
    ["Always allow", "always"],
    ["Never", "never"],
  ],
  request: [
    ["Done", "yes"],
    ["Can't", "no"],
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
  const { agent, machine, site, inside, request, tabSite } = question;
  const asks = (what: string) =>
    element("p", "", element("bdi", "agent", agent), machine && element("bdi", "", ` on ${machine}`), what);
  const subject = site
    ? [
        asks(" wants to read and act on"),
        element("p", "site", site),
        element("p", "muted", inside ? `It is embedded in a page of ${inside}.` : "It would be signed in as you are."),
      ]
    : request
      ? [
          asks(" asks for your help in its tab"),
          element("p", "site", tabSite || "(a blank page)"),
          element("p", "muted", "The agent wrote this, not tabrelay or the site:"),
          element("blockquote", "", request.message),
          button("Show the tab", () => send("showTab", request.tabId), "link"),
        ]
      : [asks(" asks: use this browser?")];
  return element("section", "card question", ...subject, choices([question]));
}

function choices(questions: Question[]) {
  const answers = ANSWERS[questions[0]?.site ? "site" : questions[0]?.request ? "request" : "browser"];
  const buttons = answers.map(([label, given]) => {
    const choice = button(label, () => questions.forEach(({ id }) => send("answer", id, given)), given);
    choice.disabled = true;
    setTimeout(() => (choice.disabled = false), WAKE_MS);
    return choice;
  });
  return element("div", "row", ...buttons);
}
