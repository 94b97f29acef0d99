// Writes with signs what a browser draws by position: the parts of a MathML formula, and a ruby's reading. Without them
// a half would read as "12".

import { type Box, isBox, makeRun, runsIn } from "./boxes.ts";

/** What stands before each of an element's parts, and after the last. */
const SIGNS = new Map(
  Object.entries({
    mfrac: ["(", "/", ")"],
    mroot: ["root(", ", ", ")"],
    msub: ["", "_", " "],
    munder: ["", "_", " "],
    msup: ["", "^", " "],
    mover: ["", "^", " "],
    msubsup: ["", "_", "^", " "],
    munderover: ["", "_", "^", " "],
  }),
);
/** What stands around all that an element holds. */
const OPENINGS = new Map(Object.entries({ msqrt: "√(", rt: "(" }));

const wordsIn = (box: Box) => runsIn(box).filter(({ words }) => words.trim());

/** A sign now parts the box from what is before it. */
function dropLead(box: Box) {
  const [first] = wordsIn(box);
  if (first) first.lead = "";
}

/** Adds the signs to a box whose children are in the order of the markup. */
export function addSigns(box: Box) {
  if (!box.seenChars) return;
  const sign = (words = "") => (words ? [makeRun(words, box.element, "style")] : []);
  // The signs say what is raised, so a numerator is not taken for a power. An operator needs no space.
  for (const run of box.tag === "math" ? runsIn(box) : [])
    if (run.lead === "^" || /^\p{Sm}|^-/u.test(run.words)) run.lead = "";
  const opening = OPENINGS.get(box.tag);
  if (opening) {
    dropLead(box);
    box.children = [...sign(opening), ...box.children, ...sign(")")];
  }
  // A fraction with no bar is a binomial coefficient, whose brackets the formula has itself.
  const hasNoBar = parseFloat(box.element.getAttribute("linethickness") ?? "") === 0;
  const [signs, parts] = [hasNoBar ? ["", " over ", ""] : SIGNS.get(box.tag), box.children.filter(isBox)];
  if (signs?.length !== parts.length + 1) return;
  box.children = parts.flatMap((part, at) => {
    if (signs[at]) dropLead(part);
    const isCompound = wordsIn(part).length > 1 && (at > 0 || box.tag === "mfrac");
    return [...sign(signs[at]), ...(isCompound ? [...sign("("), part, ...sign(")")] : [part])];
  });
  box.children.push(...sign(signs.at(-1)));
}
