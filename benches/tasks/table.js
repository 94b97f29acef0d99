// Markdown tables, in the shape that docs/performance.md has them.

export const NONE = "–";

export const printRow = (/** @type {string[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @type {(first: string, ...others: string[]) => void} */
export function printHead(first, ...others) {
  console.log();
  printRow(first, ...others);
  console.log(`|---|${"--:|".repeat(others.length)}`);
}

/** Three significant digits, or all that stand before the point. */
export const figure = (/** @type {number} */ value) => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

/**
 * The cells that compare tabrelay's figure, which is the first, with the least of the others.
 * @param {number[]} figures
 * @param {number} [goal] The most that the ratio should be.
 */
export function ratioAndGoal([ours = NaN, ...theirs], goal) {
  if (!theirs.length) return [NONE, NONE];
  const ratio = ours / Math.min(...theirs);
  return [ratio.toFixed(2), goal ? `${goal}: ${ratio <= goal ? "met" : "**missed**"}` : NONE];
}
