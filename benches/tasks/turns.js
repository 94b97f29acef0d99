// Taking samples fairly: contenders take turns, so that a busy spell of the machine falls on all.

import { present } from "./page.js";
import { count } from "./setup.js";

/**
 * Each contender has up to `rounds` turns, and no more once its turns have taken `seconds` in all. Its first turn
 * is a warm-up, which counts only if there was no time for another.
 * @template Contender, Sample
 * @param {Contender[]} contenders
 * @param {{rounds: number, seconds: number}} limits
 * @param {(contender: Contender) => Promise<Sample>} turn
 * @returns {Promise<Sample[][]>}
 */
export async function takeTurns(contenders, { rounds, seconds }, turn) {
  const all = contenders.map((contender) => ({ contender, ms: 0, samples: /** @type {Sample[]} */ ([]) }));
  for (let round = 0; round <= count(rounds); round++) {
    for (let nth = 0; nth < all.length; nth++) {
      const one = present(all[(round + nth) % all.length]);
      if (one.ms > count(seconds * 1000)) continue;
      const started = performance.now();
      one.samples.push(await turn(one.contender));
      one.ms += performance.now() - started;
    }
  }
  return all.map(({ samples }) => (samples.length > 1 ? samples.slice(1) : samples));
}

/** @param {number[]} values */
export const median = (values) => present(values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]);
