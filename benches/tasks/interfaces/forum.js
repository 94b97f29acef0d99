// A thread of a forum, of any length. No test of tabrelay uses it, so no tool has been tuned to it.

const ELEMENTS_A_POST = 15;
const WORDS = "the kiln was cooled slowly and each glaze came out in another shade of green than before".split(" ");

/** @type {(first: number, count: number) => string} */
const words = (first, count) => Array.from({ length: count }, (_, at) => WORDS[(first + at) % WORDS.length]).join(" ");

const post = (/** @type {number} */ number) => `<article>
  <header><span class="face"></span><a href="/member/${number % 50}">Potter ${number % 50}</a> <time>day ${number}</time></header>
  <p>${words(number, 20)} <em>${words(number * 3, 3)}</em> ${words(number * 7, 12)}</p>
  <blockquote><p>${words(number * 5, 9)}</p></blockquote>
  <ul><li><a href="#post-${number}">Post ${number}</a><li><button><span>Thank</span></button></ul>
</article>`;

/** @param {number} elements About how many it has. */
export const forum = (elements) => `<!doctype html><meta charset="utf-8"><title>Glazes</title>
<link rel="icon" href="data:,">
<style>
  body { font: 15px sans-serif; max-width: 800px; margin: auto }
  article { border: 1px solid #ccc; border-radius: 6px; margin: 8px 0; padding: 8px }
  header, ul { display: flex; gap: 8px; list-style: none }
  .face { width: 24px; height: 24px; border-radius: 50%; background: teal }
</style>
<h1>Glazes</h1>
<button onclick="followers.textContent++">Follow</button> <span id="followers">0</span>
<label>Reply <input id="reply"></label>
<main>${Array.from({ length: elements / ELEMENTS_A_POST }, (_, number) => post(number)).join("")}</main>`;
