import assert from "node:assert/strict";
import { test } from "node:test";

import { originOf, originsOf, placeOf } from "../../src/places.ts";
import { completeUrl, ruleFor, siteFromText } from "../../src/sites/rules.ts";

test("a site is a host name with its port, however the URL spells it", () => {
  for (const [url, site] of [
    ["https://Example.com./a?b#c", "example.com"],
    ["https://example.com:443/", "example.com"],
    ["http://localhost:3000/", "localhost:3000"],
    ["https://bank.example@evil.test/", "evil.test"],
    ["blob:https://example.com/1234", "example.com"],
    ["wss://example.com:8443/feed", "example.com:8443"],
    ["http://0x7f.1/", "127.0.0.1"],
    ["https://bücher.example/", "xn--bcher-kva.example"],
  ])
    assert.deepEqual(placeOf(url), { kind: "site", site }, url);
});

test("the browser's own pages, files and the extension stores are closed", () => {
  for (const url of [
    "chrome://settings",
    "about:version",
    "about:blankety",
    "file:///etc/hosts",
    "view-source:https://example.com",
    "javascript:1",
    "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/index.html",
    "blob:chrome-extension://abc/1",
    "https://chromewebstore.google.com./detail",
    "unknown:",
  ])
    assert.equal(placeOf(url).kind, "closed", url);
});

test("a page with no site of its own is blank", () => {
  for (const url of ["", "about:blank#top", "about:srcdoc", "data:text/html,hi", "blob:null/1"])
    assert.equal(placeOf(url).kind, "blank", url);
});

test("always covers one site, and never covers its ports and subdomains and wins", () => {
  const list = [
    { site: "shop.example", rule: "always" },
    { site: "mail.bank.example", rule: "always" },
    { site: "bank.example:8443", rule: "never" },
  ];
  assert.equal(ruleFor(list, "shop.example"), "always");
  for (const site of ["www.shop.example", "shop.example:8080", "notbank.example"])
    assert.equal(ruleFor(list, site), undefined, site);
  for (const site of ["bank.example", "bank.example:1", "mail.bank.example"])
    assert.equal(ruleFor(list, site), "never", site);
});

test("a yes for https does not cover http, and every other answer covers both", () => {
  const list = [
    { site: "https://safe.example", rule: "always" },
    { site: "http://plain.example", rule: "always" },
    { site: "bare.example", rule: "always" },
    { site: "bank.example", rule: "never" },
  ];
  const rulesOf = (host) => ["https", "wss", "http", "ws"].map((one) => ruleFor(list, originOf(`${one}://${host}/`)));
  assert.deepEqual(rulesOf("safe.example"), ["always", "always", undefined, undefined]);
  for (const host of ["plain.example", "bare.example"]) assert.deepEqual(rulesOf(host), Array(4).fill("always"));
  assert.deepEqual(rulesOf("www.bank.example"), Array(4).fill("never"));
  assert.equal(originOf("blob:https://safe.example/1"), "https://safe.example");
});

test("an address with no scheme is https, or http on loopback", () => {
  for (const [typed, url] of [
    [" example.com/a ", "https://example.com/a"],
    ["example.com:8080", "https://example.com:8080/"],
    ["localhost:3000", "http://localhost:3000/"],
    ["LOCALHOST", "http://localhost/"],
    ["app.localhost:5173/x", "http://app.localhost:5173/x"],
    ["127.0.0.2:80", "http://127.0.0.2/"],
    ["[::1]:8000", "http://[::1]:8000/"],
    ["0.0.0.0:8000", "http://0.0.0.0:8000/"],
    ["ann:word@localhost:3000", "http://ann:word@localhost:3000/"],
    ["localhost:443", "https://localhost/"],
    ["https://localhost:3000", "https://localhost:3000/"],
    ["localhost.example.com", "https://localhost.example.com/"],
    ["127.0.0.1.example.com", "https://127.0.0.1.example.com/"],
    ["mailto:ann@example.com", "mailto:ann@example.com"],
    ["two words", undefined],
  ])
    assert.equal(completeUrl(typed), url, typed);
});

test("what the person types names a site or nothing", () => {
  assert.equal(siteFromText("*.Example.com"), "example.com");
  assert.equal(siteFromText("http://localhost:3000/app"), "http://localhost:3000");
  for (const typed of ["", "chrome://settings", "a b", "*"]) assert.equal(siteFromText(typed), undefined, typed);
});

test("a URL cut to its origin is the same place", () => {
  for (const url of [`https://a.example:8/${"x".repeat(999)}`, "blob:https://a.example/1", "data:,x", "file:///a"])
    assert.deepEqual(placeOf(originsOf([url])[0]), placeOf(url));
});
