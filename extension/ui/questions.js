// The cards that ask the person, in the question window and in the popup.

import { button, element, fill, send } from "./dom.js";

/** @typedef {import("./backend.js").View["questions"][number]} Question */

/** Buttons wake this long after the cards change, so that a click meant for one card cannot answer another. */
const WAKE_MS = 500;

/** @param {Question[]} questions */
export function showQuestions(questions) {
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

/** @param {Question} question */
function card(question) {
  const { agent, site, inside } = question;
  return element(
    "section",
    "card question",
    element("p", "", element("bdi", "agent", agent), site ? " wants to read and act on" : " asks: use this browser?"),
    site && element("p", "site", site),
    site &&
      element("p", "muted", inside ? `It is embedded in a page of ${inside}.` : "It would be signed in as you are."),
    choices([question]),
  );
}

/** @param {Question[]} questions */
function choices(questions) {
  /** @type {[string, import("../sites/questions.js").Answer][]} */
  const answers = questions[0]?.site
    ? [
        ["Allow once", "once"],
        ["Always allow", "always"],
        ["Never", "never"],
      ]
    : [
        ["Use this browser", "yes"],
        ["Not this one", "no"],
      ];
  const buttons = answers.map(([label, given]) => {
    const choice = button(label, () => questions.forEach(({ id }) => send("answer", id, given)), given);
    choice.disabled = true;
    setTimeout(() => (choice.disabled = false), WAKE_MS);
    return choice;
  });
  return element("div", "row", ...buttons);
}
