import assert from "node:assert/strict";
import { test } from "node:test";

import { Claims } from "../../src/driver/claims.ts";

const url = "https://a.example/export";

/** Each claim is its tab, its owner, and whether it is certain. */
function claimed(...all) {
  const claims = new Claims();
  for (const [tabId, owner, certain = false] of all) claims.add({ url, tabId, owner, certain }, 0);
  return claims;
}

test("downloads of one URL go to their tabs in order, once each", () => {
  const claims = claimed([1, "first"], [2, "second"]);
  assert.equal(claims.match(`${url}?other`, 1), undefined);
  assert.deepEqual(
    [1, 2, 3].map((now) => claims.match(url, now)),
    ["first", "second", undefined],
  );
});

test("a download that may be the person's is nobody's", () => {
  const claims = claimed([1, "agent"], [2, undefined]);
  assert.deepEqual([claims.match(url, 1), claims.match(url, 2)], [undefined, undefined]);
});

test("the debugger's word beats any sign, and uses up its own tab's", () => {
  assert.equal(claimed([2, undefined], [1, "agent", true]).match(url, 1), "agent");
  const claims = claimed([1, "sign"], [1, "word", true]);
  assert.deepEqual([claims.match(url, 1), claims.match(url, 2)], ["word", undefined]);
});

test("an old claim takes no later download", () => {
  assert.equal(claimed([1, "agent"]).match(url, 5000), undefined);
});
