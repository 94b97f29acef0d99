import assert from "node:assert/strict";
import { test } from "node:test";

import { keysOfAttribute, subjectsOf } from "../../src/page/view/selectors.ts";

const keysOf = (selectors) => subjectsOf(selectors).map(({ key, isGenerated }) => (isGenerated ? `${key}+` : key));

test("a rule is filed under a name from the last part of each selector", () => {
  const cases = [
    ["td", ["td"]],
    ["ul > li.Done:hover, .menu a, #top ~ p", [".done", "a", "p"]],
    ["main #total", ["#total"]],
    ['a[href$=".pdf"]', ["[href"]],
    ['[data-note="a, .b) ] c"] span', ["span"]],
    ['[lang|="en"]', ["[lang"]],
    ["[xlink|href]", ["*"]],
    ["svg|a", ["a"]],
    ["li:not(.open, :has(> .mark))", ["li"]],
    [":is(.a, .b)", ["*"]],
    [".list > :nth-child(2 of .row)", ["*"]],
    [".card &", ["*"]],
    [".price::after, ::before", [".price+", "*+"]],
    ["p::first-line, input::placeholder, x-tab::part(label)", []],
  ];
  for (const [selectors, keys] of cases) assert.deepEqual(keysOf(selectors), keys, selectors);
});

test("an element has the key of a name that a selector has to escape", () => {
  const cases = [
    ["md:hidden", ".md\\:hidden"],
    ["w-1/2", ".w-1\\/2"],
    ["2xl", ".\\32 xl"],
    ["-mt-4", ".-mt-4"],
    ["a,b", ".a\\,b"],
    ["top-[calc(1px)]", ".top-\\[calc\\(1px\\)\\]"],
    ['say"', '.say\\"'],
    ["caché", ".caché"],
    ["隐藏", ".隐藏"],
  ];
  for (const [name, selector] of cases) {
    const [key, ...others] = keysOf(`div ${selector}`);
    assert(keysOfAttribute("class", `other ${name}`).includes(key) && !others.length, selector);
  }
});
