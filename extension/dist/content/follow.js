// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
(() => {
  // src/page/own-world/events.ts
  var LEAVE_EVENT = "tabrelay-leave";
  var CLIPBOARD_QUESTION_EVENT = "tabrelay-clipboard-question";
  var CLIPBOARD_ANSWER_EVENT = "tabrelay-clipboard-answer";
  var REVEALED_EVENT = "tabrelay-revealed";
  var COMPLETED_EVENT = "tabrelay-completed";
  var COVER_EVENT = "tabrelay-cover";
  var UNCOVER_EVENT = "tabrelay-uncover";

  // src/page/view/text.ts
  var BLANKS = new RegExp("(\\u{1f3f4}[\\u{e0061}-\\u{e007a}]{5}\\u{e007f})|[\\u00ad\\u200b\\u2060-\\u2064\\ufeff\\ufdd0-\\ufdef\\p{Co}\\u{e0000}-\\u{e007f}]|(?<=\\p{VS})\\p{VS}", "gu");
  function masksText(style) {
    return /^(disc|circle|square)$/.test(style.getPropertyValue("-webkit-text-security"));
  }

  // src/page/view/tree.ts
  var MAY_BE_HOST = ":not(a, td, tr, li, input, option, img, b, i, svg, path)";
  function isCustom(element) {
    return element instanceof HTMLElement && element.localName.includes("-");
  }

  // src/page/view/secret-fields.ts
  var SECRET_PURPOSE = /\b(current-password|new-password|cc-csc|one-time-code)\b/i;
  var PASSWORD_NAME = /(^|[^a-z])(password|passwd|passphrase|pwd)\]?$/i;
  var CARD_CODE = /(^|[^a-z])(cvc|cvv|csc)2?([^a-z]|$)|(card|security)[-_ ]?(code|cvc|cvv)|card[-_ ]?verification/i;
  var CARD_NUMBER = /card|(^|[^a-z])(cc|pan)([^a-z]|$)/i;
  var passwords = /* @__PURE__ */ new WeakSet();
  var WIDEST_BOX = 80;
  var FEWEST_BOXES = 3;
  var MOST_BOXES = 12;
  function isMasked(element) {
    if (holdsSecret(element)) return true;
    if (!(element instanceof HTMLInputElement) || element.type !== "text" || !element.value) return false;
    return !element.dispatchEvent(new Event(REVEALED_EVENT, { cancelable: true, composed: true }));
  }
  function holdsSecret(element) {
    if (isMarkedSecret(element)) return true;
    const row = element instanceof HTMLInputElement && element.value.length === 1 ? boxesOf(element) : [];
    return row.every(({ value }) => value.length <= 1) && row.some(isMarkedSecret);
  }
  function isMarkedSecret(element) {
    if (element instanceof HTMLInputElement) {
      if (element.type === "password") passwords.add(element);
      if (passwords.has(element) || SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "")) return true;
      if (element.type === "text" && [element.name, element.id].some((name) => PASSWORD_NAME.test(name))) return true;
      if (CARD_CODE.test(wordsOn(element)) || isCardNumber(element)) return true;
      const couldBeCode = /^\d{3,4}$/.test(element.value);
      if (couldBeCode && [...element.labels ?? []].some((label) => CARD_CODE.test(label.textContent))) return true;
    }
    return masksText(getComputedStyle(element));
  }
  function wordsOn(input) {
    return `${input.name} ${input.id} ${input.ariaLabel} ${input.placeholder}`;
  }
  function isCardNumber(element) {
    if (!(element instanceof HTMLInputElement)) return false;
    if (/\bcc-number\b/i.test(element.getAttribute("autocomplete") ?? "")) return true;
    const digits = element.value.replace(/[ -]/g, "");
    if (!/^\d{13,19}$/.test(digits)) return false;
    const luhn = [...digits].reverse().map((digit, at) => Number(at % 2 ? "0246813579"[Number(digit)] : digit));
    const labels = [...element.labels ?? []].map((label) => label.textContent);
    return luhn.reduce((sum, digit) => sum + digit) % 10 === 0 && CARD_NUMBER.test(`${wordsOn(element)} ${labels.join(" ")}`);
  }
  function boxesOf(field) {
    if (field.maxLength !== 1 && field.offsetWidth > WIDEST_BOX) return [];
    const isAlike = (other) => other.type === field.type && Math.abs(other.offsetWidth - field.offsetWidth) < 5;
    let row = [];
    for (let level = 0, outer = field.parentNode; outer && level < 3; level++, outer = outer.parentNode) {
      const inputs = [...outer.querySelectorAll("input:not([type=hidden])")];
      if (row.length >= FEWEST_BOXES && (inputs.length > MOST_BOXES || !inputs.every(isAlike))) break;
      row = inputs.filter(isAlike);
    }
    return row.length >= FEWEST_BOXES ? row : [];
  }
  function inputsIn(root, rootOf2) {
    const inputs = [...root.querySelectorAll("input")];
    const hosts = root.querySelectorAll(MAY_BE_HOST);
    for (let at = 0, end = hosts.length; at < end; at++) {
      const shadow = rootOf2(hosts[at]);
      if (shadow) inputs.push(...inputsIn(shadow, rootOf2));
    }
    return inputs;
  }

  // src/page/covers.ts
  var COVER = { filter: "contrast(0)", boxShadow: "inset 0 0 0 999px gray", color: "transparent" };
  var LONGEST_MS = 6e4;
  var covers = [];
  function cover(fields) {
    const bare = fields.filter(showsSecret);
    for (const field of bare) covers.push(field.animate([COVER, COVER], LONGEST_MS));
    return bare.length > 0;
  }
  function uncover() {
    for (const animation of covers.splice(0)) animation.cancel();
  }
  function showsSecret(field) {
    if (!field.value || !/^(text|tel|number|search|email|url)$/.test(field.type) || !isMasked(field)) return false;
    const style = getComputedStyle(field);
    return field.checkVisibility() && !masksText(style) && style.filter !== COVER.filter;
  }

  // src/page/content/follow.ts
  var SHORTEST_UNFINISHED = 6;
  var SHORTEST_CARD = 12;
  var LONGEST = 256;
  var TYPED_INTO = "input:not([type=checkbox], [type=radio], [type=submit], [type=button])";
  var INPUT_REST_MS = 200;
  var rootless = /* @__PURE__ */ new WeakSet();
  function follow() {
    const left = new AbortController();
    const on = (types, listener) => types.forEach((type) => addEventListener(type, listener, { capture: true, signal: left.signal }));
    const tell = async (news) => !chrome.runtime?.id || chrome.runtime.sendMessage(news).catch(() => void 0);
    const told = /* @__PURE__ */ new Map();
    const look = (field, { isUnfinished = false } = {}) => {
      if (!(field instanceof HTMLInputElement)) return;
      if (!field.value && field.type !== "password") return;
      if (!holdsSecret(field) || !field.value) return;
      const value = wholeValueOf(field);
      const isWhole = !isUnfinished || value !== field.value || /^\d{4,}$/.test(value);
      if (value.length < (isWhole ? 1 : SHORTEST_UNFINISHED) || value.length > LONGEST || told.get(field) === value)
        return;
      if (isCardNumber(field) && value.replace(/\D/g, "").length < SHORTEST_CARD) return;
      told.set(field, value);
      void tell(isCardNumber(field) ? { card: value } : { password: value });
    };
    const lookAtAll = () => inputsIn(document, rememberedRootOf).forEach((field) => field.matches(TYPED_INTO) && look(field));
    let toldOfInputAt = 0;
    on(["pointerdown", "keydown", "beforeinput"], ({ isTrusted, timeStamp }) => {
      if (!isTrusted || Date.now() - toldOfInputAt < INPUT_REST_MS) return;
      toldOfInputAt = Date.now();
      void tell({ inputAt: Date.now() - (performance.now() - timeStamp) });
    });
    on([COMPLETED_EVENT], (event) => {
      event.stopImmediatePropagation();
      if (event instanceof CustomEvent) void tell({ completed: String(event.detail).slice(0, LONGEST) });
    });
    on(["input"], (event) => look(fieldOf(event), { isUnfinished: true }));
    on(["change", "focusout"], (event) => look(fieldOf(event)));
    on(["keydown"], (event) => event instanceof KeyboardEvent && event.key === "Enter" && look(fieldOf(event)));
    on(["DOMContentLoaded", "click", "submit", "formdata"], lookAtAll);
    on([REVEALED_EVENT], (event) => {
      event.stopImmediatePropagation();
      const [field] = event.composedPath();
      if (!(field instanceof HTMLInputElement)) return;
      const standsIn = [...told].some(([other, value]) => value === field.value && !other.checkVisibility());
      if (standsIn || holdsSecret(field)) event.preventDefault();
    });
    on([COVER_EVENT], (event) => cover(inputsIn(document, rootOf)) && event.preventDefault());
    on([UNCOVER_EVENT], uncover);
    on([CLIPBOARD_QUESTION_EVENT], async (event) => {
      event.preventDefault();
      dispatchEvent(new CustomEvent(CLIPBOARD_ANSWER_EVENT, { detail: await tell({ asks: "isWithPerson" }) }));
    });
    on([LEAVE_EVENT], () => {
      left.abort();
      globalThis.tabrelayIsFollowing = false;
    });
    lookAtAll();
  }
  function wholeValueOf(field) {
    const isCard = isCardNumber(field);
    const isPart = (box) => !box.value || (isCard ? isCardNumber(box) : holdsSecret(box));
    const row = isCard || field.value.length === 1 ? boxesOf(field).filter(isPart) : [];
    if (row.length < 2) return field.value;
    return row.every(({ value }) => value) ? row.map(({ value }) => value).join("") : "";
  }
  function rootOf(host) {
    return host instanceof HTMLElement ? host.shadowRoot ?? chrome.dom?.openOrClosedShadowRoot(host) : void 0;
  }
  function rememberedRootOf(host) {
    if (rootless.has(host)) return host.shadowRoot;
    const root = rootOf(host);
    if (!root && !isCustom(host)) rootless.add(host);
    return root;
  }
  function fieldOf(event) {
    let [node] = event.composedPath();
    for (let inner; node instanceof Element && (inner = rootOf(node)?.activeElement); ) node = inner;
    return node;
  }
  if (!globalThis.tabrelayIsFollowing) follow();
  globalThis.tabrelayIsFollowing = true;
})();
