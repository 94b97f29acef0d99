(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;
var __defProp = Object.defineProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};

// src/page/timers.ts
var pending = /* @__PURE__ */ new Map();
var lastId = 0;
function cancelAll({ isTrusted, persisted }) {
  if (isTrusted && !persisted) for (const id of pending.keys()) clearTimeout(id);
}
function setTimeout(fire, delay = 0) {
  const [id, cancelled] = [++lastId, new AbortController()];
  pending.set(id, cancelled);
  addEventListener("pagehide", cancelAll, true);
  const run = () => (forget(id), fire());
  scheduler.postTask(run, { delay: Math.max(0, delay), signal: cancelled.signal }).catch(() => void 0);
  return id;
}
function clearTimeout(id) {
  pending.get(id)?.abort();
  forget(id);
}
function forget(id) {
  if (pending.delete(id) && !pending.size) removeEventListener("pagehide", cancelAll, true);
}

// src/page/globals.ts
var { Element, HTMLElement, HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLSlotElement } = globalThis;
var { HTMLImageElement, HTMLLabelElement, HTMLOptionElement, HTMLOptGroupElement, HTMLBodyElement } = globalThis;
var { HTMLDialogElement, HTMLMeterElement, HTMLProgressElement, HTMLTableCellElement, SVGElement } = globalThis;
var { ShadowRoot, Text, getComputedStyle, Map: Map2, Set, Math: Math2, Number, Object: Object2, parseFloat, parseInt } = globalThis;

// src/page/past-fields.ts
Object2.assign(HTMLFormElement.prototype, { tabrelayIsForm: true });
function pastFields(owner) {
  if (!owner?.tabrelayIsForm) return owner;
  return new Proxy(owner, {
    get(form, name) {
      const value = Reflect.get(HTMLFormElement.prototype, name, form);
      return typeof value === "function" ? value.bind(form) : value;
    }
  });
}

// src/page/acts.ts
var acts_exports = {};
__export(acts_exports, {
  callOfferedTool: () => callOfferedTool,
  insertAtOnce: () => insertAtOnce,
  leaveAndReturn: () => leaveAndReturn,
  leaveFocused: () => leaveFocused,
  offerPaste: () => offerPaste,
  selectOptions: () => selectOptions,
  setInTurn: () => setInTurn,
  setValue: () => setValue,
  takeFocus: () => takeFocus,
  toggle: () => toggle
});

// src/page/debug/page-tools.ts
var LONGEST_ANSWER = 1e6;
var mayOfferTools = () => contextOf() !== void 0;
function contextOf() {
  const isOffered2 = "modelContext" in Document.prototype;
  const context = isOffered2 ? Reflect.get(Document.prototype, "modelContext", document) : void 0;
  return context && "getTools" in context ? context : void 0;
}
async function ownTools() {
  const all = await contextOf()?.getTools().catch(() => []);
  return all?.filter((tool) => tool.window === window);
}
async function offeredTools() {
  return (await ownTools())?.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
}
async function callOfferedTool(_root, name, input) {
  const [context, tool] = [contextOf(), (await ownTools())?.find((one) => one.name === name)];
  if (!context || !tool) return { refused: true };
  const answering = context.executeTool(tool, input).then(
    (answer) => ({ answer: answer?.slice(0, LONGEST_ANSWER) ?? null }),
    (error) => ({ failed: error.message })
  );
  const form = (document?.tabrelayIsForm ? pastFields(document) : document).querySelector(`form[toolname="${CSS.escape(name)}"]:not([toolautosubmit])`);
  if (!form) return answering;
  const filled = new Promise((resolve) => {
    (context?.tabrelayIsForm ? pastFields(context) : context).addEventListener("toolactivated", () => resolve({ awaitsSubmit: true }), { once: true });
  });
  return Promise.race([answering, filled]);
}

// src/page/view/tree.ts
var MAY_BE_HOST = ":not(a, td, tr, li, input, option, img, b, i, svg, path)";
var closed = /* @__PURE__ */ new WeakMap();
var closedList = [];
var listening = /* @__PURE__ */ new WeakSet();
var listenerNodes = new Map2();
var internals = /* @__PURE__ */ new WeakMap();
var frameIds = /* @__PURE__ */ new WeakMap();
var memos;
function pass(work) {
  if (memos) return work();
  memos = new Map2();
  try {
    return work();
  } finally {
    memos = void 0;
  }
}
function memo(key, make) {
  if (!memos) return make();
  let value = memos.get(key);
  if (value === void 0 && !memos.has(key)) memos.set(key, value = make());
  return value;
}
function shadowOf(element) {
  return (element?.tabrelayIsForm ? pastFields(element) : element).shadowRoot ?? closed.get(element);
}
function allIn(element, selector) {
  return [...(element?.tabrelayIsForm ? pastFields(element) : element).querySelectorAll(`${selector}, slot`)].flatMap(
    (one) => one instanceof HTMLSlotElement ? one.assignedElements({ flatten: true }).flatMap((own) => (own?.tabrelayIsForm ? pastFields(own) : own).matches(selector) ? own : allIn(own, selector)) : one
  );
}
function childrenOf(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  const holder = node instanceof Element && shadowOf(node) || node;
  for (let child = (holder?.tabrelayIsForm ? pastFields(holder) : holder).firstChild; child; child = (child?.tabrelayIsForm ? pastFields(child) : child).nextSibling) children.push(child);
  return children;
}
function parentOf(node) {
  const parent = (node?.tabrelayIsForm ? pastFields(node) : node).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return void 0;
  const root = shadowOf(parent);
  if (!root) return parent;
  const slot = (node?.tabrelayIsForm ? pastFields(node) : node).assignedSlot;
  return slot ?? [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("slot")].find((one) => one.assignedNodes().includes(node)) ?? parent;
}
function holds(outer, inner) {
  for (let node = inner; node; node = parentOf(node)) if (node === outer) return true;
  return false;
}
function isOnPage(node) {
  return (node?.tabrelayIsForm ? pastFields(node) : node).isConnected && (node?.tabrelayIsForm ? pastFields(node) : node).ownerDocument === document;
}
function closedRoots() {
  closedList = closedList.filter((root) => root.deref());
  return closedList.flatMap((root) => root.deref() ?? []).filter(isOnPage);
}
function focused() {
  let element = document.activeElement ?? void 0;
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}
function isCustom(element) {
  return element instanceof HTMLElement && (element?.tabrelayIsForm ? pastFields(element) : element).localName.includes("-");
}
function learnClosedRoot(root) {
  if (closed.has(root.host)) return;
  closed.set(root.host, root);
  closedList.push(new WeakRef(root));
}
function keepListeners(ids) {
  const known = listenerNodes;
  [listening, listenerNodes] = [/* @__PURE__ */ new WeakSet(), new Map2()];
  for (const id of ids) {
    const node = known.get(id)?.deref();
    if (node) learnListener(id, node);
  }
}
function learnListener(id, node) {
  listening.add(node);
  listenerNodes.set(id, new WeakRef(node));
}
var listens = (element) => listening.has(element) || (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("onclick");

// src/page/view/boxes.ts
var isBox = (child) => "sight" in child;
var isInFormula = ({ display, style }) => display === "math" || display === "block math" && style.tag !== "math";
function makeBox(sight, role) {
  const { element, display, style } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  const isInline = display === "inline" || display === "contents" || display.startsWith("ruby") || isInFormula(sight);
  return {
    element,
    tag: style.tag,
    sight,
    role,
    flow: isInline && style.tag !== "text" ? "inline" : display.startsWith("inline-") ? "piece" : "block",
    children: [],
    seenChars: 0,
    unseenChars: 0,
    mayHoldIcon: false,
    isCut: false,
    hasOmitted: false,
    unread: void 0,
    marker: "",
    ticked: false,
    part: "",
    grid: void 0,
    slots: void 0
  };
}
function makeRun(words, node, source) {
  return { words, node, seen: true, keepsSpaces: false, struck: false, lead: "", source };
}
function boxesIn(box, isLeaf = () => false, found = []) {
  for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
    if (!isBox(child)) continue;
    found.push(child);
    if (!isLeaf(child)) boxesIn(child, isLeaf, found);
  }
  return found;
}
function runsIn(box, found = []) {
  for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
    if (isBox(child)) runsIn(child, found);
    else found.push(child);
  }
  return found;
}
var [STRIKE, STRIKE_END, RAISED] = ["\uFDD5", "\uFDD6", "\uFDD7"];
function spelled({ words, lead, struck }, shown = words) {
  return (lead === "^" ? RAISED : lead) + (struck ? shown.replace(/\S([^]*\S)?/, `${STRIKE}$&${STRIKE_END}`) : shown);
}
function withMarks(written) {
  if (!/[\ufdd5\ufdd7]/.test(written)) return written;
  const joined = written.replace(/\ufdd6( *)\ufdd5|^\s*\ufdd7/g, "$1");
  return joined.replace(/[\ufdd5\ufdd6]/g, "~~").replaceAll(RAISED, "^");
}

// src/page/view/generated.ts
var TOKENS = /([\w-]+)\(((?:"(?:\\.|[^"\\])*"|[^)])*)\)|"((?:\\.|[^"\\])*)"|\//g;
var BULLETS = /^(none|disc|circle|square|disclosure-|")/;
var MOST_COUNTED = 2e4;
var ROMAN = Object2.entries({
  m: 1e3,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1
});
function generatedWords(element, side, content) {
  let words = "";
  for (const [token2, call, inside = "", quoted] of content.matchAll(TOKENS)) {
    if (token2 === "/") words = "";
    else if (quoted !== void 0) words += unescaped(quoted);
    else if (call === "counter" || call === "counters") {
      const [, name = "", between, kind = "decimal"] = /^([^,]+)(?:, "(.*)")?(?:, (.+))?$/.exec(inside) ?? [];
      const values = memo(countersOfDocument, countersOfDocument).get(element)?.[side]?.get(name) ?? [];
      const numerals = values.slice(between === void 0 ? -1 : 0).map((value) => numeral(value, kind));
      words += numerals.join(unescaped(between ?? ""));
    }
  }
  return words;
}
function unescaped(quoted) {
  return quoted.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/gi,
    (_, code, one) => one ?? String.fromCodePoint(parseInt(code, 16))
  );
}
function countersOfDocument() {
  const shown = new Map2();
  const counters = [];
  let left = MOST_COUNTED;
  const changesIn = (list) => [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name = "", value]) => ({ name, value: Number(value) }));
  const apply = (style, own) => {
    const innermost = (name) => counters.findLast((one) => one.name === name) ?? reset({ name, value: 0 });
    const reset = (counter) => {
      const at = counters.findLastIndex(({ name }) => name === counter.name);
      return counters[at >= own ? at : counters.length] = counter;
    };
    changesIn(style.counterReset).forEach(reset);
    for (const { name, value } of changesIn(style.counterIncrement)) innermost(name).value += value;
    for (const { name, value } of changesIn(style.counterSet)) innermost(name).value = value;
  };
  const visit3 = (element, own) => {
    const style = getComputedStyle(element);
    if (left-- <= 0 || style.display === "none") return;
    apply(style, own);
    const inner = counters.length;
    const visitSide = (side) => {
      const pseudo = getComputedStyle(element, side);
      if (pseudo.content === "none" || pseudo.display === "none") return;
      apply(pseudo, inner);
      const values = new Map2();
      for (const { name, value } of counters) values.set(name, [...values.get(name) ?? [], value]);
      shown.set(element, { ...shown.get(element), [side]: values });
    };
    visitSide("::before");
    for (const child of childrenOf(element)) if (child instanceof Element) visit3(child, inner);
    visitSide("::after");
    counters.length = inner;
  };
  visit3(document.documentElement, 0);
  return shown;
}
function numberItems(list) {
  const items = (list?.tabrelayIsForm ? pastFields(list) : list).children.filter(isBox).filter(({ sight }) => sight.display === "list-item");
  const numberIn = (element, name) => parseInt((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name) ?? "");
  const step2 = list.element instanceof HTMLOListElement && list.element.reversed ? -1 : 1;
  const start = numberIn(list.element, "start");
  let next = Number.isNaN(start) ? step2 < 0 ? items.length : 1 : start;
  for (const item of items) {
    const { style } = pastFields(item.sight);
    const own = (style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("value") ? numberIn(item.element, "value") : NaN;
    if (!Number.isNaN(own)) next = own;
    const kind = style.getPropertyValue("list-style-type");
    if (!BULLETS.test(kind)) item.marker = `${numeral(next, kind)}.`;
    next += step2;
  }
}
function numeral(value, kind) {
  let written = "";
  if (/-(alpha|latin)$/.test(kind)) {
    for (let rest2 = value; rest2 > 0; rest2 = Math2.floor((rest2 - 1) / 26)) {
      written = String.fromCharCode(97 + (rest2 - 1) % 26) + written;
    }
  } else if (kind.endsWith("-roman") && value < 4e3) {
    let rest2 = value;
    for (const [letters, worth] of ROMAN) for (; rest2 >= worth; rest2 -= worth) written += letters;
  }
  written ||= String(value).padStart(kind === "decimal-leading-zero" ? 2 : 1, "0");
  return kind.startsWith("upper-") ? written.toUpperCase() : written;
}

// src/page/view/portholes.ts
var [HIGHEST_PIXELS, HIGHEST_EMS] = [40, 2];
var WIDEST_PIXELS = 160;
var LEAST_SHARE = 0.25;
var MOST_TEXTS = 100;
var CUTS = /^(hidden|clip)$/;
var MOVES = /\b(all|transform|translate|margin|top|left|right|bottom|inset)\b/;
function isSlidAway(sight, place) {
  for (let frame = sight.outer?.cutter; frame; frame = frame.outer?.cutter) {
    const { width, height } = frame.rect;
    const em = parseFloat((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.getPropertyValue("font-size"));
    if (height > Math2.max(HIGHEST_PIXELS, HIGHEST_EMS * em)) return false;
    const strip = stripIn(frame, sight);
    const rect = strip.some(slides) ? place() : void 0;
    if (!rect?.width || !rect.height) continue;
    if (isAboveOrBelow(rect, frame.rect)) return !isYetToSlideIn(frame, strip);
    const { overflowX, textOverflow } = (frame?.tabrelayIsForm ? pastFields(frame) : frame).style.computed;
    const slidesSideways = width <= WIDEST_PIXELS && CUTS.test(overflowX) && textOverflow === "clip";
    if (slidesSideways && isOutside(rect.left, rect.right, frame.rect.left, frame.rect.right)) return true;
  }
  return false;
}
function cutsOff({ style, display }) {
  if (style.isPlainBox || display === "inline" || display === "contents") return false;
  return style.tag !== "html" && style.tag !== "body" && CUTS.test(style.getPropertyValue("overflow-y"));
}
function placeOfText(node) {
  const range2 = new Range();
  range2.selectNodeContents(node);
  return (range2?.tabrelayIsForm ? pastFields(range2) : range2).getBoundingClientRect();
}
function placeOfGenerated({ rect }, side, style) {
  const width = parseFloat(style.width);
  if (!width || style.position !== "static" || style.float !== "left" && style.display !== "inline-block") return;
  return new DOMRect(side === "::before" ? rect.left : rect.right - width, rect.top, width, rect.height);
}
function stripIn(frame, sight) {
  const strip = [];
  let isLoose = false;
  for (let at = sight; at && at !== frame; at = at.outer) {
    if (at.position === "fixed") return [];
    isLoose = at.position === "absolute" || isLoose && !holdsPlaced(at);
    strip.push(at);
  }
  return isLoose && !holdsPlaced(frame) ? [] : strip;
}
function holdsPlaced({ position, style }) {
  return position !== "static" || style.getPropertyValue("transform") !== "none";
}
function slides({ element, position, style }) {
  if (style.isInPlace) return false;
  const { transform, translate, marginTop, marginLeft, transitionProperty, transitionDuration } = pastFields(style.computed);
  if (position === "absolute" || transform !== "none" || translate !== "none") return true;
  if (parseFloat(marginTop) < 0 || parseFloat(marginLeft) < 0) return true;
  if (position === "relative" && element instanceof HTMLElement && ((element?.tabrelayIsForm ? pastFields(element) : element).style.top || (element?.tabrelayIsForm ? pastFields(element) : element).style.left))
    return true;
  return /[1-9]/.test(transitionDuration) && MOVES.test(transitionProperty);
}
function isOutside(start, end, frameStart, frameEnd) {
  const shown = Math2.min(end, frameEnd) - Math2.max(start, frameStart);
  return shown < LEAST_SHARE * Math2.min(end - start, frameEnd - frameStart);
}
var isAboveOrBelow = (rect, frame) => isOutside(rect.top, rect.bottom, frame.top, frame.bottom);
function isYetToSlideIn(frame, strip) {
  const isMoving = ({ element }) => (element?.tabrelayIsForm ? pastFields(element) : element).getAnimations().some(({ playState }) => playState === "running");
  return (frame.rect.top >= innerHeight || strip.some(isMoving)) && memo(frame, () => showsNoText(frame));
}
function showsNoText({ element, rect }) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let count2 = 0, node; count2 < MOST_TEXTS && (node = texts.nextNode()); count2++) {
    const place = placeOfText(node);
    if ((node?.tabrelayIsForm ? pastFields(node) : node).nodeValue?.trim() && place.height && !isAboveOrBelow(place, rect)) return false;
  }
  return true;
}

// src/page/view/within-lines.ts
var HIGHEST_FLOAT_EMS = 3;
var RUNS_LEFTWARDS = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
var FIGURE = /^\s*[\p{N}\p{Sc}.,:%+−-]\s*$/u;
var MIRRORED = new Map2(["()", ")(", "[]", "][", "{}", "}{", "<>", "><"].map(([one, other]) => [one, other]));
function placeFloats(box) {
  const floats = /flex|grid|table-row/.test(box.sight.display) ? [] : (box?.tabrelayIsForm ? pastFields(box) : box).children.filter(isSmallFloat);
  if (!floats.length || floats.length === (box?.tabrelayIsForm ? pastFields(box) : box).children.length) return;
  const end = pastFields(box.sight).style.getPropertyValue("direction") === "rtl" ? "left" : "right";
  const isFloat = new Set(floats);
  const lines = linesOf((box?.tabrelayIsForm ? pastFields(box) : box).children, isFloat);
  const [before, after] = [new Map2(), new Map2()];
  const moved = new Set();
  for (const float of floats) {
    const line2 = lines.get(float)?.find((one) => isLevelWith(float, one));
    const isAtEnd = [end, "inline-end"].includes(pastFields(float.sight).style.computed.float);
    const [beside, edge] = isAtEnd ? [after, line2?.at(-1)] : [before, line2?.[0]];
    if (!edge) continue;
    beside.set(edge, isAtEnd ? [float, ...beside.get(edge) ?? []] : [...beside.get(edge) ?? [], float]);
    moved.add(float);
  }
  box.children = (box?.tabrelayIsForm ? pastFields(box) : box).children.flatMap(
    (child) => moved.has(child) ? [] : [...before.get(child) ?? [], child, ...after.get(child) ?? []]
  );
}
function isSmallFloat(child) {
  if (!isBox(child) || child.flow !== "block" || !pastFields(child.sight).style.floats) return false;
  const { style, rect } = pastFields(child.sight);
  return rect.height <= HIGHEST_FLOAT_EMS * parseFloat(style.getPropertyValue("font-size"));
}
function linesOf(children, floats) {
  const lines = [[]];
  const starts = new Map2();
  for (const child of children) {
    if (floats.has(child)) starts.set(child, lines.length - 1);
    else if (isBox(child) && child.tag === "br") lines.push([]);
    else if (isBox(child) && child.flow === "block") lines.push([child], []);
    else lines.at(-1)?.push(child);
  }
  return new Map2([...starts].map(([float, at]) => [float, lines.slice(at, at + 2)]));
}
function isLevelWith({ sight: { rect } }, line2) {
  const { first, last, isBlock } = memo(line2, () => endsOf(line2));
  if (!first || !last || first.top >= rect.bottom || last.bottom <= rect.top) return false;
  return !isBlock || last.top < rect.bottom;
}
function endsOf(line2) {
  const runs = line2.flatMap((child) => isBox(child) ? runsIn(child) : child);
  const texts = runs.filter(({ seen, source, words }) => seen && source === "text" && words.trim());
  const [first, last] = [texts[0], texts.at(-1)].map((run) => run && placeOfText(run.node));
  return { first, last, isBlock: line2.some((child) => isBox(child) && child.flow === "block") };
}
function turnOverridden(box) {
  const { style } = pastFields(box.sight);
  if (style.getPropertyValue("direction") !== "rtl" || !style.computed.unicodeBidi.endsWith("override")) return;
  if (!runsIn(box).some(({ words }) => RUNS_LEFTWARDS.test(words))) turn(box);
}
function turn(box) {
  const isInLine = (child) => !isBox(child) || child.flow !== "block" && child.tag !== "br";
  if ((box?.tabrelayIsForm ? pastFields(box) : box).children.every(isInLine)) (box?.tabrelayIsForm ? pastFields(box) : box).children.reverse();
  for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
    if (!isBox(child)) Object2.assign(child, { words: backwards(child.words), lead: "" });
    else if (child.flow === "inline" && pastFields(child.sight).style.computed.unicodeBidi === "normal") turn(child);
  }
}
function backwards(words) {
  const letters = [...new Intl.Segmenter().segment(words)].map(({ segment }) => MIRRORED.get(segment) ?? segment);
  return letters.reverse().join("");
}
function joinFigures(box) {
  if (!(box?.tabrelayIsForm ? pastFields(box) : box).children.some((child) => isBox(child) && child.seenChars === 1 && !(child?.tabrelayIsForm ? pastFields(child) : child).role)) return;
  const shown = (box?.tabrelayIsForm ? pastFields(box) : box).children.filter((child) => isBox(child) ? child.seenChars : child.seen && child.words.trim());
  const figures = shown.map(figureIn);
  const touchesNext = figures.map((figure, at) => {
    const next = figures[at + 1];
    return figure !== void 0 && next !== void 0 && areTouching(figure, next);
  });
  shown.forEach((child, at) => {
    const [figure, follows, goesOn] = [figures[at], touchesNext[at - 1], touchesNext[at]];
    if (!figure || !follows && !goesOn) return;
    if (isBox(child)) {
      const parts = [child, ...boxesIn(child)];
      if (parts.every(({ flow }) => flow !== "block")) return;
      for (const part of parts) Object2.assign(part, { flow: "inline", children: (part?.tabrelayIsForm ? pastFields(part) : part).children.filter(holdsText) });
    }
    const words = figure.words.trim() + (goesOn ? "" : " ");
    Object2.assign(figure, { words, lead: follows ? "" : " " });
  });
}
var holdsText = (child) => isBox(child) ? child.seenChars > 0 : child.words.trim() !== "";
function figureIn(child) {
  if (isBox(child) && (child.seenChars !== 1 || (child?.tabrelayIsForm ? pastFields(child) : child).role || boxesIn(child).some(({ role }) => role))) return;
  const run = (isBox(child) ? runsIn(child) : [child]).find(({ seen, words }) => seen && words.trim());
  return run?.source === "text" && FIGURE.test(run.words) ? run : void 0;
}
function areTouching(one, next) {
  const [a, b] = [placeOfText(one.node), placeOfText(next.node)];
  return Math2.abs(a.bottom - b.bottom) < a.height / 8 && Math2.abs(b.left - a.right) < a.height / 6;
}

// src/page/view/order.ts
var SLACK = 2;
var PARTS = new Map2([
  ["table-row-group", "table-row"],
  ["table-row", "table-cell"]
]);
function putInDrawnOrder(box) {
  if (isPlainTablePart(box)) return;
  sortBoxes(box);
  placeFloats(box);
  joinFigures(box);
}
function sortBoxes({ children, sight }) {
  const places = [];
  const placed = [];
  for (let at = 0; at < children.length; at++) {
    const child = children[at];
    if (!isBox(child)) {
      if (child.seen && child.source === "text" && child.words.trim()) return;
      continue;
    }
    const { display, veil } = child.sight;
    if (child.flow === "inline" && display !== "contents") {
      if (child.seenChars) return;
      continue;
    }
    const keepsTurn = staysInView(child) || veil && veil.how !== "transparent";
    const edges = keepsTurn ? void 0 : edgesOf(child);
    if (!edges) continue;
    places.push(at);
    placed.push({ child, edges });
  }
  if (placed.length < 2) return;
  if ((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.getPropertyValue("direction") === "rtl") for (const one of placed) one.edges = mirrored(one.edges);
  if (!placed.some(({ edges }, at) => at > 0 && comesBefore(edges, placed[at - 1]?.edges ?? edges))) return;
  const { columnCount, columnWidth, writingMode } = (sight?.tabrelayIsForm ? pastFields(sight) : sight).style.computed;
  if (columnCount !== "auto" || columnWidth !== "auto" || writingMode !== "horizontal-tb") return;
  inReadingOrder(placed).forEach(({ child }, at) => {
    children[places[at] ?? 0] = child;
    if (child.flow === "piece") (child?.tabrelayIsForm ? pastFields(child) : child).children.unshift(makeRun(" ", child.element, "style"));
  });
}
function staysInView({ sight: { display, position }, children }) {
  if (display !== "contents") return position === "fixed" || position === "sticky";
  return children.some(isBox) && children.filter(isBox).every(staysInView);
}
function isPlainTablePart({ children, sight }) {
  const part = PARTS.get(sight.display);
  const keepsTurn = (child) => !isBox(child) || child.sight.display === part && pastFields(child.sight).style.isInPlace;
  return part !== void 0 && children.every(keepsTurn);
}
function edgesOf(box) {
  const { rect } = box.sight;
  if (rect.width > 0 && rect.height > 0) return rect;
  let all;
  for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
    const edges = isBox(child) && !child.sight.veil && child.sight.position !== "fixed" && edgesOf(child);
    if (!edges) continue;
    const { left, right, top: top2, bottom } = all ?? edges;
    all = {
      left: Math2.min(left, edges.left),
      right: Math2.max(right, edges.right),
      top: Math2.min(top2, edges.top),
      bottom: Math2.max(bottom, edges.bottom)
    };
  }
  return all;
}
function mirrored({ left, right, top: top2, bottom }) {
  return { left: -right, right: -left, top: top2, bottom };
}
function comesBefore(one, other) {
  if (one.left >= other.right - SLACK) return false;
  if (one.top < other.top && one.bottom <= other.top + SLACK) return true;
  return one.left < other.left && one.right <= other.left + SLACK && one.top < other.bottom - SLACK;
}
function inReadingOrder(placed) {
  const lines = [];
  let bottom = -Infinity;
  for (const one of placed.toSorted((a, b) => a.edges.top - b.edges.top)) {
    const isBelow = one.edges.top >= bottom - SLACK;
    if (isBelow) lines.push([]);
    lines.at(-1)?.push(one);
    bottom = isBelow ? one.edges.bottom : Math2.min(bottom, one.edges.bottom);
  }
  return lines.flatMap((line2) => line2.sort((a, b) => a.edges.left - b.edges.left));
}

// src/page/view/roles.ts
var setOf = (words) => new Set(words.split(/\s+/));
var mapOf = (byRole) => new Map2(Object2.entries(byRole).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));
var FIELDS = setOf("textbox searchbox spinbutton slider date datetime time color");
var CONTROLS = setOf(`button link checkbox radio switch combobox listbox option tab treeitem menuitem
    menuitemcheckbox menuitemradio disclosure`);
var CELLS = setOf("cell gridcell columnheader rowheader");
var STRUCTURES = setOf(`alert alertdialog application article banner blockquote cell columnheader complementary
    contentinfo definition dialog document feed figure form grid gridcell group heading image list listitem log main
    marquee math menu menubar meter navigation note progressbar radiogroup region row rowheader scrollbar search
    separator status table tablist tabpanel term timer toolbar tooltip tree treegrid`);
var GROUPING = setOf(`generic paragraph rowgroup strong emphasis code mark time caption subscript superscript
    insertion deletion`);
var ALIASES = mapOf({
  image: "img graphics-symbol",
  list: "directory",
  link: "doc-backlink doc-biblioref doc-glossref doc-noteref"
});
var BY_TAG = mapOf({
  article: "article",
  blockquote: "blockquote",
  button: "button",
  canvas: "canvas",
  complementary: "aside",
  definition: "dd",
  dialog: "dialog",
  figure: "figure",
  form: "form",
  group: "fieldset details optgroup",
  heading: "h1 h2 h3 h4 h5 h6",
  iframe: "iframe frame",
  embed: "embed",
  list: "ul ol menu",
  listitem: "li",
  main: "main",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  progressbar: "progress",
  search: "search",
  separator: "hr",
  status: "output",
  term: "dt",
  textbox: "textarea",
  video: "video",
  audio: "audio"
});
var BY_TYPE = mapOf({
  button: "button submit reset image file",
  checkbox: "checkbox",
  radio: "radio",
  slider: "range",
  spinbutton: "number",
  searchbox: "search",
  date: "date",
  datetime: "datetime-local month week",
  time: "time",
  color: "color"
});
function roleOf(element) {
  const declared = (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("role") ?? pastFields(internals.get(element))?.role;
  for (const word of declared ? declared.toLowerCase().split(/\s+/) : []) {
    const given = ALIASES.get(word) ?? word;
    if (GROUPING.has(given)) return isEditor(element) ? "textbox" : "";
    if (given === "none" || given === "presentation") return keepsRole(element) ? nativeRole(element) : "";
    if (given === "region" && !hasOwnName(element)) continue;
    if (isInteractive(given) || STRUCTURES.has(given)) return given;
  }
  return nativeRole(element);
}
function keepsRole(element) {
  const native = nativeRole(element);
  const isLabelled = ["aria-label", "aria-labelledby"].some((name) => (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute(name));
  return isInteractive(native) || native === "iframe" || isLabelled;
}
function isPresentational(element) {
  return /^\s*(none|presentation)\b/i.test((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("role") ?? "") && !keepsRole(element);
}
function nativeRole(element) {
  const tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
  if (tag === "input" && element instanceof HTMLInputElement) {
    const role = BY_TYPE.get(element.type) ?? "textbox";
    if (role === "checkbox" && (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("switch")) return "switch";
    return element.list && /^(textbox|searchbox|spinbutton)$/.test(role) ? "combobox" : role;
  }
  if (tag === "select" && element instanceof HTMLSelectElement) {
    return element.size > 1 || element.multiple && element.size !== 1 ? "listbox" : "combobox";
  }
  if (tag !== "html" && isEditor(element)) return "textbox";
  switch (tag) {
    case "a":
    case "area":
      return (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("href") || (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("xlink:href") ? "link" : "";
    case "img":
      return (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("alt") === "" && !hasOwnName(element) ? "" : "image";
    case "svg":
      return hasOwnName(element) || (element?.tabrelayIsForm ? pastFields(element) : element).querySelector(":scope > title") ? "image" : "";
    case "section":
      return hasOwnName(element) ? "region" : "";
    case "summary":
      return (element?.tabrelayIsForm ? pastFields(element) : element).matches("details > *") ? "disclosure" : "";
    case "header":
    case "footer":
      if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(":is(article, aside, main, nav, section) *")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "table":
      return holdsData(element) ? "table" : "";
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element, tag);
    default:
      return BY_TAG.get(tag) ?? "";
  }
}
function tablePartRole(element, tag) {
  const table = (element?.tabrelayIsForm ? pastFields(element) : element).closest("table");
  const tableRole = table ? memo(table, () => roleOf(table)) : "";
  if (!isTable(tableRole)) return "";
  if (tag === "tr") return "row";
  if (tag === "td") return tableRole === "table" ? "cell" : "gridcell";
  const scope = (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("scope") ?? "";
  const besideData = !(element?.tabrelayIsForm ? pastFields(element) : element).closest("thead") && pastFields((element?.tabrelayIsForm ? pastFields(element) : element).nextElementSibling)?.localName === "td";
  return scope.startsWith("row") || !scope && besideData ? "rowheader" : "columnheader";
}
function holdsData(table) {
  const first = table.rows[0];
  if (table.caption || table.tHead || hasOwnName(table) || pastFields(first?.cells[0])?.localName === "th") return true;
  return table.rows[1] !== void 0 && first?.cells[1] !== void 0 && !(table?.tabrelayIsForm ? pastFields(table) : table).querySelector("table");
}
function isEditor(element) {
  if ((element?.tabrelayIsForm ? pastFields(element) : element).localName === "body") return element instanceof HTMLElement && (element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable;
  if (!(element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("contenteditable") || !(element instanceof HTMLElement)) return false;
  return (element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable && !pastFields((element?.tabrelayIsForm ? pastFields(element) : element).parentElement)?.isContentEditable;
}
function hasOwnName(element) {
  return ["aria-label", "aria-labelledby", "title"].some((name) => (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name)?.trim());
}
function isInteractive(role) {
  return CONTROLS.has(role) || FIELDS.has(role);
}
function ariaOf(element, name) {
  return (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(`aria-${name}`) ?? internals.get(element)?.states[name];
}
function isDisabled(element) {
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(":disabled") || internals.get(element)?.states.disabled === "true") return true;
  for (let at = element; at; at = (at?.tabrelayIsForm ? pastFields(at) : at).getRootNode().host) {
    const saying = (at?.tabrelayIsForm ? pastFields(at) : at).closest("[aria-disabled=true], [aria-disabled=false]");
    if (saying) return (saying?.tabrelayIsForm ? pastFields(saying) : saying).getAttribute("aria-disabled") === "true";
  }
  return false;
}
var isField = (role) => FIELDS.has(role);
var isCell = (role) => CELLS.has(role);
var isTable = (role) => role === "table" || role === "grid" || role === "treegrid";

// src/page/view/grid.ts
var WIDEST_SPAN = 1e3;
function layOutGrid(table) {
  const lines = linesOf2(table);
  const isIndexed = lines.every(({ cells }) => cells.every((cell) => numberOf(cell, "aria-colindex") > 0));
  const slots = isIndexed ? slotsByIndex(lines) : slotsBySpan(lines);
  if (!isIndexed && lines.some(({ row }) => row.sight.display !== "table-row")) alignShortRows(slots);
  const taken = new Set();
  for (const row of slots) row.forEach((slot, place) => slot?.from === "here" && taken.add(place));
  if (isIndexed && numberOf(table, "aria-colcount") > taken.size) dropLeftOverColumns(lines, slots, taken);
  const places = [...taken].sort((a, b) => a - b);
  const hasStrays = lines.some(({ strays }) => strays.length);
  for (const [at, { row, strays }] of lines.entries()) {
    row.slots = places.map((place) => slots[at]?.[place]);
    for (const cell of strays) row.slots.push({ cell, from: "here" });
  }
  const width = hasStrays ? lines.reduce((most, { row }) => Math2.max(most, row.slots?.length ?? 0), 0) : 0;
  while (places.length < width) places.push((places.at(-1) ?? -1) + 1);
  table.grid = { rows: lines.map(({ row }) => row), places };
}
function dropLeftOverColumns(lines, slots, taken) {
  const [headed, filled] = [new Set(), new Set()];
  for (const row of slots)
    row.forEach((slot, place) => (pastFields(slot?.cell)?.role === "columnheader" ? headed : filled).add(place));
  if (!headed.size || !filled.size) return;
  for (const place of taken) if (!headed.has(place) || !filled.has(place)) taken.delete(place);
  for (const [at, { row }] of lines.entries()) {
    const left = slots[at]?.flatMap((slot, place) => slot?.from === "here" && !taken.has(place) ? slot.cell : []) ?? [];
    for (const holder of left.length ? [row, ...boxesIn(row)] : []) {
      holder.children = (holder?.tabrelayIsForm ? pastFields(holder) : holder).children.filter((child) => !isBox(child) || !left.includes(child));
    }
  }
}
function numberOf({ element, sight }, attribute) {
  return pastFields((sight?.tabrelayIsForm ? pastFields(sight) : sight).style).attributes.includes(attribute) ? parseInt((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(attribute) ?? "") : NaN;
}
function linesOf2(table) {
  const lines = [];
  const byIndex = new Map2();
  const visit3 = (holder) => {
    const merged2 = new Set();
    for (const child of (holder?.tabrelayIsForm ? pastFields(holder) : holder).children) {
      if (!isBox(child) || isTable((child?.tabrelayIsForm ? pastFields(child) : child).role)) continue;
      if ((child?.tabrelayIsForm ? pastFields(child) : child).role !== "row") {
        visit3(child);
        continue;
      }
      const line2 = { row: child, cells: [], strays: [] };
      addCells(child, line2);
      if (!line2.cells.some(isSeen) || isSpacer(child)) continue;
      const index = numberOf(child, "aria-rowindex");
      const first = byIndex.get(index);
      const covered = first ? sharedCells(first, line2) : [];
      if (first && (!covered.length || Math2.abs(first.row.sight.rect.top - child.sight.rect.top) <= SLACK)) {
        first.cells = [...first.cells.filter((cell) => !covered.includes(cell)), ...line2.cells];
        first.row.children = pastFields(first.row).children.filter((cell) => !isBox(cell) || !covered.includes(cell));
        first.strays.push(...line2.strays);
        pastFields(first.row).children.push(...(child?.tabrelayIsForm ? pastFields(child) : child).children);
        merged2.add(child);
      } else {
        lines.push(line2);
        if (index > 0) byIndex.set(index, line2);
      }
    }
    if (merged2.size) holder.children = (holder?.tabrelayIsForm ? pastFields(holder) : holder).children.filter((child) => !isBox(child) || !merged2.has(child));
  };
  visit3(table);
  return lines;
}
var isSeen = ({ sight, seenChars }) => seenChars > 0 || sight.visible && !sight.veil;
function isSpacer(row) {
  if (row.seenChars || (row?.tabrelayIsForm ? pastFields(row) : row).role !== "row") return false;
  const inner = boxesIn(row);
  const isSized = ({ element }) => element instanceof HTMLElement && (element?.tabrelayIsForm ? pastFields(element) : element).style.height !== "";
  return inner.length <= 1 && [row, ...inner].some(isSized);
}
function sharedCells(one, other) {
  const columns = new Set(other.cells.map((cell) => numberOf(cell, "aria-colindex")).filter(Boolean));
  return one.cells.filter((cell) => columns.has(numberOf(cell, "aria-colindex")));
}
function addCells(holder, line2) {
  for (const child of (holder?.tabrelayIsForm ? pastFields(holder) : holder).children) {
    if (!isBox(child)) continue;
    if (isCell((child?.tabrelayIsForm ? pastFields(child) : child).role) || child.sight.display === "table-cell") {
      if (!child.sight.veil || child.sight.veil.how === "transparent" || child.sight.position === "static" || numberOf(child, "aria-colindex")) {
        line2.cells.push(child);
      }
    } else if (boxesIn(child, ({ role }) => role !== "").some(({ role }) => isCell(role))) addCells(child, line2);
    else if (child.seenChars) line2.strays.push(child);
  }
}
function spanOf(cell, way) {
  if (!pastFields(pastFields(cell.sight).style).attributes.length) return 1;
  const native = numberOf(cell, `${way}span`);
  if (native === 0 && way === "row") return Infinity;
  return Math2.max(
    1,
    Math2.min(native || numberOf(cell, `aria-${way}span`) || 1, way === "col" ? WIDEST_SPAN : Infinity)
  );
}
function fill(slots, lines, at, place, cell) {
  const [across, down] = [spanOf(cell, "col"), spanOf(cell, "row")];
  const group = lines[at]?.row.sight.outer;
  for (let below = 0; below < down && at + below < lines.length; below++) {
    if (lines[at + below]?.row.sight.outer !== group) break;
    const row = slots[at + below] ??= [];
    for (let on = 0; on < across; on++) row[place + on] = { cell, from: on ? "before" : below ? "above" : "here" };
  }
  return across;
}
function slotsByIndex(lines) {
  const slots = [];
  const placeOf3 = (cell) => numberOf(cell, "aria-colindex") - 1;
  const body = lines.find(({ cells }) => !cells.every(isHeading))?.cells ?? [];
  const cellBelow = (header) => {
    const lined = body.filter((cell) => linesUp(header, cell));
    return lined.find((cell) => placeOf3(cell) === placeOf3(header)) ?? lined.at(-1);
  };
  for (const [at, { cells }] of lines.entries()) {
    const below = cells.every(isHeading) ? cells.map(cellBelow) : [];
    const numbered = below.includes(void 0) ? [] : below;
    for (const [nth, cell] of cells.entries()) fill(slots, lines, at, placeOf3(numbered[nth] ?? cell), cell);
  }
  return slots;
}
var isHeading = ({ role }) => role === "columnheader";
function linesUp({ sight: { rect: one } }, { sight: { rect: other } }) {
  return Math2.abs(one.left - other.left) <= SLACK && Math2.abs(one.right - other.right) <= SLACK;
}
function slotsBySpan(lines) {
  const slots = [];
  for (const [at, { cells, row }] of lines.entries()) {
    const own = slots[at] ??= [];
    own.forEach((slot, place2) => {
      if (slot && slot.cell.tag.startsWith("t") && slot.cell.sight.rect.bottom <= row.sight.rect.top + 1)
        own[place2] = void 0;
    });
    let place = 0;
    for (const cell of cells) {
      while (own[place]) place++;
      place += fill(slots, lines, at, place, cell);
    }
  }
  return slots;
}
function alignShortRows(slots) {
  const full = slots.reduce((a, b) => b.length > a.length ? b : a, []);
  const starts = full.map((slot) => slot?.from === "here" ? edgesOf(slot.cell) : void 0);
  for (const [at, row] of slots.entries()) {
    if (row.length === full.length || row.some((slot) => slot?.from !== "here")) continue;
    const aligned = [];
    for (const slot of row) {
      const edges = slot && edgesOf(slot.cell);
      const middle = edges ? edges.left + Math2.min(10, (edges.right - edges.left) / 2) : NaN;
      const place = starts.findIndex((column) => column && column.left <= middle && middle < column.right);
      aligned[Math2.max(place, aligned.length)] = slot;
    }
    slots[at] = aligned;
  }
}

// src/page/view/ink.ts
var SMALLEST_PIXELS = 2;
var FAINTEST = 0.05;
var LEAST_CONTRAST = 8;
var MOST_BLUR = 0.2;
var FARTHEST_INDENT = -500;
var MOST_SEARCHED = 2e4;
var PICTURE = /^(img|video|canvas|svg|iframe|embed|object)$/;
var WHITE = [255, 255, 255, 1];
var colours = new Map2();
var pen;
function isInkVisible(sight) {
  const { element, style } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  if (!(element instanceof HTMLElement)) return true;
  const size = parseFloat(style.getPropertyValue("font-size"));
  if (size < SMALLEST_PIXELS || isBlurred(sight, size)) return false;
  if (parseFloat(style.getPropertyValue("text-indent")) < FARTHEST_INDENT) return false;
  const ink = colourOf(style.getPropertyValue("-webkit-text-fill-color"));
  if (ink[3] < FAINTEST)
    return isOutlined(sight, MOST_BLUR * size) || isCutFromBackground(sight) || liesOnPicture(sight, void 0);
  const { colour, owner } = backdropOf(sight);
  if (!colour || contrastOf(ink, colour) >= LEAST_CONTRAST) return true;
  for (let at = sight; at && at !== owner.outer; at = at.outer)
    if (hasPattern(at.element)) return true;
  return isOutlined(sight) || liesOnPicture(sight, owner);
}
function blurOf(element, filter) {
  const ends = (element?.tabrelayIsForm ? pastFields(element) : element).getAnimations().map(
    ({ playState, effect }) => playState === "running" && effect instanceof KeyframeEffect && effect.getKeyframes()
  ).map((frames) => frames && frames.at(-1)?.filter);
  return Number(/\bblur\(([\d.]+)px/.exec(String(ends.findLast(Boolean) || filter))?.[1] ?? 0);
}
function isBlurred({ blur, awaited }, size) {
  return blur >= MOST_BLUR * size && !awaited;
}
function contrastOf(a, b) {
  return Math2.max(Math2.abs(a[0] - b[0]), Math2.abs(a[1] - b[1]), Math2.abs(a[2] - b[2]));
}
function colourOf(written) {
  let colour = colours.get(written);
  if (colour) return colour;
  let parts = /^rgba?\(/.test(written) ? written.match(/[\d.]+/g)?.map(Number) : void 0;
  if (!parts && (pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }))) {
    (pen?.tabrelayIsForm ? pastFields(pen) : pen).reset();
    pen.fillStyle = written;
    pen.fillRect(0, 0, 1, 1);
    parts = [...pen.getImageData(0, 0, 1, 1).data].map((part, at) => at === 3 ? part / 255 : part);
  }
  const [red = 0, green = 0, blue = 0, alpha = 1] = parts ?? [];
  if (colours.size > 1e3) colours.clear();
  colours.set(written, colour = [red, green, blue, alpha]);
  return colour;
}
function backdropOf(sight) {
  if (sight.backdrop) return sight.backdrop;
  const colour = colourOf((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.getPropertyValue("background-color"));
  if (colour[3] > 0) return sight.backdrop = { colour: colour[3] === 1 ? colour : void 0, owner: sight };
  if (sight.outer) return sight.backdrop = backdropOf(sight.outer);
  const allowsDark = (sight?.tabrelayIsForm ? pastFields(sight) : sight).style.computed.colorScheme.includes("dark") || (document?.tabrelayIsForm ? pastFields(document) : document).querySelector("meta[name=color-scheme][content*=dark]");
  return sight.backdrop = { colour: window === top && !allowsDark ? WHITE : void 0, owner: sight };
}
function isOutlined({ style }, mostBlur = Infinity) {
  const { textShadow, webkitTextStrokeWidth } = style.computed;
  const isSharp = [...textShadow.matchAll(/px \S+px ([\d.]+)px/g)].some(([, radius]) => Number(radius) / 2 < mostBlur);
  return isSharp || parseFloat(webkitTextStrokeWidth) > 0;
}
function isCutFromBackground(sight) {
  return sight !== void 0 && ((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.computed.backgroundClip.includes("text") || isCutFromBackground(sight.outer));
}
function hasPattern(element) {
  const { backgroundImage, boxShadow, mixBlendMode, backdropFilter, borderImageSource } = getComputedStyle(element);
  if ([backgroundImage, backdropFilter, borderImageSource].some((value) => value !== "none")) return true;
  if (boxShadow.includes("inset") || mixBlendMode !== "normal") return true;
  return ["::before", "::after"].some((side) => {
    const style = getComputedStyle(element, side);
    return style.content !== "none" && hasBackground(style);
  });
}
function hasBackground(style) {
  return style.backgroundImage !== "none" || colourOf(style.backgroundColor)[3] > 0;
}
function liesOnPicture(sight, within) {
  const { left, top: top2, width, height } = sight.rect;
  const [x, y] = [left + width / 2, top2 + height / 2];
  const around = new Set();
  for (let at = sight; at; at = at.outer) around.add(at.element);
  return placesIn(within?.element ?? document.documentElement).some(({ element, rect }) => {
    if (x < rect.left || x > rect.right || y < rect.top || y > rect.bottom || around.has(element)) return false;
    if (!within) return element instanceof HTMLCanvasElement || element instanceof HTMLImageElement;
    return PICTURE.test((element?.tabrelayIsForm ? pastFields(element) : element).localName) || hasBackground(getComputedStyle(element)) || hasPattern(element);
  });
}
function placesIn(holder) {
  const known = memo(placesIn, () => new Map2());
  let places = known.get(holder);
  if (places) return places;
  known.set(holder, places = []);
  const roots2 = [holder, ...[shadowOf(holder) ?? []].flat()];
  for (const root of roots2) {
    for (const element of (root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("*")) {
      if (places.push({ element, rect: (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect() }) > MOST_SEARCHED) return places;
      const inner = shadowOf(element);
      if (inner) roots2.push(inner);
    }
  }
  return places;
}

// src/page/view/selectors.ts
var START = /^([a-z][\w-]*)?/i;
var startOf = (name) => START.exec(name)?.[0].toLowerCase() ?? "";
function subjectsOf(selectors) {
  let bare = selectors.replace(/\\([\da-f]{1,6} ?|[^])/gi, "%").replace(/"[^"]*"/g, "");
  for (let before; bare !== before; ) bare = (before = bare).replace(/\([^()]*\)/g, "");
  return bare.replace(/\[([^\]~|^$*=]*)(\|(?!=))?[^\]]*\]/g, (_, name, hasNamespace) => hasNamespace ? "" : `[${name}]`).split(",").flatMap((selector) => {
    const [, own = "", pseudo] = /([^ >+~|]*?)(?:::([\w-]+)[^ ]*)?$/.exec(selector) ?? [];
    const isGenerated = pseudo === "before" || pseudo === "after";
    return pseudo && !isGenerated ? [] : { key: keyOf(own), isGenerated };
  });
}
function keyOf(compound) {
  const [, mark, name = ""] = /([.#])(.*)/.exec(compound) ?? /(\[)(.*)/.exec(compound) ?? [];
  return mark ? mark + startOf(name) : startOf(compound) || "*";
}
function keysOfAttribute(name, value) {
  const classes = name === "class" ? value.split(/\s+/).map((one) => `.${startOf(one)}`) : [];
  return [`[${startOf(name)}`, ...name === "id" ? [`#${startOf(value)}`] : classes];
}

// src/page/view/style-rules.ts
var INHERITED = `font-size text-indent -webkit-text-fill-color white-space-collapse -webkit-text-security text-transform
    cursor direction -webkit-text-decorations-in-effect`.split(/\s+/);
var INITIAL = {
  position: "static",
  opacity: "1",
  "clip-path": "none",
  filter: "none",
  "overflow-x": "visible",
  "overflow-y": "visible",
  "content-visibility": "visible",
  "background-color": "rgba(0, 0, 0, 0)",
  content: "normal",
  transform: "none",
  translate: "none",
  rotate: "none",
  scale: "none",
  zoom: "1",
  "offset-path": "none",
  "backface-visibility": "visible"
};
var TRAITS = new Map2(
  [...INHERITED.map((name) => [name, void 0]), ...Object2.entries(INITIAL)].map(([name, initial], index) => [
    name,
    { bit: 1 << index, index, initial }
  ])
);
var bitsOf = (...names2) => names2.reduce((bits, name) => bits | (TRAITS.get(name)?.bit ?? 0), 0);
var PULLED = 1 << TRAITS.size;
var GENERATES = PULLED << 1;
var DISPLAY = PULLED << 2;
var SIZED = PULLED << 3;
var ANYTHING = -1;
var TEXT = bitsOf(...INHERITED);
var OVERFLOW = bitsOf("overflow-x", "overflow-y");
var DECORATION = bitsOf("-webkit-text-decorations-in-effect");
var COLOUR = bitsOf("-webkit-text-fill-color");
var SIDE_EFFECTS = new Map2([
  ["all", ANYTHING],
  ...["color", "color-scheme", "forced-color-adjust"].map((name) => [name, COLOUR]),
  ...["position", "float", "display", "writing-mode"].map((name) => [name, DECORATION | DISPLAY]),
  ["text-decoration-line", DECORATION],
  ...["overflow-x", "overflow-y", "overflow-inline", "overflow-block"].map((name) => [name, OVERFLOW])
]);
var BY_BROWSER = new Map2(
  Object2.entries({
    "div span p li ul ol dl dt dd tr td th tbody thead tfoot b strong i em br": 0,
    "article aside blockquote figure figcaption footer header main nav section time": 0,
    a: COLOUR | DECORATION | bitsOf("cursor"),
    "label code pre small sub sup u s del ins h1 h2 h3 h4 h5 h6": TEXT,
    "input button img": TEXT | OVERFLOW | bitsOf("background-color")
  }).flatMap(([tags, bits]) => tags.split(" ").map((tag) => [tag, bits]))
);
var STYLELESS = /^(aria-|data-|(class|id|style|href|title|role|name|rel|target|type|value|for|src|alt|scope|tabindex|(col|row)span)$)/;
var SIZING = /width|height|size|sizing|padding|appearance|contain|aspect|overflow/;
var STYLES_NO_ELEMENT = /^CSS(Font\w+|Keyframes|LayerStatement|Property|Namespace|CounterStyle|Page|ViewTransition|PositionTry)Rule$/;
var FIRST_TRY = 16;
var Rules = class {
  #byKey = new Map2();
  #bitsByKey = new Map2();
  #bitsByAttribute = new Map2();
  #animated = new Set((document?.tabrelayIsForm ? pastFields(document) : document).getAnimations().map(({ effect }) => (effect?.tabrelayIsForm ? pastFields(effect) : effect)?.target));
  #left;
  constructor(mostRules) {
    this.#left = mostRules;
  }
  /** Gives false if there are too many rules, or some of a kind that is not known. It throws for another site's sheet. */
  add(rules, selectors = "*") {
    if ((this.#left -= rules.length) < 0) return false;
    for (const rule of rules) {
      const own = rule instanceof CSSStyleRule ? rule.selectorText : rule instanceof CSSScopeRule ? "*" : selectors;
      if (rule instanceof CSSStyleRule || rule instanceof CSSNestedDeclarations) {
        for (const { key, isGenerated } of subjectsOf(own)) {
          const filed = this.#byKey.get(key) ?? [];
          if (filed.push({ declarations: (rule?.tabrelayIsForm ? pastFields(rule) : rule).style, isGenerated }) === 1) this.#byKey.set(key, filed);
        }
        if (rule instanceof CSSStyleRule && !this.add(rule.cssRules, own)) return false;
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet && !this.add(rule.styleSheet.cssRules)) return false;
      } else if (!STYLES_NO_ELEMENT.test(rule.constructor.name)) {
        if (!(rule instanceof CSSGroupingRule && this.add(rule.cssRules, own))) return false;
      }
    }
    return true;
  }
  settableOn(element, tag, attributes) {
    if (!BY_BROWSER.has(tag)) return ANYTHING;
    let bits = this.#bitsFor(tag);
    if (!(element instanceof HTMLElement) || this.#animated.has(element)) return ANYTHING;
    for (const name of attributes) bits |= this.#bitsForAttribute(element, name);
    return attributes.includes("style") ? bits | setBy((element?.tabrelayIsForm ? pastFields(element) : element).style) : bits;
  }
  #bitsForAttribute(element, name) {
    const value = name === "class" || name === "id" ? (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name) ?? "" : "";
    const whole = value ? `${name}=${value}` : name;
    let bits = this.#bitsByAttribute.get(whole);
    if (bits !== void 0) return bits;
    bits = STYLELESS.test(name) ? 0 : ANYTHING;
    for (const key of keysOfAttribute(name, value)) bits |= this.#bitsFor(key);
    this.#bitsByAttribute.set(whole, bits);
    return bits;
  }
  #bitsFor(key) {
    let bits = this.#bitsByKey.get(key);
    if (bits !== void 0) return bits;
    bits = /^[a-z]/.test(key) ? (BY_BROWSER.get(key) ?? ANYTHING) | this.#bitsFor("*") : 0;
    for (const { declarations: declarations2, isGenerated } of this.#byKey.get(key) ?? []) {
      const set = setBy(declarations2);
      bits |= !isGenerated ? set : set & bitsOf("content") && GENERATES;
    }
    this.#bitsByKey.set(key, bits);
    return bits;
  }
};
function setBy(declarations2) {
  let bits = 0;
  for (const name of declarations2) {
    bits |= bitsOf(name) | (SIDE_EFFECTS.get(name) ?? 0);
    if (SIZING.test(name)) bits |= SIZED;
    if (name.startsWith("margin-") && !/^(\d|auto)/.test(declarations2.getPropertyValue(name))) bits |= PULLED;
  }
  return bits;
}
function readRules(mostRules) {
  if (document.fullscreenElement) return void 0;
  try {
    const lists = [...document.styleSheets, ...document.adoptedStyleSheets].map(({ cssRules }) => cssRules);
    if (lists.reduce((sum, { length }) => sum + length, 0) > mostRules) return void 0;
    const rules = new Rules(mostRules);
    return lists.every((list) => rules.add(list)) ? rules : void 0;
  } catch {
    return void 0;
  }
}
var newTally = () => ({ elements: 0, nextTry: FIRST_TRY, rules: void 0 });
function settableOn(element, tag, attributes) {
  const tally = memo(newTally, newTally);
  if (!tally.rules && ++tally.elements === tally.nextTry) {
    tally.rules = readRules((tally?.tabrelayIsForm ? pastFields(tally) : tally).elements);
    tally.nextTry *= 2;
  }
  return tally.rules?.settableOn(element, tag, attributes) ?? ANYTHING;
}

// src/page/view/style.ts
var NO_ATTRIBUTES = [];
var MOST_KEPT = 6e3;
var HIDES_SLOT = new Set(["details", "select", "optgroup", "option", "marquee", "object", "summary"]);
var DEFAULT_DISPLAYS = new Map2(
  Object2.entries({
    block: "div p ul ol dl dt dd h1 h2 h3 h4 h5 h6",
    inline: "span a b strong i em code",
    "list-item": "li",
    "table-row": "tr",
    "table-cell": "td th"
  }).flatMap(([display, tags]) => tags.split(" ").map((tag) => [tag, display]))
);
var KEEPS_DISPLAYS = new Set([...DEFAULT_DISPLAYS.values(), "inline-block", "table-row-group"]);
var declarations = {
  "": /* @__PURE__ */ new WeakMap(),
  "::before": /* @__PURE__ */ new WeakMap(),
  "::after": /* @__PURE__ */ new WeakMap()
};
var kept = 0;
function declarationOf(element, side) {
  const known = declarations[side].get(element);
  if (known) return known;
  const made = getComputedStyle(element, side);
  if (kept++ < MOST_KEPT) declarations[side].set(element, made);
  return made;
}
var SQUEEZING = ["transform", "rotate", "scale", "zoom"];
var MOVING = PULLED | bitsOf("position", "translate", "offset-path", ...SQUEEZING);
var CUTTING = bitsOf("overflow-x", "overflow-y");
var Style = class {
  tag;
  /** The names of the element's attributes. */
  attributes;
  display;
  #element;
  #outer;
  /** It is, or is inside, a host, where a shadow root's rules may reach it. */
  #isShadowed;
  #settable;
  /** Neither a rule nor the box around it changes how it is laid out. */
  #isAsByDefault;
  /** The inherited values that have been asked for, by the index of their trait. */
  #inherited;
  #isSqueezed;
  #computed;
  /**
   * @param outer The style of the element that it is drawn in.
   * @param isLaidOut Whether it is known to have a box.
   */
  constructor(element, outer, isLaidOut) {
    this.#element = element;
    this.#outer = outer;
    this.tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
    this.attributes = (element?.tabrelayIsForm ? pastFields(element) : element).hasAttributes() ? (element?.tabrelayIsForm ? pastFields(element) : element).getAttributeNames() : NO_ATTRIBUTES;
    this.#isShadowed = outer && outer.#isShadowed || Boolean(shadowOf(element));
    const isKnowable = outer && !this.#isShadowed && !HIDES_SLOT.has(outer.tag) && !outer.tag.includes("-");
    this.#settable = isKnowable ? settableOn(element, this.tag, pastFields(this).attributes) : ANYTHING;
    this.#isAsByDefault = isLaidOut && !(this.#settable & DISPLAY) && KEEPS_DISPLAYS.has(outer?.display ?? "");
    this.display = this.#isAsByDefault && DEFAULT_DISPLAYS.get(this.tag) || this.computed.display;
  }
  get computed() {
    return this.#computed ??= declarationOf(this.#element, "");
  }
  getPropertyValue(property) {
    const trait = TRAITS.get(property);
    if (!trait) return this.computed.getPropertyValue(property);
    const isSettable = (this.#settable & trait.bit) !== 0;
    if (trait.initial !== void 0) return isSettable ? this.computed.getPropertyValue(property) : trait.initial;
    let source = isSettable ? this : this.#outer;
    while (source && !(source.#settable & trait.bit)) source = source.#outer;
    return source ? (source.#inherited ??= [])[trait.index] ??= source.computed.getPropertyValue(property) : "";
  }
  /** Whether it is sure to lie where the flow puts it. */
  get isInPlace() {
    return !(this.#settable & MOVING);
  }
  get floats() {
    return (this.#settable & DISPLAY) !== 0 && this.computed.float !== "none";
  }
  /** Whether it is sure to be in place, at its full size, and to cut off nothing that is in it. */
  get isPlainBox() {
    const risks = this.tag === "input" && this.#isAsByDefault ? SIZED : CUTTING;
    return !(this.#settable & (MOVING | risks)) && !this.#mayBeSqueezed();
  }
  #mayBeSqueezed() {
    return this.#isSqueezed ??= this.#outer !== void 0 && this.#outer.#mayBeSqueezed() || !this.isInPlace && SQUEEZING.some((name) => this.getPropertyValue(name) !== TRAITS.get(name)?.initial);
  }
  /** The style of what a style sheet draws before or after the element, if it draws anything. */
  generated(side) {
    if (!(this.#settable & GENERATES)) return void 0;
    const style = declarationOf(this.#element, side);
    return /^(none|normal|)$/.test(style.content) || style.display === "none" ? void 0 : style;
  }
};

// src/page/view/sight.ts
var Sight = class {
  element;
  outer;
  style;
  display;
  position;
  /** By its `visibility`, which what is inside it may overrule. */
  visible = true;
  veil;
  /** It is transparent for now, and looks as if it fades in once it is scrolled to. */
  awaited;
  /** It is, or is inside, something that is `aria-hidden` or `inert`. */
  setAside;
  /** It is, or is inside, a table with a column that is collapsed, which the style of its cells does not tell. */
  hasCollapsedColumn;
  /** By how many pixels it is blurred. */
  blur;
  /** What is behind its text, once `ink.ts` has asked. */
  backdrop;
  #rect;
  #children;
  #cutter;
  constructor(element, outer, style, display) {
    this.element = element;
    this.outer = outer;
    this.style = style;
    this.display = display;
    this.position = style.getPropertyValue("position");
    this.veil = outer?.veil;
    this.awaited = outer?.awaited ?? false;
    this.blur = (outer?.tabrelayIsForm ? pastFields(outer) : outer)?.blur ?? 0;
    this.setAside = outer?.setAside ?? false;
    this.hasCollapsedColumn = style.tag === "table" ? collapsesColumn(element) : outer?.hasCollapsedColumn ?? false;
  }
  get children() {
    return this.#children ??= childrenOf(this.element);
  }
  /** The nearest element, from this one outwards, that cuts off what overflows it. */
  get cutter() {
    if (this.#cutter === void 0) this.#cutter = cutsOff(this) ? this : this.outer?.cutter ?? null;
    return this.#cutter ?? void 0;
  }
  get rect() {
    return this.#rect ??= pastFields(this.element).getBoundingClientRect();
  }
};
var CLEAR = { visibilityProperty: true, opacityProperty: true };
var FAINTEST2 = 0.05;
var CHILDLESS = new Set("input iframe frame video audio canvas textarea progress meter noscript img br".split(" "));
var UNCONTAINED = new Set(["inline", "contents", "table-row", "table-row-group"]);
var ANNOUNCEMENT = "[role=alert], [role=status], [role=tooltip], [role=dialog], [aria-live]";
var knownSights = () => new Map2();
function sightOf(element) {
  const known = memo(knownSights, knownSights);
  const unknown = [];
  let at = element;
  for (; at && !known.has(at); at = parentOf(at)) unknown.push(at);
  let sight = at && known.get(at);
  if (at && !sight) return void 0;
  for (const one of unknown.reverse()) if (!(sight = sightInside(sight, one))) break;
  return sight;
}
function sightInside(outer, element) {
  const known = memo(knownSights, knownSights);
  if (known.has(element)) return known.get(element);
  const sight = look(element, outer);
  known.set(element, sight);
  return sight;
}
var knownSightOf = (element) => memo(knownSights, knownSights).get(element);
var styleOf = (element) => pastFields(knownSightOf(element))?.style ?? getComputedStyle(element);
function look(element, outer) {
  const isPlain = (element?.tabrelayIsForm ? pastFields(element) : element).checkVisibility(CLEAR);
  const style = new Style(element, (outer?.tabrelayIsForm ? pastFields(outer) : outer)?.style, isPlain);
  const { display } = style;
  if (display === "none") return void 0;
  const isBoxless = display === "contents" || style.tag === "option" || style.tag === "optgroup";
  if (!isPlain && !(element?.tabrelayIsForm ? pastFields(element) : element).checkVisibility() && !(isBoxless && outer && !foldsAway(outer, element))) return void 0;
  const sight = new Sight(element, outer, style, display);
  sight.visible = isPlain || style.computed.visibility === "visible";
  const isSetAside = (style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("inert") || (style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("aria-hidden") && (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("aria-hidden") === "true";
  sight.setAside ||= isSetAside;
  if (isBoxless) return sight;
  if (sight.veil && escapes(sight, sight.veil)) sight.veil = void 0;
  if (sight.veil && sight.veil.how !== "transparent") return sight;
  const opacity = (isPlain ? style : style.computed).getPropertyValue("opacity");
  const filter = style.getPropertyValue("filter");
  if ((sight?.tabrelayIsForm ? pastFields(sight) : sight).blur && (element?.tabrelayIsForm ? pastFields(element) : element).matches(":modal, :popover-open")) sight.blur = 0;
  if (filter !== "none") sight.blur = Math2.hypot((sight?.tabrelayIsForm ? pastFields(sight) : sight).blur, blurOf(element, filter));
  const how = veilOf(sight, Number(opacity), filter) ?? (isSetAside && isBesideItsFrame(sight) ? "erased" : void 0);
  if (!how || isArriving(element)) return sight;
  if (how === "transparent" && !sight.veil && fadesInOnScroll(sight)) sight.awaited = true;
  else sight.veil = { how, from: sight };
  return sight;
}
function collapsesColumn(table) {
  const groups = [...(table?.tabrelayIsForm ? pastFields(table) : table).children].filter(({ localName }) => localName === "colgroup");
  return groups.flatMap((group) => [group, ...(group?.tabrelayIsForm ? pastFields(group) : group).children]).some((one) => getComputedStyle(one).visibility === "collapse");
}
function veilOf(sight, opacity, filter) {
  const { style, position, display } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  if (isPathEmpty(style.getPropertyValue("clip-path"))) return "erased";
  if (sight.hasCollapsedColumn && display === "table-cell" && !sight.rect.width) return "erased";
  if (!style.isPlainBox && style.tag !== "html" && style.tag !== "body" && !flowsAsText(sight)) {
    const { rect } = sight;
    const isThin = rect.width <= 4 || rect.height <= 4;
    const thin = isThin && (display !== "inline" || style.tag === "iframe") ? thinVeilOf(sight) : void 0;
    if (thin) return thin;
    if (position !== "static" && isClippedAway(style.getPropertyValue("clip"), sight)) return "erased";
    if (style.getPropertyValue("backface-visibility") === "hidden" && facesAway(sight)) return "erased";
    if (position === "fixed" && isOutsideWindow(sight)) return "erased";
    if (isBeforeStart(sight) && isDisplaced(sight)) return "away";
  }
  if (opacity < FAINTEST2) return "transparent";
  return filter.includes("opacity(0)") && !liesOnPicture(sight, void 0) ? "transparent" : void 0;
}
function flowsAsText({ style, position, display }) {
  if (display !== "inline" || position !== "static" || CHILDLESS.has(style.tag)) return false;
  return !style.getPropertyValue("margin-left").startsWith("-");
}
function thinVeilOf({ element, rect, style, display }) {
  if (!(element instanceof HTMLElement) || style.tag === "img") return void 0;
  const { offsetWidth, offsetHeight, clientWidth, clientHeight } = (element?.tabrelayIsForm ? pastFields(element) : element);
  if (rect.width < 1 && offsetWidth > 4 || rect.height < 1 && offsetHeight > 4) return "erased";
  if (display.startsWith("table-row")) return void 0;
  const { overflowX, overflowY } = style.computed;
  return clientWidth <= 1 && overflowX !== "visible" || clientHeight <= 1 && overflowY !== "visible" ? "boxed" : void 0;
}
function isClippedAway(clip2, { position }) {
  if (clip2 === "auto" || position !== "absolute" && position !== "fixed") return false;
  const [top2 = NaN, right = NaN, bottom = NaN, left = NaN] = clip2.slice("rect(".length).split(",").map(parseFloat);
  return right - left <= 1 || bottom - top2 <= 1;
}
function facesAway(sight) {
  const turned = new DOMMatrix((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.computed.transform);
  for (let at = sight.outer; (at?.tabrelayIsForm ? pastFields(at) : at)?.style.computed.transformStyle === "preserve-3d"; at = at.outer)
    turned.preMultiplySelf(new DOMMatrix((at?.tabrelayIsForm ? pastFields(at) : at).style.computed.transform));
  return turned.m33 < 0;
}
function isPathEmpty(path) {
  if (path === "none") return false;
  const [, shape, inside = ""] = /^(\w+)\((.*)\)/.exec(path) ?? [];
  if (shape === "circle" || shape === "ellipse") return parseFloat(inside) === 0;
  if (shape === "polygon") {
    const points = inside.split(",").map((point) => point.trim().replace(/\b0%/g, "0px").split(" "));
    return [0, 1].some((axis) => points.every((point) => point[axis] === points[0]?.[axis]));
  }
  const shares = inside.split(" ").map((side) => side.endsWith("%") ? parseFloat(side) : 0);
  const [top2 = 0, right = top2, bottom = top2, left = right] = shares;
  return shape === "inset" && (top2 + bottom >= 100 || left + right >= 100);
}
function isOutsideWindow({ element, rect }) {
  const isOutside2 = rect.right <= 0 || rect.bottom <= 0 || rect.left >= innerWidth || rect.top >= innerHeight;
  return isOutside2 && rect.width > 0 && rect.height > 0 && !(element?.tabrelayIsForm ? pastFields(element) : element).offsetParent;
}
function isBeforeStart({ rect, outer }) {
  if ((rect.right > 0 || rect.left >= 0) && (rect.bottom > 0 || rect.top >= 0)) return false;
  const { x, y } = reachIn(outer);
  return rect.left + x < 0 && rect.right + x <= 0 || rect.top + y < 0 && rect.bottom + y <= 0;
}
function reachIn(sight) {
  const known = memo(reachIn, () => new Map2());
  let reach2 = known.get(sight);
  if (reach2) return reach2;
  if (sight?.outer) {
    reach2 = reachIn(sight.outer);
    const { element, style } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
    if (element !== document.scrollingElement && style.getPropertyValue("overflow-x") !== "visible") {
      const { scrollWidth, clientWidth, scrollHeight, clientHeight, scrollTop } = (element?.tabrelayIsForm ? pastFields(element) : element);
      const runsUpwards = style.computed.flexDirection === "column-reverse" || style.computed.transform !== "none";
      reach2 = {
        x: reach2.x + scrollWidth - clientWidth,
        y: reach2.y + (runsUpwards ? scrollHeight - clientHeight : scrollTop)
      };
    }
  } else {
    const root = document.documentElement;
    const { direction, writingMode } = getComputedStyle(document.body ?? root);
    const runsLeft = direction === "rtl" || writingMode === "vertical-rl";
    reach2 = { x: scrollX + (runsLeft ? (root?.tabrelayIsForm ? pastFields(root) : root).scrollWidth - (root?.tabrelayIsForm ? pastFields(root) : root).clientWidth : 0), y: scrollY };
  }
  known.set(sight, reach2);
  return reach2;
}
function isDisplaced({ position, style, outer }) {
  if (outer && isBeforeStart(outer)) return false;
  const { transform, translate, marginLeft, marginTop } = pastFields(style.computed);
  const hasMargin = parseFloat(marginLeft) < 0 || parseFloat(marginTop) < 0;
  return position !== "static" || transform !== "none" || translate !== "none" || hasMargin;
}
function isBesideItsFrame({ rect, outer }) {
  let frame = outer;
  while (frame && (frame?.tabrelayIsForm ? pastFields(frame) : frame).style.getPropertyValue("overflow-x") === "visible") frame = frame.outer;
  if (!frame || !/hidden|clip/.test((frame?.tabrelayIsForm ? pastFields(frame) : frame).style.computed.overflowX) || rect.width < 100) return false;
  return rect.left >= frame.rect.right - 1 || rect.right <= frame.rect.left + 1;
}
function escapes(sight, { how, from }) {
  const { position, element } = sight;
  if (how === "away") return sight.rect.width > 0 && !isBeforeStart(sight);
  if (position !== "fixed" && position !== "absolute") return false;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(":modal, :popover-open")) return true;
  if (how !== "boxed") return false;
  for (let at = sight.outer; at && at !== from.outer; at = at.outer) {
    if (position === "absolute" && at.position !== "static" || (at?.tabrelayIsForm ? pastFields(at) : at).style.computed.transform !== "none") return false;
  }
  return true;
}
function isArriving(element) {
  return (element?.tabrelayIsForm ? pastFields(element) : element).getAnimations().some(({ playState, effect }) => playState === "running" && effect instanceof KeyframeEffect && mayReveal(effect));
}
function mayReveal(effect) {
  const last = effect.getKeyframes().at(-1) ?? {};
  const ends = Object2.entries(last).filter(
    ([name]) => /^(opacity|transform|scale|translate|(maxH|h)eight)$/.test(name)
  );
  const endsUnseen = ends.some(([, value]) => /^0(px)?$|^scale.?\(0\)/.test(String(value)));
  return ends.length > 0 && !endsUnseen && !Number(effect.getTiming().delay);
}
function fadesInOnScroll({ element, position, rect, style }) {
  if (rect.top < innerHeight || position !== "static" && position !== "relative") return false;
  if (rect.width < 100 || (element?.tabrelayIsForm ? pastFields(element) : element).matches(ANNOUNCEMENT)) return false;
  const { transitionDuration, transform, translate, animationName } = pastFields(style.computed);
  return /[1-9]/.test(transitionDuration) || [transform, translate, animationName].some((value) => value !== "none");
}
function laidOutIn(sight) {
  if (CHILDLESS.has((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.tag)) return [];
  const { children } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  return children.length && foldsAway(sight) ? children.filter((child) => !foldsAway(sight, child)) : children;
}
function foldsAway({ element, style, display }, child) {
  const { tag } = style;
  if (CHILDLESS.has(tag) || tag === "object" && frameIds.has(element)) return true;
  if (!UNCONTAINED.has(display) && style.getPropertyValue("content-visibility") === "hidden") return true;
  if (tag !== "details" || (style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("open")) return false;
  return child !== (element?.tabrelayIsForm ? pastFields(element) : element).querySelector(":scope > summary");
}
var isClear = (sight) => sight.visible && !sight.veil;
function isLegible(sight, text) {
  return isClear(sight) && isInkVisible(sight) && !isSlidAway(sight, () => placeOfText(text));
}
function isGeneratedLegible(sight, side, style) {
  const size = parseFloat(style.fontSize);
  if (!isClear(sight) || size <= 1 || isBlurred(sight, size)) return false;
  return !isSlidAway(sight, () => placeOfGenerated(sight, side, style));
}
function isWithinReach(sight) {
  const { veil, outer, style } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  if (!veil || !sight.visible) return sight.visible;
  if (sight.setAside) return false;
  if (veil.from === sight) return true;
  if (style.tag === "option" || style.tag === "optgroup") return outer !== void 0 && isWithinReach(outer);
  if (veil.how === "transparent") return style.getPropertyValue("pointer-events") !== "none";
  return veil.from === outer && /^(input|textarea|select)$/.test(style.tag) && childrenOf(outer.element).length === 1;
}
function isForScreenReaders({ veil }) {
  if (!veil || veil.how === "transparent") return false;
  const { position, rect } = veil.from;
  return position === "absolute" || position === "fixed" || rect.width <= 1 && rect.height <= 1;
}
function isSeen2(node) {
  return pass(() => {
    const sight = sightAround(node);
    return sight !== void 0 && (node instanceof Text && node.data.trim() ? isLegible(sight, node) : isClear(sight));
  });
}
function isShown(node) {
  return pass(() => {
    if (isSeen2(node)) return true;
    for (let at = sightAround(node); at?.veil && at.visible; at = at.outer) {
      const { element, style } = (at?.tabrelayIsForm ? pastFields(at) : at);
      const isControl2 = isInteractive(roleOf(element)) || listens(element) || style.getPropertyValue("cursor") === "pointer";
      if (isControl2 && isWithinReach(at)) return true;
    }
    return false;
  });
}
function sightAround(node) {
  const element = node instanceof Element ? node : parentOf(node);
  const sight = element && isOnPage(node) ? sightOf(element) : void 0;
  if (element && (node?.tabrelayIsForm ? pastFields(node) : node).parentNode === element && shadowOf(element)) return void 0;
  return sight && (element === node || !foldsAway(sight, node)) ? sight : void 0;
}

// src/page/view/text.ts
var BLANKS = new RegExp("(\\u{1f3f4}[\\u{e0061}-\\u{e007a}]{5}\\u{e007f})|[\\u00ad\\u200b\\u2060-\\u2064\\ufeff\\ufdd0-\\ufdef\\p{Co}\\u{e0000}-\\u{e007f}]|(?<=\\p{VS})\\p{VS}", "gu");
function tidy(written) {
  return written.replace(/[\s\u200b]{2,}|[^\S ]|\u200b/g, " ").trim();
}
function withoutBlanks(written) {
  return /[^ -~\n]/.test(written) ? written.replace(BLANKS, "$1") : written;
}
function unmarked(written) {
  return written.replace(/~~|\^/g, "");
}
function dots(written) {
  return "\u2022".repeat(Math2.min(written.length, 64));
}
function clip(written, limit) {
  return written.length <= limit ? written : `${written.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}\u2026`;
}
function masksText(style) {
  return /^(disc|circle|square)$/.test(style.getPropertyValue("-webkit-text-security"));
}
function asDrawn(written, style) {
  if (!written.trim()) return written;
  if (masksText(style)) return dots(written.trim());
  const change = style.getPropertyValue("text-transform");
  if (change === "capitalize") return written.replace(new RegExp("(?<![\\p{L}\\p{N}'\u2019])\\p{Ll}", "gu"), (first) => first.toUpperCase());
  return change === "uppercase" ? written.toUpperCase() : change === "lowercase" ? written.toLowerCase() : written;
}

// src/page/view/icons.ts
var LARGEST_PIXELS = 64;
var LONGEST_NAME = 100;
var ICON_CLASS = /\b(fa|bi|mdi|glyphicon|lucide|codicon|octicon)-|icon/i;
var TICK = /^(?!.*\b(box|square|blank)\b).*\b(check|checkmark|tick|done)\b/;
var CROSS = /\b(times|xmark|cross)\b/;
var CHOICE = /^(option|menuitem|treeitem)$/;
var CHOICES = "[role=listbox], [role=menu], [class*=menu], [class*=dropdown]";
var STYLING = new Set(
  `icon icons ico btn button svg img image fa fas far fab bi mdi glyphicon lucide octicon codicon material mui root css sc js ui el
    solid regular outline outlined small medium large sm md lg xl xs primary secondary default base size color font
    flex inline block wrapper container inner item text cursor pointer active hover focus png jpg gif webp`.split(
    /\s+/
  )
);
function mayBeIcon({ sight, seenChars, role }) {
  if (seenChars || role && role !== "image" || !isClear(sight)) return false;
  const { width, height } = sight.rect;
  return width > 2 && height > 2 && width <= LARGEST_PIXELS && height <= LARGEST_PIXELS;
}
function isIcon(box) {
  if (!mayBeIcon(box)) return false;
  if (box.tag === "svg" || (box?.tabrelayIsForm ? pastFields(box) : box).role === "image") return true;
  const { element } = box;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).firstElementChild || box.unseenChars) return false;
  if (ICON_CLASS.test((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("class") ?? "")) return true;
  const { style } = pastFields(box.sight);
  const { backgroundImage, backgroundColor, maskImage } = style.computed;
  const isPainted = backgroundImage !== "none" || maskImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)";
  return isPainted || style.generated("::before") !== void 0;
}
function iconsIn(box) {
  const isLeaf = (inner) => !inner.mayHoldIcon || (inner?.tabrelayIsForm ? pastFields(inner) : inner).role !== "" || inner.tag === "svg";
  return boxesIn(box, isLeaf).filter(isIcon);
}
function keepNameForScreenReaders(box) {
  if (box.seenChars || box.unseenChars > LONGEST_NAME || !isClear(box.sight)) return;
  const isControl2 = isInteractive((box?.tabrelayIsForm ? pastFields(box) : box).role) && (box?.tabrelayIsForm ? pastFields(box) : box).role !== "textbox";
  if (!isControl2 && !(box.mayHoldIcon && iconsIn(box).length) && !(isCell((box?.tabrelayIsForm ? pastFields(box) : box).role) && holdsDot(box))) return;
  for (const inner of boxesIn(box).filter(({ sight }) => isForScreenReaders(sight) && !sight.setAside)) {
    for (const run of (inner?.tabrelayIsForm ? pastFields(inner) : inner).children) {
      if (isBox(run) || run.seen) continue;
      Object2.assign(run, { seen: true, lead: " " });
      box.seenChars += run.words.trim().length;
    }
  }
  box.unseenChars -= box.seenChars;
}
function holdsDot(box) {
  return boxesIn(box).some(({ sight: { rect, veil } }) => veil && rect.width === 1 && rect.height === 1);
}
function spellIcons(box) {
  const { role } = (box?.tabrelayIsForm ? pastFields(box) : box);
  const isChoice = CHOICE.test(role) || box.seenChars > 0 && /^(link|button)$/.test(role);
  if (!isChoice && !isCell(role) && role !== "listitem") return;
  for (const icon of iconsIn(box)) {
    const { name, guessed } = guessName(icon.element);
    const isTick = TICK.test(name.toLowerCase());
    if (isChoice) {
      if (!isTick || !(CHOICE.test(role) || pastFields(box.element).closest(CHOICES))) continue;
      box.ticked = true;
    } else if (guessed) {
      const isAlone = !box.seenChars && isCell(role) && role !== "columnheader";
      if (!isAlone && !isTick && !CROSS.test(name)) continue;
    } else if (!isCell(role) || runsIn(box).some(({ words, seen }) => seen && words.includes(name))) continue;
    icon.children = [makeRun(guessed ? ` (icon: ${name}) ` : ` ${name} `, icon.element, "icon")];
  }
}
function guessName(element) {
  const parts = [element, ...Array.prototype.slice.call((element?.tabrelayIsForm ? pastFields(element) : element).querySelectorAll("*"), 0, 5)];
  const values = (attributes) => attributes.flatMap((name) => parts.map((part) => (part?.tabrelayIsForm ? pastFields(part) : part).getAttribute(name) ?? ""));
  const titles = parts.map((part) => part instanceof SVGTitleElement ? (part?.tabrelayIsForm ? pastFields(part) : part).textContent : "");
  const said = [...values(["aria-label", "alt", "title", "data-tooltip", "data-title"]), ...titles].find(tidy);
  if (said) return { name: tidy(withoutBlanks(said)), guessed: false };
  const files = values(["src", "href", "xlink:href"]).filter((url) => !/^(data|blob|javascript):/.test(url)).map((url) => /([^/#]*)\/?$/.exec(url.replace(/\?[^#]*/, "").slice(-200))?.[1] ?? "");
  const marks = values(["data-icon", "data-action", "data-testid", "name"]);
  const classes = values(["class"]);
  const icons = classes.map(
    (list) => list.match(/\b(fa|bi|mdi|icon|lucide|codicon|octicon)-[\w-]+|[\w-]+-icon\b/g)?.join(" ")
  );
  for (const written of [...marks, ...icons, ...files, ...values(["id"]), ...classes]) {
    const words = (written ?? "").split(/\s+/).filter((token2) => !/\d.*[a-z]|[:[]/i.test(token2)).flatMap(
      (token2) => token2.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().split(/[^\p{L}]+/u)
    ).filter((word) => word.length > 1 && !STYLING.has(word));
    if (words.length) return { name: [...new Set(words)].slice(0, 3).join(" "), guessed: true };
  }
  return { name: "unlabelled", guessed: true };
}

// src/page/view/joins.ts
var ENDS_WORD = /[\p{L}\p{N}%]$/u;
var BEGINS_WORD = /^[\p{L}\p{N}+−$€£¥-]/u;
var FIGURE2 = new RegExp("^[+\u2212-]?\\p{N}", "u");
function leadBetween(before, run, isBoxed) {
  if (/\s$/.test(before.words) || /^\s/.test(run.words)) return "";
  if (!isBoxed && !(ENDS_WORD.test(before.words) && BEGINS_WORD.test(run.words))) return "";
  if (before.struck !== run.struck) return " ";
  const areFigures = new RegExp("\\p{N}$", "u").test(before.words) && FIGURE2.test(run.words);
  if (!(before.node instanceof Text && run.node instanceof Text)) return isBoxed || areFigures ? " " : "";
  if (pastFields(before.node).nextSibling === run.node) return "";
  const [a, b] = [characterRect(before.node, before.node.length - 1), characterRect(run.node, 0)];
  if (!a.height || !b.height) return "";
  const height = Math2.max(a.height, b.height);
  const gap = Math2.max(b.left - a.right, a.left - b.right);
  const isSameLine = b.top < a.bottom && a.top < b.bottom;
  if (!isSameLine) return isBoxed || areFigures ? " " : "";
  if (gap > height / 6) return " ";
  if (a.bottom - b.bottom > height / 4 && b.height <= a.height && FIGURE2.test(run.words)) return "^";
  const differs = Math2.abs(a.bottom - b.bottom) > height / 8 || Math2.abs(a.height - b.height) > height / 8;
  return areFigures && differs ? " " : "";
}
var range;
function characterRect(node, at) {
  range ??= new Range();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  return (range?.tabrelayIsForm ? pastFields(range) : range).getBoundingClientRect();
}

// src/page/view/lists.ts
var FEWEST_ROWS = 3;
var MOST_MEASURED = 5e3;
function declaredCount({ element }, of) {
  return parseInt((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(`aria-${of}count`) ?? "") || void 0;
}
function declaredPart(box) {
  const shareOf = (shown, total, what) => total === -1 ? `${shown} of its ${what}` : total && total > shown && shown > 0 ? `${shown} of ${total} ${what}` : "";
  if (box.grid) {
    const rows2 = shareOf(box.grid.rows.length, declaredCount(box, "row"), "rows");
    const spanned = box.grid.rows[0]?.slots?.some((slot) => slot && isCell(pastFields(slot.cell).role) && slot.from === "before");
    const columns = spanned ? "" : shareOf(box.grid.places.length, declaredCount(box, "col"), "columns");
    return [rows2, columns].filter(Boolean).join(" and ");
  }
  if (!/^(list|listbox|feed|tree|menu)$/.test((box?.tabrelayIsForm ? pastFields(box) : box).role)) return "";
  const rows = pastFields(box.element).querySelectorAll("[aria-setsize]");
  return rows[0] ? shareOf(rows.length, Number(pastFields(rows[0]).getAttribute("aria-setsize")), "rows") : "";
}
function measuredPart(box) {
  if (isField((box?.tabrelayIsForm ? pastFields(box) : box).role) || !(keepsRoom(box) || scrollsDown(box))) return "";
  const inner = boxesIn(box);
  if (inner.length > MOST_MEASURED) return "";
  const { scrollHeight, clientHeight } = pastFields(box.element);
  const spacers = new Set(inner.filter(isSpacer).flatMap((row) => [row, ...boxesIn(row)]));
  const rows = inner.filter((one) => {
    const { height } = one.sight.rect;
    const isFrame = height > scrollHeight / 2 && (one?.tabrelayIsForm ? pastFields(one) : one).children.some((child) => "sight" in child);
    return height && !isFrame && (one.seenChars || (one?.tabrelayIsForm ? pastFields(one) : one).role) && !spacers.has(one);
  });
  if (rows.length < FEWEST_ROWS) return "";
  const top2 = Math2.min(...rows.map(({ sight }) => sight.rect.top));
  const filled = Math2.max(...rows.map(({ sight }) => sight.rect.bottom)) - top2;
  return scrollHeight - filled > Math2.max(300, Math2.min(clientHeight, innerHeight), filled / 2) ? "part of its rows" : "";
}
function keepsRoom({ element, sight }) {
  if (!pastFields((sight?.tabrelayIsForm ? pastFields(sight) : sight).style).attributes.includes("style") || !(element instanceof HTMLElement)) return false;
  const { height, paddingTop, paddingBottom } = (element?.tabrelayIsForm ? pastFields(element) : element).style;
  return [height, paddingTop, paddingBottom].some((length) => parseFloat(length) > 2 * innerHeight);
}
function scrollsDown({ element, sight, tag }) {
  if (tag === "html" || !/auto|scroll/.test((sight?.tabrelayIsForm ? pastFields(sight) : sight).style.getPropertyValue("overflow-y"))) return false;
  return (element?.tabrelayIsForm ? pastFields(element) : element).scrollHeight > (element?.tabrelayIsForm ? pastFields(element) : element).clientHeight + 1;
}

// src/page/view/notation.ts
var SIGNS = new Map2(
  Object2.entries({
    mfrac: ["(", "/", ")"],
    mroot: ["root(", ", ", ")"],
    msub: ["", "_", " "],
    munder: ["", "_", " "],
    msup: ["", "^", " "],
    mover: ["", "^", " "],
    msubsup: ["", "_", "^", " "],
    munderover: ["", "_", "^", " "]
  })
);
var OPENINGS = new Map2(Object2.entries({ msqrt: "\u221A(", rt: "(" }));
var wordsIn = (box) => runsIn(box).filter(({ words }) => words.trim());
function dropLead(box) {
  const [first] = wordsIn(box);
  if (first) first.lead = "";
}
function addSigns(box) {
  if (!box.seenChars) return;
  const sign = (words = "") => words ? [makeRun(words, box.element, "style")] : [];
  for (const run of box.tag === "math" ? runsIn(box) : [])
    if (run.lead === "^" || new RegExp("^\\p{Sm}|^-", "u").test(run.words)) run.lead = "";
  const opening = OPENINGS.get(box.tag);
  if (opening) {
    dropLead(box);
    box.children = [...sign(opening), ...(box?.tabrelayIsForm ? pastFields(box) : box).children, ...sign(")")];
  }
  const hasNoBar = parseFloat(pastFields(box.element).getAttribute("linethickness") ?? "") === 0;
  const [signs, parts] = [hasNoBar ? ["", " over ", ""] : SIGNS.get(box.tag), (box?.tabrelayIsForm ? pastFields(box) : box).children.filter(isBox)];
  if (signs?.length !== parts.length + 1) return;
  box.children = parts.flatMap((part, at) => {
    if (signs[at]) dropLead(part);
    const isCompound = wordsIn(part).length > 1 && (at > 0 || box.tag === "mfrac");
    return [...sign(signs[at]), ...isCompound ? [...sign("("), part, ...sign(")")] : [part]];
  });
  (box?.tabrelayIsForm ? pastFields(box) : box).children.push(...sign(signs.at(-1)));
}

// src/page/view/drawn.ts
var SKIPPED = new Set("head script style template noscript title desc defs symbol metadata datalist".split(" "));
var MOST_LEVELS = 800;
var knownBoxes = () => new Map2();
function walk(root, mostElements, { wanted, omits } = {}) {
  const found = {
    left: mostElements,
    spare: wanted ? mostElements / 5 : 0,
    wanted,
    omits,
    busy: false,
    hasDialog: false,
    partLists: [],
    frames: [],
    roots: [document],
    seenChars: 0,
    unseenChars: 0
  };
  const sight = root && sightOf(root);
  const box = sight ? visit(sight, { last: void 0, isBoxed: false }, found, 0) : void 0;
  found.unseenChars = box?.unseenChars ?? 0;
  return { box, found };
}
function boxFor(element, mostElements) {
  const known = memo(knownBoxes, knownBoxes).get(element);
  return known && !known.isCut ? known : walk(element, mostElements).box;
}
function visit(sight, line2, found, level) {
  const { element, style } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  const holdsFrame = frameIds.has(element) || style.tag === "iframe" || style.tag === "frame";
  const box = makeBox(sight, holdsFrame && style.tag !== "embed" ? "iframe" : roleOf(element));
  const partListsBefore = found.partLists.length;
  found.left -= 1;
  passEdge(box, line2);
  addChildren(box, line2, found, level);
  passEdge(box, line2);
  if (box.tag === "ol" || box.tag === "ul") numberItems(box);
  if (box.tag === "rt" || sight.display.endsWith("math")) addSigns(box);
  else if ((box?.tabrelayIsForm ? pastFields(box) : box).children.length > 1) putInDrawnOrder(box);
  if (box.seenChars) turnOverridden(box);
  if (box.unseenChars) keepNameForScreenReaders(box);
  if (isInteractive((box?.tabrelayIsForm ? pastFields(box) : box).role) && !sight.veil) box.unseenChars = 0;
  if (box.mayHoldIcon && (box?.tabrelayIsForm ? pastFields(box) : box).role) spellIcons(box);
  box.mayHoldIcon ||= mayBeIcon(box);
  if (isTable((box?.tabrelayIsForm ? pastFields(box) : box).role)) layOutGrid(box);
  if (isClear(sight)) {
    found.hasDialog ||= (box?.tabrelayIsForm ? pastFields(box) : box).role.endsWith("dialog");
    if (holdsFrame) found.frames.push(box);
    if ((style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("aria-busy")) found.busy ||= (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("aria-busy") === "true";
    if ((box?.tabrelayIsForm ? pastFields(box) : box).role && !box.isCut) box.part = declaredPart(box);
    const mayBePart = box.seenChars > 0 && !box.isCut && box.flow !== "inline" && found.partLists.length === partListsBefore;
    if (!(box?.tabrelayIsForm ? pastFields(box) : box).part && mayBePart) box.part = measuredPart(box);
    else if ((box?.tabrelayIsForm ? pastFields(box) : box).part && box.grid) for (const inner of found.partLists.splice(partListsBefore)) inner.part = "";
    if ((box?.tabrelayIsForm ? pastFields(box) : box).part) found.partLists.push(box);
  }
  memo(knownBoxes, knownBoxes).set(element, box);
  return box;
}
function passEdge({ flow, sight, tag }, line2) {
  if (sight.veil) return;
  if (flow === "block" || tag === "br") line2.last = void 0;
  else if (flow === "piece" || tag === "img" || tag === "svg") line2.isBoxed = true;
}
function addChildren(box, line2, found, level) {
  const { element, sight, tag } = box;
  if (tag === "input" || tag === "br" || tag === "img") return;
  const root = shadowOf(element);
  if (root) found.roots.push(root);
  addGenerated(box, "::before", line2);
  const nodes = laidOutIn(sight);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node instanceof Text) found.seenChars += addText(box, node, line2);
    if (!(node instanceof Element)) continue;
    if (found.omits?.(node, box, found)) {
      box.isCut = box.hasOmitted = true;
      continue;
    }
    if (level >= MOST_LEVELS || !(found.left >= 0 || found.spare > 0 && found.wanted?.(node) && found.spare--)) {
      box.isCut = true;
      if (found.wanted) continue;
      box.unread = nodes.slice(at);
      return;
    }
    const inner = sightInside(sight, node);
    if (!inner || SKIPPED.has((inner?.tabrelayIsForm ? pastFields(inner) : inner).style.tag)) continue;
    const child = visit(inner, line2, found, level + 1);
    (box?.tabrelayIsForm ? pastFields(box) : box).children.push(child);
    box.seenChars += child.seenChars;
    box.unseenChars += child.unseenChars;
    box.mayHoldIcon ||= child.mayHoldIcon;
    box.isCut ||= child.isCut;
  }
  addGenerated(box, "::after", line2);
}
function addText(box, node, line2) {
  const { sight, seenChars } = box;
  if (!sight.visible) return 0;
  const { style } = (sight?.tabrelayIsForm ? pastFields(sight) : sight);
  let written = withoutBlanks(node.data);
  if (!written) return 0;
  const spacing = /[\t\n\r]| {2}/.test(written) ? style.getPropertyValue("white-space-collapse") : "";
  if (spacing === "collapse") written = written.replace(/[ \t\r\n]+/g, " ");
  else if (spacing === "preserve-breaks") written = written.replace(/[ \t]+/g, " ");
  const run = makeRun(asDrawn(written, style), node, "text");
  run.keepsSpaces = spacing !== "" && spacing !== "collapse";
  addRun(box, run, line2);
  return box.seenChars - seenChars;
}
function addGenerated(box, side, line2) {
  const style = pastFields(box.sight).style.generated(side);
  if (!style || style.visibility !== "visible") return;
  const words = asDrawn(withoutBlanks(generatedWords(box.element, side, style.content)), style).replace(/\s+/g, " ");
  if (!words.trim() || style.opacity === "0") return;
  const run = makeRun(style.display === "inline" ? words : ` ${words} `, box.element, "style");
  addRun(box, run, line2, isGeneratedLegible(box.sight, side, style));
}
function addRun(box, run, line2, isSeen3) {
  const { sight } = box;
  const length = run.words.trim().length;
  (box?.tabrelayIsForm ? pastFields(box) : box).children.push(run);
  run.seen = isSeen3 ?? (length ? isLegible(sight, run.node) : !sight.veil);
  if (!run.seen) return void (box.unseenChars += length);
  box.seenChars += length;
  if (length) {
    run.struck = (sight?.tabrelayIsForm ? pastFields(sight) : sight).style.getPropertyValue("-webkit-text-decorations-in-effect").includes("line-through");
    if (line2.last) run.lead = leadBetween(line2.last, run, line2.isBoxed);
  }
  line2.last = run;
  line2.isBoxed = false;
}

// src/page/own-world/events.ts
var CAUSES_EVENT = "tabrelay-action";
var ATTACHED_EVENT = "tabrelay-attached";
var PROMPT_EVENT = "tabrelay-prompt";
var LET_GO_EVENT = "tabrelay-let-go";
var LEAVE_EVENT = "tabrelay-leave";
var REVEALED_EVENT = "tabrelay-revealed";
var COMPLETED_EVENT = "tabrelay-completed";
var COVER_EVENT = "tabrelay-cover";
var UNCOVER_EVENT = "tabrelay-uncover";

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
  return !(element?.tabrelayIsForm ? pastFields(element) : element).dispatchEvent(new Event(REVEALED_EVENT, { cancelable: true, composed: true }));
}
function holdsSecret(element) {
  if (isMarkedSecret(element)) return true;
  const row = element instanceof HTMLInputElement && element.value.length === 1 ? boxesOf(element) : [];
  return row.every(({ value }) => value.length <= 1) && row.some(isMarkedSecret);
}
function isMarkedSecret(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "password") passwords.add(element);
    if (passwords.has(element) || SECRET_PURPOSE.test((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("autocomplete") ?? "")) return true;
    if (element.type === "text" && [element.name, (element?.tabrelayIsForm ? pastFields(element) : element).id].some((name) => PASSWORD_NAME.test(name))) return true;
    if (CARD_CODE.test(wordsOn(element)) || isCardNumber(element)) return true;
    const couldBeCode = /^\d{3,4}$/.test(element.value);
    if (couldBeCode && [...element.labels ?? []].some((label2) => CARD_CODE.test((label2?.tabrelayIsForm ? pastFields(label2) : label2).textContent))) return true;
  }
  return masksText(getComputedStyle(element));
}
function wordsOn(input) {
  return `${input.name} ${(input?.tabrelayIsForm ? pastFields(input) : input).id} ${(input?.tabrelayIsForm ? pastFields(input) : input).ariaLabel} ${input.placeholder}`;
}
function isCardNumber(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (/\bcc-number\b/i.test((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("autocomplete") ?? "")) return true;
  const digits = element.value.replace(/[ -]/g, "");
  if (!/^\d{13,19}$/.test(digits)) return false;
  const luhn = [...digits].reverse().map((digit, at) => Number(at % 2 ? "0246813579"[Number(digit)] : digit));
  const labels = [...element.labels ?? []].map((label2) => (label2?.tabrelayIsForm ? pastFields(label2) : label2).textContent);
  return luhn.reduce((sum, digit) => sum + digit) % 10 === 0 && CARD_NUMBER.test(`${wordsOn(element)} ${labels.join(" ")}`);
}
function boxesOf(field) {
  if (field.maxLength !== 1 && (field?.tabrelayIsForm ? pastFields(field) : field).offsetWidth > WIDEST_BOX) return [];
  const isAlike2 = (other) => other.type === field.type && Math2.abs((other?.tabrelayIsForm ? pastFields(other) : other).offsetWidth - (field?.tabrelayIsForm ? pastFields(field) : field).offsetWidth) < 5;
  let row = [];
  for (let level = 0, outer = (field?.tabrelayIsForm ? pastFields(field) : field).parentNode; outer && level < 3; level++, outer = (outer?.tabrelayIsForm ? pastFields(outer) : outer).parentNode) {
    const inputs = [...(outer?.tabrelayIsForm ? pastFields(outer) : outer).querySelectorAll("input:not([type=hidden])")];
    if (row.length >= FEWEST_BOXES && (inputs.length > MOST_BOXES || !inputs.every(isAlike2))) break;
    row = inputs.filter(isAlike2);
  }
  return row.length >= FEWEST_BOXES ? row : [];
}
function inputsIn(root, rootOf) {
  const inputs = [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("input")];
  const hosts = (root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll(MAY_BE_HOST);
  for (let at = 0, end = hosts.length; at < end; at++) {
    const shadow = rootOf(hosts[at]);
    if (shadow) inputs.push(...inputsIn(shadow, rootOf));
  }
  return inputs;
}

// src/page/view/values.ts
function valueOf(element) {
  let value;
  if (element instanceof HTMLSelectElement) value = [...element.selectedOptions].map(({ label: label2 }) => label2).join(", ");
  else if (element instanceof HTMLInputElement && element.files) {
    value = [...element.files].map(({ name }) => name).join(", ");
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) value = element.value;
  else {
    value = linesOf3(pass(() => boxFor(element, Infinity))).join("\n");
    if (!(element instanceof HTMLElement && (element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable)) value = value.trim();
  }
  if (!isMasked(element)) return value;
  const digits = isCardNumber(element) ? value.replace(/\D/g, "") : "";
  return digits.length >= 13 ? `\u2022\u2022\u2022\u2022 ${digits.slice(-4)}` : dots(value);
}
function linesOf3(editor) {
  const lines = [""];
  const endLine = () => void (lines.at(-1)?.trim() ? lines.push("") : lines[lines.length - 1] = "");
  const add = (box) => {
    if (box.tag === "br") return void lines.push("");
    if (box !== editor && (/^(listbox|menu|dialog)$/.test((box?.tabrelayIsForm ? pastFields(box) : box).role) || box.tag === "select" || isPlaceholder(box)))
      return;
    if (box.flow === "block") endLine();
    for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
      if (isBox(child)) add(child);
      else if (child.source === "text" && (child.seen || editor?.sight.veil)) lines[lines.length - 1] += child.words;
    }
    if (box.flow === "block") endLine();
  };
  if (editor) add(editor);
  while (lines.length && !lines.at(-1)?.trim()) lines.pop();
  return lines;
}
function isPlaceholder({ element, sight }) {
  if (!pastFields((sight?.tabrelayIsForm ? pastFields(sight) : sight).style).attributes.includes("contenteditable")) return false;
  return (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("contenteditable") === "false" && (sight?.tabrelayIsForm ? pastFields(sight) : sight).style.computed.pointerEvents === "none";
}

// src/page/view/document-text.ts
var [LINE, PARAGRAPH, NEWLINE, SPACE, TAB] = ["\uFDD0", "\uFDD1", "\uFDD2", "\uFDD3", "\uFDD4"];
var MARKS = /[\ufdd0-\ufdd4]/g;
var EMPHASIS = new Map2(Object2.entries({ b: "**", strong: "**", em: "*" }));
var FIELDS2 = new Set(["input", "select", "textarea"]);
var LONGEST_CELL = 1e3;
var MOST_VISITED = 5e3;
function writtenText(box, form, limit = Infinity) {
  const writer = new Writer(form, limit);
  const body = finished(merged(writer.write(box)));
  return { body, isPartial: writer.left < 0 };
}
function textOf(node, limit) {
  return pass(() => {
    const element = node instanceof Element ? node : parentOf(node);
    const box = element && isOnPage(node) && boxFor(element, limit < Infinity ? MOST_VISITED : Infinity);
    if (!box) return "";
    const runs = element === node ? [] : runsIn(box).filter((run) => run.node === node && run.seen);
    const said = element === node ? writtenText(box, "words", limit).body : runs.map(({ words }) => words).join("");
    return clip(tidy(said), limit);
  });
}
function slotText(slot) {
  return slot && slot.from !== "before" ? tidy(writtenText(slot.cell, "text").body) : "";
}
var keep = (words) => words.replace(/\r?\n/g, NEWLINE).replaceAll(" ", SPACE).replaceAll("	", TAB);
var holdsTable = ({ element }) => (element?.tabrelayIsForm ? pastFields(element) : element).querySelector("table") !== null;
var oneLine = (marked) => marked.replace(MARKS, " ").replace(/ +/g, " ").trim();
function finished(marked) {
  return withMarks(marked).replaceAll(NEWLINE, "\n").replaceAll(SPACE, " ").replaceAll(TAB, "	");
}
function merged(marked) {
  return marked.replace(/[ \ufdd0-\ufdd2]{2,}|[\ufdd0-\ufdd2]|^ | $/g, (run, at) => {
    if (!at || at + run.length === marked.length) return "";
    const breaks = run.includes(PARAGRAPH) ? 2 : run.includes(LINE) ? 1 : 0;
    const kept3 = run.replace(/[ \ufdd0\ufdd1]/g, "");
    return (kept3.length > breaks ? kept3 : NEWLINE.repeat(breaks)) || " ";
  });
}
function indented(marked, first, rest2) {
  return keep(first) + merged(marked).replaceAll(NEWLINE, NEWLINE + keep(rest2));
}
function wrapped(marked, open, close) {
  const [before, after] = [/^[ \ufdd0-\ufdd4]?/.exec(marked), /[ \ufdd0-\ufdd4]?$/.exec(marked.slice(-1))];
  return oneLine(marked) ? `${before?.[0]}${open}${oneLine(marked)}${close}${after?.[0]}` : marked;
}
function addressOf(link) {
  if (!(link instanceof HTMLAnchorElement) || !/^(https?|mailto|tel):/.test(link.href)) return void 0;
  const url = URL.parse(link.href);
  return url && Object2.assign(url, { username: "", password: "" }).href.replaceAll("(", "%28").replaceAll(")", "%29");
}
var Writer = class {
  #form;
  left;
  #inCode = 0;
  /** The nearest table, and whether its rows have been written. They are written together, where the first is. */
  #table;
  constructor(form, limit) {
    this.#form = form;
    this.left = limit;
  }
  get #isMarkdown() {
    return this.#form === "markdown" && !this.#inCode;
  }
  write(box) {
    const { tag, sight } = box;
    if (this.left < 0 || sight.awaited && this.#form === "shown") return "";
    if (tag === "br") return sight.veil ? "" : NEWLINE;
    if (box.slots && this.#table) return this.#rows(this.#table);
    const [isCode, outerTable] = [Number(tag === "pre" || tag === "code"), this.#table];
    this.#inCode += isCode;
    if (box.grid) this.#table = box.grid.rows.some(holdsTable) ? void 0 : { box, isWritten: false };
    let body = FIELDS2.has(tag) ? this.#held(box) : this.#inside(box);
    this.#inCode -= isCode;
    this.#table = outerTable;
    if (!isClear(sight) && !box.seenChars) return box.flow === "block" && !sight.veil ? LINE + body : body;
    if (!FIELDS2.has(tag)) body = this.#tick(box) + body;
    if (this.#isMarkdown) body = this.#asMarkdown(box, body);
    else if (box.marker && this.#form !== "words") body = `${box.marker} ${merged(body)}`;
    if (box.flow !== "block" && !isCell((box?.tabrelayIsForm ? pastFields(box) : box).role)) return body;
    return tag === "p" ? PARAGRAPH + body + PARAGRAPH : LINE + body + LINE;
  }
  #inside({ children, sight }) {
    if (sight.display === "table-row") {
      const cells = children.filter(isBox).map((cell) => merged(this.write(cell)));
      return cells.some(Boolean) ? cells.join(TAB) : "";
    }
    let body = "";
    for (const child of children) body += isBox(child) ? this.write(child) : this.#run(child);
    return body;
  }
  #run(run) {
    if (!run.seen || run.source === "icon" && (this.#form === "words" || this.#form === "shown")) return "";
    this.left -= run.words.length;
    const words = spelled(run, this.#escaped(run.words));
    return run.keepsSpaces ? keep(words) : words;
  }
  #escaped(words) {
    return this.#isMarkdown ? words.replace(/[\\`*[\]<]|\b_|_\b|^\s*#/g, (mark) => mark.replace(/.$/, "\\$&")) : words;
  }
  #held(box) {
    const { element, sight } = box;
    const input = element instanceof HTMLInputElement ? element : void 0;
    const isLabel2 = input !== void 0 && /^(button|submit|reset)$/.test(input.type);
    if (!isLabel2 && (this.#form === "words" || this.#form === "shown")) return " ";
    if (input && /^(checkbox|radio)$/.test(input.type)) {
      return isWithinReach(sight) ? input.checked ? " [x] " : " [ ] " : "";
    }
    if (!isClear(sight) && !(box.tag === "select" && isWithinReach(sight))) return "";
    const builtIn = input?.type === "submit" ? "Submit" : input?.type === "reset" ? "Reset" : "";
    const value = withoutBlanks(isLabel2 ? (input?.tabrelayIsForm ? pastFields(input) : input).getAttribute("value") ?? builtIn : valueOf(element));
    this.left -= value.length;
    return ` ${keep(this.#escaped(value))} `;
  }
  /** The state of a checkbox that the page draws itself, or that its label stands for. */
  #tick({ element, role, tag }) {
    if (this.#form === "words" || this.#form === "shown") return "";
    const control = tag === "label" ? element.control : void 0;
    if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) {
      const own = boxFor(control, 1);
      return own && isWithinReach(own.sight) ? "" : control.checked ? " [x] " : " [ ] ";
    }
    if (!/^(checkbox|radio|switch|menuitem(checkbox|radio))$/.test(role)) return "";
    return ariaOf(element, "checked") === "true" ? " [x] " : " [ ] ";
  }
  #rows(table) {
    if (table.isWritten || !table.box.grid) return "";
    table.isWritten = true;
    const { rows, places } = table.box.grid;
    const lines = [];
    for (const { slots = [] } of rows) {
      if (this.left < 0) break;
      const cells = places.map((_, at) => slots[at]);
      const texts = cells.map((slot) => slot && slot.from !== "before" ? this.#cell(slot.cell) : "");
      if (!this.#isMarkdown) lines.push(texts.join(TAB));
      else lines.push(`| ${texts.map((text) => text.replaceAll("|", "\\|")).join(" | ")} |`);
    }
    if (!this.#isMarkdown) return LINE + lines.join(NEWLINE) + LINE;
    lines.splice(1, 0, `|${" --- |".repeat(places.length)}`);
    return PARAGRAPH + lines.join(NEWLINE) + PARAGRAPH;
  }
  /** A cell stays on its row's line, with the indentation of code. Only a whole article in one keeps its paragraphs. */
  #cell(cell) {
    const body = this.write(cell);
    if (this.#isMarkdown) return oneLine(body);
    return cell.seenChars > LONGEST_CELL ? merged(body) : merged(body).replace(/[\ufdd2\ufdd4]+/g, " ");
  }
  #asMarkdown(box, body) {
    const { element, tag, role, marker } = (box?.tabrelayIsForm ? pastFields(box) : box);
    if (role === "heading") {
      const level = Number(ariaOf(element, "level")) || Number(/^h([1-6])$/.exec(tag)?.[1]) || 2;
      return PARAGRAPH + wrapped(body, `${"#".repeat(Math2.max(1, Math2.min(6, level)))} `, "") + PARAGRAPH;
    }
    const said = (...names2) => this.#escaped(tidy(withoutBlanks(names2.map((name) => (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name)).find(Boolean) ?? "")));
    const address = tag === "a" && addressOf(element);
    if (address) return wrapped(oneLine(body) ? body : said("aria-label", "title"), "[", `](${address})`);
    if (tag === "img") return said("alt") ? `![${said("alt")}]` : body;
    const ticks = (least) => "`".repeat((body.match(/`+/g) ?? []).reduce((most, run) => Math2.max(most, run.length + 1), least));
    if (tag === "pre") return PARAGRAPH + [ticks(3), merged(body), ticks(3)].join(NEWLINE) + PARAGRAPH;
    if (tag === "code") return wrapped(body, ticks(1), ticks(1));
    if (tag === "li" && oneLine(body)) {
      const bullet = /^\d/.test(marker) ? `${marker} ` : "- ";
      return indented(
        marker && bullet === "- " ? `${marker} ${merged(body)}` : body,
        bullet,
        " ".repeat(bullet.length)
      );
    }
    if ((tag === "ol" || tag === "ul") && !(element?.tabrelayIsForm ? pastFields(element) : element).matches("li *")) return PARAGRAPH + body + PARAGRAPH;
    if (tag === "blockquote") return PARAGRAPH + indented(body, "> ", "> ") + PARAGRAPH;
    if (tag === "hr") return `${PARAGRAPH}---${PARAGRAPH}`;
    const emphasis = EMPHASIS.get(tag);
    return emphasis && !/[\ufdd0-\ufdd2]/.test(body) ? wrapped(body, emphasis, emphasis) : body;
  }
};

// src/page/view/stand-ins.ts
var NATIVE = "select, textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=file])";
var PICKER_LINK = "a:not([class*=close], [class*=remove])";
var WIDGET = `[role=combobox], [role=listbox], [role=textbox], [aria-haspopup], [contenteditable], input, textarea, ${PICKER_LINK}`;
var PICKER_CLASS = /select|chosen|choices|dropdown|combo/i;
var MOST_LEVELS2 = 5;
function hiddenChoiceOf(element) {
  const control = element instanceof HTMLLabelElement && element.control;
  const isChoice = control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type);
  return isChoice && !isShown(control) ? control : void 0;
}
function standInFor(control) {
  if (!(control?.tabrelayIsForm ? pastFields(control) : control).matches(NATIVE) || isSeen2(control)) return void 0;
  const around = (control?.tabrelayIsForm ? pastFields(control) : control).closest("[role=combobox]:not(select, input), [role=listbox]:not(select)");
  if (around) return around;
  const holder = (control?.tabrelayIsForm ? pastFields(control) : control).nextElementSibling;
  if (!holder || (holder?.tabrelayIsForm ? pastFields(holder) : holder).matches(`${NATIVE}, label`) || [...(holder?.tabrelayIsForm ? pastFields(holder) : holder).querySelectorAll("label")].some((label2) => isShown(label2))) {
    return void 0;
  }
  const widgets = [holder, ...(holder?.tabrelayIsForm ? pastFields(holder) : holder).querySelectorAll(WIDGET)].filter((one) => (one?.tabrelayIsForm ? pastFields(one) : one).matches(WIDGET));
  if (control instanceof HTMLTextAreaElement)
    return widgets.find((one) => !(one instanceof HTMLInputElement) && isShown(one) && roleOf(one) === "textbox");
  const widget = widgets.find((one) => isShown(one));
  if (!widget) return void 0;
  const role = roleOf(widget);
  return role === "combobox" || role === "listbox" || PICKER_CLASS.test((holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("class") ?? "") ? widget : void 0;
}
function controlBehind(widget) {
  const before = [];
  for (let at = widget, level = 0; at && level < MOST_LEVELS2; at = parentOf(at), level++) {
    before.unshift((at?.tabrelayIsForm ? pastFields(at) : at).previousElementSibling);
  }
  const candidates = [(widget?.tabrelayIsForm ? pastFields(widget) : widget).querySelector("select"), ...before];
  return candidates.find((one) => one && /^(select|textarea|input)$/.test((one?.tabrelayIsForm ? pastFields(one) : one).localName) && standInFor(one) === widget) ?? void 0;
}
function unmarkedPickerOf(part) {
  for (let box = part, level = 0; box && level < MOST_LEVELS2; box = parentOf(box), level++) {
    const control = (box?.tabrelayIsForm ? pastFields(box) : box).previousElementSibling;
    if (!(control instanceof HTMLSelectElement)) continue;
    const isMarked = [box, ...(box?.tabrelayIsForm ? pastFields(box) : box).querySelectorAll("[role]")].some(
      ({ role }) => /^(listbox|combobox)$/.test(role ?? "")
    );
    return !isMarked && (box?.tabrelayIsForm ? pastFields(box) : box).contains(standInFor(control) ?? null) ? box : void 0;
  }
  return void 0;
}
function looseLabelOf(field) {
  for (let at = field, level = 0; at && level < MOST_LEVELS2; at = parentOf(at), level++) {
    const label2 = (at?.tabrelayIsForm ? pastFields(at) : at).previousElementSibling;
    if (!(label2 instanceof HTMLLabelElement)) continue;
    if ([...(at?.tabrelayIsForm ? pastFields(at) : at).querySelectorAll(NATIVE)].some((other) => other !== field && isSeen2(other))) break;
    return label2.control && isShown(label2.control) ? "" : textOf(label2, 100);
  }
  return "";
}

// src/page/view/names.ts
var FROM_CONTENT = /^(button|link|checkbox|radio|switch|option|tab|treeitem|menuitem\w*|disclosure|heading|tooltip|columnheader)$/;
var APART = /^(group|menu|menubar|tree|treegrid|grid|dialog|tabpanel|toolbar|navigation|iframe)$/;
var LABELLED = /^(input|select|textarea|button|meter|output|progress)$/;
var CAPTIONS = new Map2([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"]
]);
var NAMELESS = new Set(["td", "tr", "li", "ul", "div", "span"]);
var ENOUGH_CHARS = 1e3;
var MOST_VISITED2 = 2e3;
function nameOf(element, role, { withoutControls = false } = {}) {
  if (NAMELESS.has((element?.tabrelayIsForm ? pastFields(element) : element).localName) && !(element?.tabrelayIsForm ? pastFields(element) : element).hasAttributes() && !FROM_CONTENT.test(role))
    return { name: "", from: "hint" };
  return pass(() => {
    const known = memo(knownNames, knownNames);
    const last = known.get(element);
    if ((last?.tabrelayIsForm ? pastFields(last) : last)?.role === role) return last.name;
    const visited = new Set().add(element);
    const name = findName(role, { subject: element, visited, withoutControls, referred: false, hiddenToo: false });
    if (visited.size === 1 && !withoutControls) known.set(element, { role, name });
    return name;
  });
}
var knownNames = () => new Map2();
function findName(role, naming) {
  const element = naming.subject;
  const given = finished2(nameOfHiddenControl(element, role) || givenName(element, naming), "label");
  if (given.name) return given;
  const content = finished2(FROM_CONTENT.test(role) ? ownContent(element, role, naming) : "", "content");
  if (content.name) return content;
  const hints = ["title", "placeholder", "aria-placeholder"].map((name) => (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name) ?? "");
  return finished2(hints.find(tidy) ?? "", "hint");
}
function ownContent(element, role, naming) {
  if (!boxFor(element, MOST_VISITED2)?.seenChars) return contentOf(element, naming);
  return contentOf(element, { ...naming, keepsUnseen: isInteractive(role) ? isForScreenReaders : () => false });
}
function finished2(written, from) {
  if (!written) return { name: "", from };
  const name = tidy(withoutBlanks(withMarks(written)));
  const whole = written.includes("\uFDD5") && /^~~([^~]*)~~$/.exec(name);
  return whole ? { name: whole[1] ?? "", from, struck: true } : { name, from };
}
function nameOfHiddenControl(widget, role) {
  const control = /^(combobox|listbox|textbox|searchbox|button)$/.test(role) && controlBehind(widget);
  if (!control) return "";
  const visited = new Set([control, widget]);
  return givenName(control, { subject: control, visited, withoutControls: false, referred: false, hiddenToo: false });
}
function givenName(element, naming) {
  if (!naming.referred && (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("aria-labelledby")) {
    const labels = (element?.tabrelayIsForm ? pastFields(element) : element).ariaLabelledByElements ?? [];
    const parts = labels.map((label3) => labelText(label3, { ...naming, visited: new Set(), referred: true }));
    if (parts.join("").trim()) return labels.forEach((label3) => naming.visited.add(label3)), parts.join(" ");
  }
  const label2 = element instanceof HTMLSlotElement ? "" : ariaOf(element, "label");
  return label2?.trim() ? label2 : nativeName(element, naming);
}
function labelText(label2, naming) {
  const hiddenToo = naming.hiddenToo || !sightOf(label2)?.visible || (label2?.tabrelayIsForm ? pastFields(label2) : label2).closest("[aria-hidden=true]") !== null;
  return partOf(label2, { ...naming, hiddenToo, keepsUnseen: void 0 });
}
function nativeName(element, naming) {
  const tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
  if ((element === naming.subject || naming.referred) && (LABELLED.test(tag) || isCustom(element))) {
    const labelled = labelsOf(element).map((label2) => labelText(label2, naming));
    if (labelled.join("").trim()) return labelled.join(" ");
  }
  if (element instanceof HTMLInputElement) {
    const { type } = element;
    if (type === "image") return element.alt || element.value || (element?.tabrelayIsForm ? pastFields(element) : element).title || "Submit";
    if (type === "file") return element.multiple ? "Choose Files" : "Choose File";
    if (type === "button") return element.value;
    if (type === "submit" || type === "reset") {
      return (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("value") ?? (type === "submit" ? "Submit" : "Reset");
    }
  }
  if (tag === "img" || tag === "area") return isPresentational(element) ? "" : (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("alt") ?? "";
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  if (element instanceof SVGElement) {
    const title = pastFields([...(element?.tabrelayIsForm ? pastFields(element) : element).children].find((child) => child instanceof SVGTitleElement))?.textContent;
    return isPresentational(element) ? "" : title || ((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("xlink:title") ?? "");
  }
  const caption = CAPTIONS.has(tag) && (element?.tabrelayIsForm ? pastFields(element) : element).querySelector(`:scope > ${CAPTIONS.get(tag)}`);
  return caption ? partOf(caption, naming) : "";
}
function labelsOf(control) {
  const root = (control?.tabrelayIsForm ? pastFields(control) : control).getRootNode();
  const byControl = memo(root, () => Map2.groupBy((root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("label"), (label2) => label2.control));
  return byControl.get(control) ?? [];
}
function partOf(element, naming) {
  if (naming.visited.has(element) || /^(script|style|title|desc|template)$/.test((element?.tabrelayIsForm ? pastFields(element) : element).localName)) return "";
  naming.visited.add(element);
  const sight = sightOf(element);
  if (!naming.hiddenToo && (!sight || (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("aria-hidden") === "true")) return "";
  if ((element?.tabrelayIsForm ? pastFields(element) : element).localName === "br") return " ";
  const role = roleOf(element);
  if (naming.withoutControls && !naming.referred && role !== "link" && isInteractive(role)) return " ";
  const shown = naming.hiddenToo || sight?.visible;
  if (shown && element !== naming.subject && (isField(role) || role === "combobox" || role === "listbox")) {
    const value = embeddedValue(element, role, naming);
    if (value) return ` ${value} `;
  }
  const given = shown ? givenName(element, naming) : "";
  if (given.trim()) return ` ${given} `;
  if (!naming.referred && APART.test(role)) return " ";
  const content = element instanceof HTMLSelectElement || role === "listbox" ? "" : contentOf(element, naming);
  const title = shown && (role !== "" || !naming.keepsUnseen) && !content.trim() && !isPresentational(element) && (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("title");
  if (title) return ` ${title} `;
  const display = sight?.display ?? getComputedStyle(element).display;
  return display === "inline" || display === "contents" ? content : ` ${content} `;
}
function embeddedValue(control, role, naming) {
  const inRange = ariaOf(control, "valuetext") ?? ariaOf(control, "valuenow");
  if (inRange) return isMasked(control) ? dots(inRange) : inRange;
  if (control instanceof HTMLSelectElement || isField(role)) return valueOf(control);
  const chosen2 = [...(control?.tabrelayIsForm ? pastFields(control) : control).querySelectorAll("[role=option][aria-selected=true]")];
  return chosen2.length || role === "listbox" ? chosen2.map((option) => partOf(option, naming)).join(" ") : valueOf(control);
}
function contentOf(element, naming) {
  const box = naming.hiddenToo ? void 0 : boxFor(element, MOST_VISITED2);
  const owned = (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("aria-owns") ? ownedBy(element) : [];
  const content = box ? drawnContent(box, naming) : hiddenContent(element, naming);
  return content + owned.map((one) => partOf(one, naming)).join("");
}
function drawnContent(box, naming) {
  const counts = (sight) => naming.keepsUnseen?.(sight) ?? true;
  let content = "";
  for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
    if (!isBox(child)) content += child.source !== "icon" && (child.seen || counts(box.sight)) ? spelled(child) : "";
    else if (!child.sight.veil || child.seenChars || counts(child.sight)) content += partOf(child.element, naming);
    if (content.length > ENOUGH_CHARS && (content = content.replace(/\s+/g, " ")).length > ENOUGH_CHARS) break;
  }
  return content;
}
function hiddenContent(element, naming) {
  if (element instanceof HTMLTextAreaElement) return "";
  const style = getComputedStyle(element);
  let content = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Element) content += partOf(child, naming);
    else if (child instanceof Text) content += asDrawn(child.data, style);
    if (content.length > ENOUGH_CHARS && (content = content.replace(/\s+/g, " ")).length > ENOUGH_CHARS) break;
  }
  const drawn = sightOf(element) && boxFor(element, MOST_VISITED2);
  const [before, after] = [(drawn?.tabrelayIsForm ? pastFields(drawn) : drawn)?.children[0], (drawn?.tabrelayIsForm ? pastFields(drawn) : drawn)?.children.slice(1).at(-1)].map(
    (child) => child && !isBox(child) && child.source === "style" ? child.words : ""
  );
  return `${before}${content}${after}`;
}
function ownedBy(owner) {
  const root = (owner?.tabrelayIsForm ? pastFields(owner) : owner).getRootNode();
  const ids = (owner?.tabrelayIsForm ? pastFields(owner) : owner).getAttribute("aria-owns")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

// src/page/refs/sameness.ts
var NAMING_SHARE = 0.8;
function withoutSpacing(written) {
  return written.replace(/\s+/g, "");
}
function countsPlaces(column) {
  const numbers = column.flatMap((written) => /^\D?\d+\D?$/.test(written) ? Number(written.replace(/\D/g, "")) : []);
  const [first] = numbers;
  if (first === void 0 || numbers.length < column.length - 1) return false;
  return numbers.length === 1 ? first <= 1 : numbers.every((number, at) => number === first + at);
}
function keyOf2(row, list) {
  const key = [];
  for (const [at, own] of row.texts.entries()) {
    const column = list.flatMap(({ texts, columns }) => texts[columns.indexOf(row.columns[at] ?? "")] ?? []);
    if (column.indexOf(own) !== column.lastIndexOf(own)) continue;
    key.push(at);
    if (new Set(column).size >= Math2.max(NAMING_SHARE * column.length, list.length / 2) && !countsPlaces(column))
      return key;
  }
  return [...row.texts.keys()];
}
function keeps(before, at, now) {
  const gained = now.length - before.length;
  if (now.slice(Math2.max(0, at + Math2.min(0, gained)), at + Math2.max(0, gained) + 1).includes(before[at] ?? ""))
    return true;
  const start = before.slice(0, at + 1).join("");
  return now.some((_, last) => now.slice(0, last + 1).join("") === start);
}
function allOf(row) {
  return row.all ??= `${withoutSpacing(row.texts.join(""))}
${row.rest}`;
}
function isUnchanged(before, now) {
  const { texts } = now;
  const hasSameTexts = before.texts.length === texts.length && before.texts.every((one, at) => one === texts[at]);
  return hasSameTexts && (before?.tabrelayIsForm ? pastFields(before) : before).id === (now?.tabrelayIsForm ? pastFields(now) : now).id && before.rest === now.rest;
}
function isSameRow(before, now, listNow, whole) {
  const { row, list } = before;
  if ((row?.tabrelayIsForm ? pastFields(row) : row).id && (now?.tabrelayIsForm ? pastFields(now) : now).id && (row?.tabrelayIsForm ? pastFields(row) : row).id !== (now?.tabrelayIsForm ? pastFields(now) : now).id) return false;
  const [said, says] = [allOf(row), allOf(now)];
  if (said === says) return true;
  const were = list.filter((other) => other !== row).map(allOf);
  const are = listNow().filter((other) => other !== now).map(allOf);
  if (are.includes(said) && !were.includes(said) || were.includes(says) && !are.includes(says)) return false;
  const [old, present5] = [row.texts.map(withoutSpacing), now.texts.map(withoutSpacing)];
  if (old.join("") === present5.join("")) return true;
  return (whole ? [...old.keys()] : keyOf2(row, list)).every((at) => keeps(old, at, present5));
}

// src/page/refs/rows.ts
var MOST_ROWS = 3;
var MOST_TEXTS2 = 8;
var MOST_VISITED3 = 150;
var MOST_NEIGHBOURS = 50;
var PANEL_ELEMENTS = 12;
var IDS = ["data-id", "data-key", "data-row-id", "data-row-key", "data-item-id"];
var ROW = "li, tr, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
var DIALOG = "dialog, [role=dialog], [role=alertdialog]";
var NEVER_ROW = new Set(["html", "body", "main", "td", "th", "tbody", "thead", "slot", "label"]);
var PARTS2 = new Set([...NEVER_ROW, "input", "button"]);
var WORDLESS = new Set(["script", "style", "svg", "template"]);
var FIELDS3 = new Set(["input", "textarea", "select"]);
function once(make, element) {
  const known = memo(make, newMap);
  let value = known.get(element);
  if (value === void 0) known.set(element, value = make(element));
  return value;
}
var newMap = () => new Map2();
function isAlike(a, b) {
  const sameKind = (x2, y2) => {
    if (!x2 || !y2 || (x2?.tabrelayIsForm ? pastFields(x2) : x2).localName !== (y2?.tabrelayIsForm ? pastFields(y2) : y2).localName) return x2 === y2;
    const [first, second] = [(x2?.tabrelayIsForm ? pastFields(x2) : x2).classList[0], (y2?.tabrelayIsForm ? pastFields(y2) : y2).classList[0]];
    return first === second || pastFields((y2?.tabrelayIsForm ? pastFields(y2) : y2).classList).contains(first ?? "") || pastFields((x2?.tabrelayIsForm ? pastFields(x2) : x2).classList).contains(second ?? "");
  };
  if (!b || (a?.tabrelayIsForm ? pastFields(a) : a).localName !== (b?.tabrelayIsForm ? pastFields(b) : b).localName) return false;
  const [x, y] = [(a?.tabrelayIsForm ? pastFields(a) : a).firstElementChild, (b?.tabrelayIsForm ? pastFields(b) : b).firstElementChild];
  if (!sameKind(x, y) || !sameKind((x?.tabrelayIsForm ? pastFields(x) : x)?.nextElementSibling ?? null, (y?.tabrelayIsForm ? pastFields(y) : y)?.nextElementSibling ?? null)) return false;
  return sameKind(a, b) || (a?.tabrelayIsForm ? pastFields(a) : a).childElementCount > 1 || !(a?.tabrelayIsForm ? pastFields(a) : a).classList.length || !(b?.tabrelayIsForm ? pastFields(b) : b).classList.length;
}
function isDeclaredRow(element) {
  return (element?.tabrelayIsForm ? pastFields(element) : element).matches(ROW) || !isCell2(element) && IDS.some((name) => (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute(name));
}
function isCell2(element) {
  return NEVER_ROW.has((element?.tabrelayIsForm ? pastFields(element) : element).localName) || (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("role")?.includes("cell");
}
function isRecord(element) {
  if (isCell2(element) || pastFields((element?.tabrelayIsForm ? pastFields(element) : element).parentElement)?.localName === "thead") return false;
  if (isDeclaredRow(element)) return true;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(DIALOG)) {
    return !(element?.tabrelayIsForm ? pastFields(element) : element).querySelector("input, select, textarea, [role=grid]") && rowOf(element).texts.length <= 4;
  }
  if (!(element?.tabrelayIsForm ? pastFields(element) : element).firstElementChild && !shadowOf(element)) return false;
  const [previous, next] = [(element?.tabrelayIsForm ? pastFields(element) : element).previousElementSibling, (element?.tabrelayIsForm ? pastFields(element) : element).nextElementSibling];
  if (previous || next) return isAlike(element, previous) || isAlike(element, next);
  return /(row|item|card)(\s|$)/i.test((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("class") ?? "") && rowOf(element).texts.length < MOST_TEXTS2;
}
var rowOf = (element) => once(readRow, element);
function readRow(element) {
  const texts = [];
  const labels = [];
  let [rest2, visits] = ["", 0];
  const add = (holder, into, cell) => {
    const sight = knownSightOf(holder);
    const tag = (sight?.tabrelayIsForm ? pastFields(sight) : sight)?.style.tag ?? (holder?.tabrelayIsForm ? pastFields(holder) : holder).localName;
    if (WORDLESS.has(tag)) return;
    if (FIELDS3.has(tag)) {
      const showsNoValue = /^(checkbox|radio|hidden)$/i.test((holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("type") ?? "");
      return void (rest2 += showsNoValue ? "" : `
${valueOf(holder).slice(0, 80)}`);
    }
    if (holder !== element && !sight && isHiddenPanel(holder)) return;
    const attributes = pastFields((sight?.tabrelayIsForm ? pastFields(sight) : sight)?.style)?.attributes ?? (holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttributeNames();
    if (attributes.includes("contenteditable") && roleOf(holder) === "textbox") return;
    if (tag === "a" || tag === "img")
      rest2 += `
${((holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("href") ?? (holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("src"))?.slice(0, 200)}`;
    if (tag === "button" || attributes.includes("role") && (holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("role") === "button")
      into = holder === element ? into : labels;
    if (!cell && holder instanceof HTMLTableCellElement) cell = String(holder.cellIndex);
    if (attributes.includes("aria-colindex")) cell ||= (holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("aria-colindex") ?? "";
    const kind = cell || (holder === element ? "" : `${tag}.${(holder?.tabrelayIsForm ? pastFields(holder) : holder).classList[0]}`);
    let written = tag === "img" ? (holder?.tabrelayIsForm ? pastFields(holder) : holder).getAttribute("alt") ?? "" : "";
    const end = () => {
      if (written.trim())
        into.push({ text: clip(tidy(asDrawn(written, (sight?.tabrelayIsForm ? pastFields(sight) : sight)?.style ?? getComputedStyle(holder))), 120), kind });
      written = "";
    };
    for (const child of (sight?.tabrelayIsForm ? pastFields(sight) : sight)?.children ?? childrenOf(holder)) {
      if (texts.length >= MOST_TEXTS2 || ++visits > MOST_VISITED3) break;
      if (child instanceof Text) written += child.data;
      else if (child instanceof Element && (child?.tabrelayIsForm ? pastFields(child) : child).localName === "mark") written += (child?.tabrelayIsForm ? pastFields(child) : child).textContent;
      else if (child instanceof Element) {
        end();
        add(child, into, cell);
      }
    }
    end();
  };
  add(element, texts, "");
  if (texts.length) rest2 += `
${labels.map(({ text }) => text).join("\n")}`;
  const said = texts.length || labels.length < 2 || !(element?.tabrelayIsForm ? pastFields(element) : element).matches(ROW) ? texts : labels.slice(0, MOST_TEXTS2);
  return {
    texts: said.map(({ text }) => text),
    columns: said.map(
      ({ kind }, at) => `${kind} ${said.filter((other, nth) => nth < at && other.kind === kind).length}`
    ),
    rest: rest2,
    id: (element?.tabrelayIsForm ? pastFields(element) : element).hasAttributes() && IDS.map((name) => (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name)).find(Boolean) || ""
  };
}
function isHiddenPanel(element) {
  if (!(element?.tabrelayIsForm ? pastFields(element) : element).childElementCount || (element?.tabrelayIsForm ? pastFields(element) : element).checkVisibility()) return false;
  return getComputedStyle(element).display === "none" && (element?.tabrelayIsForm ? pastFields(element) : element).getElementsByTagName("*").length >= PANEL_ELEMENTS;
}
function listAround(element) {
  const known = memo(listAround, () => new Map2());
  const shared = known.get(element);
  if (shared) return shared;
  const members = [element];
  for (const way of ["previousElementSibling", "nextElementSibling"]) {
    let other = element[way];
    for (let count2 = 0; other && count2 < MOST_NEIGHBOURS; other = other[way], count2++) {
      if ((other?.tabrelayIsForm ? pastFields(other) : other).localName === (element?.tabrelayIsForm ? pastFields(element) : element).localName) members.push(other);
    }
    if (way === "previousElementSibling") members.reverse();
  }
  const list = members.map(rowOf);
  const place = members.indexOf(element);
  for (const member of members.slice(place, place + MOST_NEIGHBOURS / 2)) known.set(member, list);
  return list;
}
var rowsAround = (element) => once(findRows, element);
function isPlainPart({ style: { tag, attributes } }) {
  return (PARTS2.has(tag) || tag === "a" && attributes.includes("href")) && !attributes.some((name) => name === "role" || IDS.includes(name));
}
function findRows(element) {
  const sight = knownSightOf(element);
  const parent = sight?.outer?.element ?? parentOf(element);
  if (parent && sight && isPlainPart(sight)) return rowsAround(parent);
  const outer = parent && !(element?.tabrelayIsForm ? pastFields(element) : element).matches(DIALOG) ? rowsAround(parent) : [];
  const isControl2 = () => !isDeclaredRow(element) && isInteractive(roleOf(element));
  const row = isRecord(element) && !isControl2() ? rowOf(element) : void 0;
  if (!row || !(row.texts.length || (row?.tabrelayIsForm ? pastFields(row) : row).id || row.rest)) return outer;
  return [{ element: new WeakRef(element), row, list: listAround(element) }, ...outer].slice(0, MOST_ROWS);
}
function keyTextOf({ row, list }) {
  const key = keyOf2(row, list);
  const isOwn = (at2) => !list.some((other) => other !== row && other.texts.includes(row.texts[at2] ?? ""));
  const at = key.findLast(isOwn);
  return at === void 0 ? row.texts.join(" ") : row.texts[at] ?? "";
}

// src/page/refs/identity.ts
var NO_ROW = { texts: [], columns: [], rest: "", id: "" };
var holdsValue = (role) => isField(role) || role === "combobox";
function ownName(node, role) {
  if (!(node instanceof Element)) {
    const holder = parentOf(node);
    return holder ? clip(tidy(asDrawn((node?.tabrelayIsForm ? pastFields(node) : node).textContent ?? "", styleOf(holder))), 200) : "";
  }
  const { name, from } = nameOf(node, role, { withoutControls: true });
  if (holdsValue(role)) {
    if (from !== "label") return "";
    const labels = (node?.tabrelayIsForm ? pastFields(node) : node).hasAttribute("aria-labelledby") ? (node?.tabrelayIsForm ? pastFields(node) : node).ariaLabelledByElements ?? [] : [];
    const own = labels.some((label2) => (node?.tabrelayIsForm ? pastFields(node) : node).contains(label2)) ? tidy((node?.tabrelayIsForm ? pastFields(node) : node).textContent) : "";
    return clip(name.endsWith(own) ? name.slice(0, name.length - own.length).trim() : name, 200);
  }
  if (name && (from !== "hint" || role)) return clip(name, 200);
  const isLeaf = /^(|cell|gridcell|rowheader)$/.test(role) && (node?.tabrelayIsForm ? pastFields(node) : node).childElementCount <= 3 && node !== document.body;
  const texts = isLeaf ? rowOf(node).texts : [];
  return texts.length <= 3 ? texts[0] ?? "" : "";
}
function identityOf(node) {
  const element = node instanceof Element ? node : parentOf(node);
  const role = node instanceof Element ? roleOf(node) : "text";
  const content = isInteractive(role) && !isField(role) ? ((node?.tabrelayIsForm ? pastFields(node) : node).textContent ?? "").slice(0, 500) : "";
  return {
    role,
    name: ownName(node, role),
    content,
    hovered: content !== "" && (element?.tabrelayIsForm ? pastFields(element) : element)?.matches(":hover") === true,
    rows: element ? rowsAround(element) : []
  };
}
function describe({ role, name }, row) {
  const said = row ? clip(row.texts.join(" "), 80) || clip(tidy(row.rest), 80) : "";
  const id = (row?.tabrelayIsForm ? pastFields(row) : row)?.id ? ` (id ${JSON.stringify(clip((row?.tabrelayIsForm ? pastFields(row) : row).id, 40))})` : "";
  const place = said && said !== name ? ` in the row ${JSON.stringify(said)}` : "";
  return `${role || "element"}${name && ` ${JSON.stringify(clip(name, 80))}`}${place}${id}`;
}
function difference(node, before, now, wasUsed) {
  for (const [level, was] of before.rows.entries()) {
    const is = now.rows[level];
    if (is && was.element.deref() === is.element.deref() && isUnchanged(was.row, is.row)) continue;
    const kept3 = was.element.deref();
    const holder = kept3 && holds(kept3, node) ? kept3 : is?.element.deref();
    const row = holder ? rowOf(holder) : NO_ROW;
    const list = () => holder ? listAround(holder) : [];
    if (isSameRow(was, row, list, (holder?.tabrelayIsForm ? pastFields(holder) : holder)?.matches(DIALOG) ?? false)) continue;
    if (wasUsed && holder === node && holdsValue((before?.tabrelayIsForm ? pastFields(before) : before).role) && (row?.tabrelayIsForm ? pastFields(row) : row).id === pastFields(was.row).id) continue;
    if (wasUsed && holder && isOnlyWrapper(holder, was, before.name)) continue;
    return { was: describe(before, was.row), is: describe(now, row) };
  }
  const isSameRole = (before?.tabrelayIsForm ? pastFields(before) : before).role === (now?.tabrelayIsForm ? pastFields(now) : now).role || holdsValue((before?.tabrelayIsForm ? pastFields(before) : before).role) && holdsValue((now?.tabrelayIsForm ? pastFields(now) : now).role);
  if (isSameRole && (wasUsed || hasSameName(node, before, now))) return void 0;
  return { was: describe(before, before.rows[0]?.row), is: describe(now, now.rows[0]?.row) };
}
function isOnlyWrapper(holder, { row, list }, name) {
  if ((row?.tabrelayIsForm ? pastFields(row) : row).id) return false;
  if (list.length === 1) return !isDeclaredRow(holder) && !(holder?.tabrelayIsForm ? pastFields(holder) : holder).matches(DIALOG);
  const others = (all, own) => all.flatMap((other) => other === own ? [] : allOf(other)).join();
  const othersStayed = others(list, row) === others(listAround(holder), rowOf(holder));
  return othersStayed && withoutSpacing(row.texts.join("")) === withoutSpacing(name);
}
function hasSameName(node, before, now) {
  if (before.name === now.name || withoutSpacing(before.name) === withoutSpacing(now.name)) return true;
  if (!before.name && !isInteractive((before?.tabrelayIsForm ? pastFields(before) : before).role)) return true;
  const overlaps = ` ${before.name} `.includes(` ${now.name} `) || ` ${now.name} `.includes(` ${before.name} `);
  const isNamedByContent = node instanceof Element && !(node?.tabrelayIsForm ? pastFields(node) : node).hasAttribute("aria-label") && !(node?.tabrelayIsForm ? pastFields(node) : node).hasAttribute("aria-labelledby");
  return overlaps && isNamedByContent && before.hovered !== now.hovered && before.content === now.content;
}
function rowTextOf(node) {
  const parent = parentOf(node);
  const nearest2 = parent && rowsAround(parent)[0];
  return nearest2 && nearest2.list.length > 1 ? nearest2.row.texts.join(" ") : "";
}

// src/page/refs/keys.ts
var token = crypto.getRandomValues(new Uint32Array(2)).reduce((all, part) => all + part.toString(16).padStart(8, "0"), "").slice(-12);
var MOST_KEYS = 1e5;
var entries = new Map2();
var latest = /* @__PURE__ */ new WeakMap();
var used = new Map2();
var count = 0;
function changeOf(key, node, now) {
  const before = entries.get(key)?.identity ?? now;
  const hasMovedHere = ([other, said]) => said === (node?.tabrelayIsForm ? pastFields(node) : node).textContent && said !== before.content && ((other?.tabrelayIsForm ? pastFields(other) : other).textContent !== said || !(other?.tabrelayIsForm ? pastFields(other) : other).isConnected);
  const beside = used.get(key);
  return difference(node, before, now, beside !== void 0 && ![...beside].some(hasMovedHere));
}
function noteUse(element) {
  for (const node of [element, ...childrenOf(element).filter((child) => child instanceof Text)]) {
    const key = latest.get(node);
    if (key === void 0 || used.has(key) || pass(() => changeOf(key, node, identityOf(node)))) continue;
    const beside = [(element?.tabrelayIsForm ? pastFields(element) : element).previousElementSibling, (element?.tabrelayIsForm ? pastFields(element) : element).nextElementSibling].filter((other) => other !== null);
    used.set(key, new Map2(beside.map((other) => [other, (other?.tabrelayIsForm ? pastFields(other) : other).textContent])));
  }
}
function renewUsed() {
  for (const key of used.keys()) {
    const node = nodeOf(key);
    if (node && latest.get(node) === key) keyFor(node);
  }
  used.clear();
}
function keyFor(node) {
  return pass(() => {
    const identity = identityOf(node);
    const known = latest.get(node) ?? 0;
    const entry = entries.get(known);
    if (entry && !changeOf(known, node, identity)) {
      entry.identity = identity;
      if (entries.size > MOST_KEYS / 2 && entries.delete(known)) entries.set(known, entry);
      return known;
    }
    const key = ++count;
    entries.set(key, { node: new WeakRef(node), identity });
    latest.set(node, key);
    if (entries.size > MOST_KEYS) for (const old of [...entries.keys()].slice(0, MOST_KEYS / 10)) entries.delete(old);
    return key;
  });
}
function placeholder(key) {
  return `ref_${token}_${key}`;
}
function nodeOf(key) {
  const node = entries.get(key ?? 0)?.node.deref();
  return node && isOnPage(node) ? node : void 0;
}
function mismatch(key) {
  const node = nodeOf(key);
  const ref = placeholder(key);
  if (!node)
    return `${ref} is stale or unknown: its element is not on this page. Call read_page or find for current refs.`;
  const changed = pass(() => changeOf(key, node, identityOf(node)));
  return changed && `${ref} is stale: it was ${changed.was}, and is now ${changed.is} [${refFor(node)}]. Use that ref if you mean it.`;
}
var refFor = (node) => placeholder(keyFor(node));
var keyCount = () => count;
function keyedNode(ofToken, key) {
  return ofToken === token ? nodeOf(key) : void 0;
}
var keyedNodes = (ofToken, keys) => keys.map((key) => keyedNode(ofToken, key));

// src/page/view/shaping.ts
var NAME_CHARS = 200;
var TEXT_CHARS = 2e3;
var MEANINGFUL = /[\p{L}\p{N}]/u;
function textItems(written, node) {
  const items = [];
  for (let start = 0; start < written.length; ) {
    let end = start + TEXT_CHARS;
    if (end < written.length) {
      const space = written.slice(start, end).lastIndexOf(" ");
      if (space > TEXT_CHARS / 2) end = start + space + 1;
      else if (/[\ud800-\udbff]/.test(written.charAt(end - 1))) end -= 1;
    }
    items.push({
      role: "text",
      name: written.slice(start, end),
      details: [],
      interactive: false,
      node,
      children: []
    });
    start = end;
  }
  return items;
}
function joinText(parts) {
  const [only] = parts;
  if (parts.length === 1 && only && "role" in only) return [only];
  const items = [];
  let run = [];
  const addText2 = (pieces, own) => {
    const longest = own.reduce((a, b) => b.words.trim().length > a.words.trim().length ? b : a);
    const written = pieces.map((piece) => "words" in piece ? piece.words : piece.name).join("");
    const texts = textItems(withMarks(written).replace(/ {2,}/g, " ").replace(/\0/g, " ").trim(), longest.node);
    for (const piece of pieces) if ("role" in piece) pastFields(texts.at(-1))?.children.push(piece);
    for (const item of texts) items.push(item);
  };
  const endRun = () => {
    if (!run.length) return;
    const own = run.filter((piece) => "words" in piece).filter(({ words }) => /[^\s\0]/.test(words));
    const hasLinks = run.some((piece) => "role" in piece);
    if (own.length && (!hasLinks || own.length > 1 && own.some(({ words }) => MEANINGFUL.test(words)))) {
      addText2(run, own);
    } else {
      for (const piece of run) {
        if ("role" in piece) items.push(piece);
        else if (/[^\s\0|·•,./\ufdd7]/.test(piece.words)) addText2([piece], [piece]);
      }
    }
    run = [];
  };
  for (const part of parts) {
    if (part && ("words" in part || part.inline)) run.push(part);
    else {
      endRun();
      if (part) items.push(part);
    }
  }
  endRun();
  return items.filter((item, at) => !isLabel(item, items[at + 1]) && !isLabel(item, items[at - 1]));
}
function isLabel(item, control) {
  if ((item?.tabrelayIsForm ? pastFields(item) : item).role !== "text" || (item?.tabrelayIsForm ? pastFields(item) : item).children.length || !control?.interactive) return false;
  return control.name === item.name && item.name.length <= NAME_CHARS && !/^(link|button|clickable)$/.test((control?.tabrelayIsForm ? pastFields(control) : control).role);
}
function dropEchoes(item, fromContent) {
  if (!item.name || item.name.length > NAME_CHARS || !(item?.tabrelayIsForm ? pastFields(item) : item).children.length) return;
  const squeeze = (written) => written.replace(item.interactive ? /[^\p{L}\p{N}]/gu : /\s/g, "");
  const name = squeeze(item.name);
  item.children = (item?.tabrelayIsForm ? pastFields(item) : item).children.flatMap((child) => {
    if (child.interactive || !/^(text|image)$/.test((child?.tabrelayIsForm ? pastFields(child) : child).role)) return child;
    const isGlyph = item.interactive && (child?.tabrelayIsForm ? pastFields(child) : child).role === "text" && /^\D$/u.test(child.name);
    const echoes = fromContent ? name.includes(squeeze(child.name)) : child.name === item.name || item.interactive && new RegExp("\\p{L}", "u").test(child.name) && ` ${item.name} `.includes(` ${child.name} `);
    return echoes || isGlyph ? (child?.tabrelayIsForm ? pastFields(child) : child).children : child;
  });
}
function simplify(item) {
  if (item.name || item.interactive) return item;
  const [only, second] = (item?.tabrelayIsForm ? pastFields(item) : item).children;
  const isCell3 = /^(cell|gridcell|rowheader|term|definition)$/.test((item?.tabrelayIsForm ? pastFields(item) : item).role);
  if (isCell3 && (only?.tabrelayIsForm ? pastFields(only) : only)?.role === "text" && !second && only.name.length <= NAME_CHARS) {
    return Object2.assign(item, { name: only.name, children: (only?.tabrelayIsForm ? pastFields(only) : only).children });
  }
  if (item.details.length) return item;
  if (only && !second && ((item?.tabrelayIsForm ? pastFields(item) : item).role === "listitem" || isCell3 && only.interactive))
    return Object2.assign(only, { inline: false });
  return only || !/^(alert|status|log|list|listitem|group|form|figure|article|banner|contentinfo)$/.test((item?.tabrelayIsForm ? pastFields(item) : item).role) ? item : void 0;
}
function* descend(items) {
  const stack = [items.values()];
  while (stack.length) {
    const item = stack.at(-1)?.next().value;
    if (!item) stack.pop();
    else {
      yield item;
      if ((item?.tabrelayIsForm ? pastFields(item) : item).children.length) stack.push((item?.tabrelayIsForm ? pastFields(item) : item).children.values());
    }
  }
}
function wordsIn2(items, limit, counts = () => true) {
  let found = "";
  let visits = limit;
  const add = (some) => {
    for (const item of some) {
      if (found.length > limit + 1 || visits-- <= 0) return;
      if (!item.name) add((item?.tabrelayIsForm ? pastFields(item) : item).children);
      else if (counts(item)) found += ` ${item.name}`;
    }
  };
  add(items);
  return found.slice(1);
}
function foldRow(row) {
  const cells = (row?.tabrelayIsForm ? pastFields(row) : row).children;
  const isPlain = (cell) => /^(cell|rowheader)$/.test((cell?.tabrelayIsForm ? pastFields(cell) : cell).role) && !cell.details.length && (cell?.tabrelayIsForm ? pastFields(cell) : cell).children.every((child) => child.interactive);
  if (row.name || cells.length < 2 || !cells.some(isPlain)) return row;
  if (!cells.every((cell) => (isPlain(cell) || cell.interactive) && !cell.name.includes("|"))) return row;
  const end = cells.findLastIndex((cell) => isPlain(cell) && cell.name) + 1;
  const name = cells.slice(0, end).map((cell) => cell.name).join(" | ");
  if (name.length > TEXT_CHARS) return row;
  return { ...row, name, children: cells.flatMap((cell) => cell.interactive ? cell : (cell?.tabrelayIsForm ? pastFields(cell) : cell).children) };
}
function listed(items, { interactiveOnly = false, depth = Infinity }) {
  const rows = [];
  const add = (some, level) => {
    for (const whole of some) {
      const item = (whole?.tabrelayIsForm ? pastFields(whole) : whole).role === "row" && level > 0 && !interactiveOnly ? foldRow(whole) : whole;
      const wanted = !interactiveOnly || item.interactive;
      if (wanted || (item?.tabrelayIsForm ? pastFields(item) : item).role === "iframe") rows.push({ item, level });
      if (level + Number(wanted) < depth) add((item?.tabrelayIsForm ? pastFields(item) : item).children, level + Number(wanted));
    }
  };
  add(items, 0);
  return rows;
}
function format({ role, name, brief, details }, ref, alone) {
  let said = name || alone && brief || "";
  if (role !== "text" && role !== "row" && said.length > NAME_CHARS)
    said = `${said.slice(0, NAME_CHARS).replace(/[\ud800-\udbff]$/, "")}\u2026`;
  return `${role}${said && ` ${JSON.stringify(said)}`} [${ref}]${details.length ? ` ${details.join(" ")}` : ""}`;
}

// src/page/view/clicks.ts
var REGION_CHARS = 300;
var MOST_SELECTORS = 100;
var hoverRules = /* @__PURE__ */ new WeakMap();
function signOf(element, handBegins) {
  const tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
  if (tag === "body" || tag === "html") return "";
  if (tag === "label" && element instanceof HTMLLabelElement) {
    if (element.control) return element.control instanceof HTMLInputElement && !isShown(element.control) ? "hand" : "";
    if (element.htmlFor) return "";
  }
  if (handBegins || tag === "button" || (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("draggable") === "true") return "hand";
  if (listens(element)) return "listens";
  const hovered = memo(handsOnHover, handsOnHover);
  if (hovered && (element?.tabrelayIsForm ? pastFields(element) : element).matches(hovered)) return "hand";
  const takesFocus = /^\d/.test((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("tabindex") ?? "");
  return takesFocus && (element?.tabrelayIsForm ? pastFields(element) : element).childElementCount <= 1 && !/^(pre|code)$/.test(tag) && !roleOf(element) ? "focus" : "";
}
function handsOnHover() {
  const selectors = [...document.styleSheets].flatMap((sheet) => {
    try {
      const { cssRules } = sheet;
      const known = hoverRules.get(sheet);
      if (known?.length === cssRules.length) return known.selectors;
      const selectors2 = [...cssRules].flatMap(hoverSelectors);
      hoverRules.set(sheet, { length: cssRules.length, selectors: selectors2 });
      return selectors2;
    } catch {
      return [];
    }
  });
  return selectors.length ? `:is(${selectors.slice(0, MOST_SELECTORS).join()})` : "";
}
function hoverSelectors(rule) {
  if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(":hover") || (rule?.tabrelayIsForm ? pastFields(rule) : rule).style.cursor !== "pointer")
    return [];
  const selectors = rule.selectorText.split(/,(?![^(]*\))/);
  return selectors.filter((one) => /^[^("]*\S:hover$/.test(one)).map((one) => one.replaceAll(":hover", ""));
}
function rowsOf(element) {
  if (element instanceof HTMLTableElement) return [...element.tBodies].flatMap((body) => [...body.rows]);
  if (/^(tr|label|svg|p|h\d)$/.test((element?.tabrelayIsForm ? pastFields(element) : element).localName) || (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("role") === "row") return [];
  const children = childrenOf(element);
  if (children.some((child) => child instanceof Text && child.data.trim())) return [];
  const rows = children.filter((child) => child instanceof Element);
  const [first, second] = rows;
  if (!first || isInteractive(roleOf(first))) return [];
  if (!second) return /^(li|tr)$/.test((first?.tabrelayIsForm ? pastFields(first) : first).localName) ? rows : rowsOf(first);
  const kind = (first?.tabrelayIsForm ? pastFields(first) : first).classList[0];
  const alike = (row) => (row?.tabrelayIsForm ? pastFields(row) : row).localName === (first?.tabrelayIsForm ? pastFields(first) : first).localName && (/^(li|tr)$/.test((row?.tabrelayIsForm ? pastFields(row) : row).localName) || !kind || !(row?.tabrelayIsForm ? pastFields(row) : row).classList.length || pastFields((row?.tabrelayIsForm ? pastFields(row) : row).classList).contains(kind)) && (kind !== void 0 || (row?.tabrelayIsForm ? pastFields(row) : row).firstChild !== null);
  const isSentence = !kind && !(first?.tabrelayIsForm ? pastFields(first) : first).hasAttributes() && getComputedStyle(first).display === "inline";
  return !isSentence && rows.every(alike) ? rows : [];
}
function takesClick(element, sign, hand, children) {
  if (!children.length) {
    const { width, height } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
    return width > 1 && height > 1;
  }
  const isSure = hand || sign === "hand";
  if (!isSure && wordsIn2(children, REGION_CHARS).length > REGION_CHARS) return false;
  let holdsControl = false;
  for (const { role, interactive, details } of descend(children)) {
    const isTarget = role === "clickable" || role === "iframe" || details.includes("clickable");
    if (!isSure && isTarget && sign !== "row" && !(element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("onclick")) return false;
    holdsControl ||= interactive;
  }
  if (!holdsControl) return true;
  const isRow2 = /^(row|listitem|article)$/.test(roleOf(element));
  const saysMore = wordsIn2(children, 10, ({ interactive }) => !interactive) !== "";
  return saysMore && (isSure || sign === "listens" && (isRow2 || (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("onclick")));
}
function isFaceOfButton(element) {
  const button = parentOf(element);
  if (!button || roleOf(button) !== "button") return false;
  if ([...(button?.tabrelayIsForm ? pastFields(button) : button).children].some((child) => child !== element && listens(child))) return false;
  const [inner, outer] = [(element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect(), (button?.tabrelayIsForm ? pastFields(button) : button).getBoundingClientRect()];
  const [x, y] = [outer.left + outer.width / 2, outer.top + outer.height / 2];
  return inner.left < x && x < inner.right && inner.top < y && y < inner.bottom;
}
function isRow(element) {
  for (let list = parentOf(element), level = 0; list && level < 3; list = parentOf(list), level++) {
    const holder = list;
    if (!signOf(holder, handBeginsAt(holder))) continue;
    const known = memo(isRow, () => new Map2());
    if (!known.has(holder)) known.set(holder, new Set(rowsOf(holder)));
    return known.get(holder)?.has(element) ?? false;
  }
  return false;
}
function handBeginsAt(element) {
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
}
function seemsClickable(element) {
  return signOf(element, handBeginsAt(element)) !== "" || isRow(element);
}

// src/page/view/gaps.ts
function gapsOf({ left, busy, partLists, unseenChars }) {
  return {
    loading: busy || document.readyState !== "complete",
    tooLarge: left < 0,
    partLists: partLists.slice(0, 3).map(({ element, part }) => ({ ref: refFor(element), part })),
    unseenChars
  };
}
function framesOf({ frames }) {
  return frames.map(({ element }) => ({ id: frameIds.get(element), isUnloaded: isUnloaded(element) }));
}
function isUnloaded(frame) {
  if (!(frame instanceof HTMLIFrameElement) || !/^https?:/.test(frame.src)) return false;
  return frame.contentDocument?.URL === "about:blank" && !pastFields(frame.contentDocument.body)?.hasChildNodes();
}

// src/page/view/ranking.ts
var WEIGHTS = { name: 1, text: 0.8, role: 0.8, hints: 0.6, row: 0.5, section: 0.35 };
var ROW_CHARS = 200;
var FILLERS = new Set("a an the of for to in on at with and or that this is near under my its from".split(" "));
var FIELD = "field input box entry";
var ROWS = /^(row|listitem|article|treeitem|option|clickable)$/;
var LANDMARKS = /^(navigation|banner|contentinfo|complementary|dialog|alertdialog|search|menu|toolbar)$/;
var UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
var ROLE_WORDS = new Map2([
  ["textbox", `${FIELD} text textarea editor bar`],
  ["searchbox", `${FIELD} search bar`],
  ["spinbutton", `${FIELD} number`],
  ["combobox", `${FIELD} dropdown select menu list picker`],
  ["listbox", "list select"],
  ["checkbox", "check box tick toggle"],
  ["switch", "toggle checkbox"],
  ["radio", "button option choice"],
  ["slider", "range input"],
  ["date", `${FIELD} picker`],
  ["datetime", `${FIELD} date time picker`],
  ["time", `${FIELD} picker`],
  ["color", `${FIELD} colour picker`],
  ["button", "btn icon"],
  ["clickable", "button link icon row"],
  ["disclosure", "button summary details"],
  ["link", "anchor"],
  ["menuitem", "menu item"],
  ["image", "picture photo icon logo img"],
  ["heading", "title header"],
  ["columnheader", "column header"],
  ["navigation", "nav menu"],
  ["banner", "header"],
  ["contentinfo", "footer"],
  ["complementary", "sidebar"],
  ["dialog", "modal popup"],
  ["alertdialog", "dialog modal popup"],
  ["alert", "error message"],
  ["iframe", "frame"]
]);
var SYNONYMS = [
  "delete remove trash bin discard",
  "cart basket bag",
  "login signin",
  "logout signout",
  "signup register",
  "settings preferences options gear",
  "edit modify pencil rename",
  "close dismiss \xD7",
  "search find",
  "next continue",
  "previous prev back",
  "submit send",
  "add new create",
  "quantity qty",
  "phone telephone tel mobile",
  "zip postcode postal",
  "upload attach"
].map((words) => words.split(" "));
var ORDINALS = ["first", "second", "third", "fourth", "fifth"];
function plain(written) {
  const folded = /[^ -~]/.test(written) ? (written?.tabrelayIsForm ? pastFields(written) : written).normalize("NFKD").replace(/[\u0300-\u036f]/g, "") : written;
  return folded.toLowerCase().replace(/\b(log|sign)[ -](in|out|up)\b|\be-(?=mail)/g, (_, verb = "e", way = "") => verb + way);
}
function split(folded) {
  return folded.match(new RegExp("[\\p{L}\\p{N}\\p{M}]+|(?!=)\\p{S}", "gu")) ?? [];
}
function likeness({ word, kin }, found) {
  if (found.includes(word)) return 1;
  if (/^\d/.test(word)) return 0;
  const unspaced = UNSPACED.test(word);
  const akin = (other) => unspaced ? other.includes(word) : Math2.min(word.length, other.length) >= 3 && (other.startsWith(word) || word.startsWith(other) && other.length * 2 >= word.length);
  return found.some(akin) ? 0.7 : kin.some((other) => found.includes(other)) ? 0.65 : 0;
}
function matchesIn(items, query, hintsOf2, cardOf) {
  const all = split(plain(query));
  const telling = all.filter((word) => !FILLERS.has(word));
  const terms = [...new Set(telling.length ? telling : all)].slice(0, 30).map((word) => ({ word, kin: SYNONYMS.find((words) => words.includes(word)) ?? [] }));
  const phrase = ` ${all.join(" ")} `;
  const stems = terms.flatMap(({ word, kin }) => [word.slice(0, 3), ...kin]);
  const none = terms.map(() => 0);
  const known = new Map2([["", none]]);
  const hitsIn = (written) => {
    let hits = known.get(written);
    if (hits) return hits;
    const folded = plain(written);
    const words = stems.some((stem) => folded.includes(stem)) ? split(folded) : void 0;
    hits = words ? terms.map((term) => likeness(term, words)) : none;
    known.set(written, hits = hits.some(Boolean) ? hits : none);
    return hits;
  };
  const roleWords = (role) => `${role} ${ROLE_WORDS.get(role) ?? ""}`;
  const matches = [];
  const tally = { items: 0, matching: [...none] };
  const consider = (item, row, section, landmark, label2) => {
    tally.items += 1;
    const name = hitsIn(item.name || item.brief || label2);
    const role = hitsIn(roleWords((item?.tabrelayIsForm ? pastFields(item) : item).role));
    const details = item.details.length ? item.details.join(" ").replace(/\b\w+=/g, "") : "";
    const hints = hitsIn(item.interactive ? `${hintsOf2(item)} ${details}` : details);
    if (name === none && role === none && hints === none && !item.interactive) return;
    const [inRow, inSection, inLandmark] = [hitsIn(row), hitsIn(section), hitsIn(landmark)];
    const hits = terms.map(
      (_, at) => Math2.max(
        ((item?.tabrelayIsForm ? pastFields(item) : item).role === "text" ? WEIGHTS.text : WEIGHTS.name) * (name[at] ?? 0),
        (WEIGHTS?.tabrelayIsForm ? pastFields(WEIGHTS) : WEIGHTS).role * (role[at] ?? 0),
        WEIGHTS.hints * (hints[at] ?? 0),
        WEIGHTS.row * (inRow[at] ?? 0) * (1 - Math2.min(row.length, ROW_CHARS) / (4 * ROW_CHARS)),
        WEIGHTS.section * Math2.max(inSection[at] ?? 0, inLandmark[at] ?? 0)
      )
    );
    if (!hits.some(Boolean)) return;
    hits.forEach((hit, at) => tally.matching[at] = (tally.matching[at] ?? 0) + Number(hit > 0));
    const own = name === none ? [] : split(plain(item.name || label2));
    const said = own.join(" ");
    let boost = item.interactive ? 1.5 : 1;
    if (own.length && phrase.includes(` ${said} `)) boost *= phrase === ` ${said} ` ? 1.4 : 1.2;
    else if (own.length) boost *= 1 + 0.1 / own.length + (` ${said} `.includes(phrase) ? 0.1 : 0);
    if (name === none && role === none && hints === none) boost *= 0.6;
    if (item.behind) boost *= 0.6;
    if (item.details.includes("disabled")) boost *= 0.95;
    matches.push({ item, row: row || label2, section, hits, boost });
  };
  let previous = "";
  const scan = (some, row, section, landmark) => {
    let heading = section;
    for (const [at, item] of some.entries()) {
      if ((item?.tabrelayIsForm ? pastFields(item) : item).role === "heading") heading = item.name;
      const near = row || (item.interactive ? cardOf(item).slice(0, ROW_CHARS) || textBefore(some, at) : "");
      const label2 = item.interactive && !item.name && !item.brief ? previous : "";
      consider(item, near, (item?.tabrelayIsForm ? pastFields(item) : item).role === "heading" ? section : heading, landmark, label2);
      if ((item?.tabrelayIsForm ? pastFields(item) : item).role === "text" || (item?.tabrelayIsForm ? pastFields(item) : item).role === "cell" || (item?.tabrelayIsForm ? pastFields(item) : item).role === "term") previous = item.name.slice(-ROW_CHARS);
      if (!(item?.tabrelayIsForm ? pastFields(item) : item).children.length) continue;
      const isRow2 = ROWS.test((item?.tabrelayIsForm ? pastFields(item) : item).role) || (item?.tabrelayIsForm ? pastFields(item) : item).role === "text" && !row;
      const said = isRow2 ? item.name || wordsIn2((item?.tabrelayIsForm ? pastFields(item) : item).children, ROW_CHARS, ({ role }) => role !== "button") : "";
      const isSection = item.name && !isRow2 && !/cell|heading/.test((item?.tabrelayIsForm ? pastFields(item) : item).role);
      const inner = LANDMARKS.test((item?.tabrelayIsForm ? pastFields(item) : item).role) ? roleWords((item?.tabrelayIsForm ? pastFields(item) : item).role) : landmark;
      scan((item?.tabrelayIsForm ? pastFields(item) : item).children, said.slice(0, ROW_CHARS) || row, isSection ? item.name : heading, inner);
    }
  };
  scan(items, "", "", "");
  return { matches, tally };
}
function textBefore(siblings, place) {
  let at = place - 1;
  while (at > place - 5 && siblings[at]?.interactive) at -= 1;
  let found = "";
  for (let item; at > place - 8 && (item = siblings[at]) && /^(text|heading|image)$/.test((item?.tabrelayIsForm ? pastFields(item) : item).role); at--) {
    found = `${item.name.slice(0, ROW_CHARS)} ${found}`;
    if ((item?.tabrelayIsForm ? pastFields(item) : item).role === "heading") break;
  }
  return found.trim().slice(0, ROW_CHARS);
}
function best(matches, { items, matching }) {
  const rarity = matching.map((count2) => 1 + Math2.log((1 + items) / (1 + count2)));
  const scored = matches.map((match) => {
    const sum = match.hits.reduce((total, hit, at) => total + hit * (rarity[at] ?? 0), 0);
    return { match, score: sum * match.hits.filter(Boolean).length * match.boost };
  });
  scored.sort((a, b) => b.score - a.score);
  const least = (scored[0]?.score ?? 0) / 4;
  return scored.filter(({ score }) => score >= least).map(({ match }) => match);
}
function pickByPlace(ranked, inPageOrder, query) {
  const [top2] = ranked;
  const word = split(plain(query)).find((one) => one === "last" || ORDINALS.includes(one));
  if (!top2 || !word || plain(`${top2.item.name} ${top2.row} ${top2.section}`).includes(word)) return;
  const covered = ({ hits }) => hits.map(Boolean).join();
  const like = inPageOrder.filter((match) => pastFields(match.item).role === pastFields(top2.item).role && covered(match) === covered(top2));
  const picked = like.at(ORDINALS.indexOf(word));
  if (!picked) return;
  picked.boost = 1.5 * Math2.max(...like.slice(0, 1e3).map(({ boost }) => boost));
  if (ranked.includes(picked)) ranked.splice(ranked.indexOf(picked), 1);
  ranked.unshift(picked);
}
function rank(items, query, hintsOf2, cardOf = () => "") {
  const { matches, tally } = pastFields(matchesIn(items, query, hintsOf2, cardOf));
  const ranked = best(matches, tally);
  pickByPlace(ranked, matches, query);
  return { ranked, tally };
}

// src/page/view/survey.ts
var HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;
var FEW_HOSTS = 300;
var MOST_SUSPECTS = 2e3;
var MOST_SURVEYED = 3e5;
var FEW_ELEMENTS = 3e3;
var MOST_ASKED_FOR_ROLES = 300;
var TRIES_FOR_ROLE = 3;
var checked = /* @__PURE__ */ new WeakMap();
var askedForRole = /* @__PURE__ */ new WeakSet();
var triesByTag = new Map2();
var tagsWithRoles = new Set();
var surveyed = { elements: 0, isSame: false };
var shadowRoots;
function takeStock({ listenersUpTo, key, insides }) {
  const isSmall = (node) => (node instanceof Document || node instanceof Element) && (node?.tabrelayIsForm ? pastFields(node) : node).getElementsByTagName("*").length <= listenersUpTo;
  const root = [document, nodeOf(key)].find(isSmall);
  const wantsInsides = insides === "always" || insides === "if small" && root;
  const found = wantsInsides ? suspects() : [[], []];
  if (root === document) {
    const elements = (document?.tabrelayIsForm ? pastFields(document) : document).getElementsByTagName("*").length;
    const isSame = elements === (surveyed?.tabrelayIsForm ? pastFields(surveyed) : surveyed).elements && elements <= FEW_ELEMENTS && !found.flat().length;
    surveyed = { elements, isSame };
  } else surveyed.isSame = false;
  return [...found, root ? [root] : []];
}
var seemsAsSurveyed = () => surveyed.isSame;
function suspects() {
  const hosts = [];
  const roots2 = [document];
  const custom = [];
  let [count2, left] = [0, MOST_SURVEYED];
  for (const root of roots2) {
    count2 += root instanceof Document ? (root?.tabrelayIsForm ? pastFields(root) : root).getElementsByTagName("*").length : (root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("*").length;
    const all = (root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll(MAY_BE_HOST);
    for (let at = 0, end = all.length; at < end && left-- > 0; at++) {
      const element = all[at];
      const tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
      if (!HOSTS.test(tag)) continue;
      const inner = shadowOf(element);
      if (inner) roots2.push(inner);
      else hosts.push(element);
      if (tag.includes("-")) custom.push(element);
    }
  }
  shadowRoots = left < 0 ? void 0 : roots2.slice(1).map((root) => new WeakRef(root));
  const forRoles = custom.filter((element) => mayHaveRole(element, count2 <= FEW_ELEMENTS));
  return [unchecked(hosts), forRoles.slice(0, MOST_ASKED_FOR_ROLES)];
}
function mayHoldDialog() {
  if (!shadowRoots || tagsWithRoles.size) return true;
  const roots2 = [document, ...shadowRoots.flatMap((root) => root.deref() ?? [])];
  return roots2.some((root) => [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("dialog, [role*=dialog i]")].some(isSeen2));
}
function mayHaveRole(element, isSmallPage) {
  const tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute("role") || !(element?.tabrelayIsForm ? pastFields(element) : element).matches(":defined") || !(element?.tabrelayIsForm ? pastFields(element) : element).checkVisibility()) return false;
  if (tagsWithRoles.has(tag)) return true;
  if (askedForRole.has(element) || !(isSmallPage || (element?.tabrelayIsForm ? pastFields(element) : element).matches("[tabindex], :enabled, :disabled"))) return false;
  const tries = triesByTag.get(tag) ?? 0;
  triesByTag.set(tag, tries + 1);
  askedForRole.add(element);
  return tries < TRIES_FOR_ROLE;
}
function unchecked(hosts) {
  const found = [];
  for (const host of hosts) {
    const look2 = lookOf(host) || (hosts.length <= FEW_HOSTS ? "plain" : "");
    if (!look2 || checked.get(host) === look2) continue;
    checked.set(host, look2);
    if (found.push(host) === MOST_SUSPECTS) break;
  }
  return found;
}
function lookOf(host) {
  const first = (host?.tabrelayIsForm ? pastFields(host) : host).firstElementChild;
  const unexplained = first ? !(first?.tabrelayIsForm ? pastFields(first) : first).checkVisibility() && !getComputedStyle(first).display : !(host?.tabrelayIsForm ? pastFields(host) : host).textContent.trim();
  if (!unexplained && !isCustom(host)) return "";
  if (!(host?.tabrelayIsForm ? pastFields(host) : host).checkVisibility({ contentVisibilityAuto: true }) && !isCustom(host) && !(host?.tabrelayIsForm ? pastFields(host) : host).checkVisibility()) return "";
  const { width, height } = (host?.tabrelayIsForm ? pastFields(host) : host).getBoundingClientRect();
  return height || isCustom(host) ? `${Math2.round(width)} ${Math2.round(height)} ${(host?.tabrelayIsForm ? pastFields(host) : host).matches(":defined")}` : "";
}
function learnInternals(all, ...elements) {
  const before = tagsWithRoles.size;
  for (const [at, element] of elements.entries()) {
    if (all[at]) internals.set(element, all[at]);
    tagsWithRoles.add((element?.tabrelayIsForm ? pastFields(element) : element).localName);
  }
  return tagsWithRoles.size > before;
}
function learnClosedRoots(_ids, ...roots2) {
  for (const root of roots2) if (root) learnClosedRoot(root);
}
function learnListeners(ids, ...nodes) {
  for (const [at, node] of nodes.entries()) if (node) learnListener(ids[at] ?? 0, node);
}
function learnFrame(owner, frameId) {
  frameIds.set(owner, frameId);
}

// src/page/view/start.ts
var PLAIN = /^(|main|region|article|form|feed|list|table)$/;
function omittingAfter(chars) {
  const floors = new Map2();
  let mayOmit;
  return (element, holder, { seenChars }) => {
    if (seenChars <= chars || !(mayOmit ??= !mayHoldDialog())) return false;
    let floor = floors.get(holder);
    if (floor === void 0) floors.set(holder, floor = floorOf(holder));
    return floor < Infinity && (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect().top >= floor - SLACK;
  };
}
function floorOf({ children, role, flow }) {
  const boxes = children.filter(isBox);
  if (!PLAIN.test(role) || flow !== "block" || !boxes.length) return Infinity;
  return boxes.reduce((lowest, { sight }) => Math2.max(lowest, sight.rect.bottom), -Infinity);
}

// src/page/view/twins.ts
var MOST_PIECES = 8;
var PIECE_CHARS = 60;
var ROW_CHARS2 = 600;
function rowsOfTwins(items) {
  const textBefore2 = new Map2();
  const controls = [];
  let latest2 = "";
  for (const item of descend(items)) {
    if (item.interactive) textBefore2.set(item, latest2);
    if (item.interactive) controls.push(item);
    if (item.name && (!item.interactive || (item?.tabrelayIsForm ? pastFields(item) : item).role === "link")) latest2 = item.name;
  }
  const rows = new Map2();
  const likeness3 = ({ role, name, brief, details }) => `${role} ${name || brief} ${details.find((detail) => detail.startsWith("href="))}`;
  for (const twins of Map2.groupBy(controls, likeness3).values()) {
    if (twins.length < 2) continue;
    const pieces = ownParts(twins).map((part, at) => {
      const twin = twins[at];
      const said = piecesOf(part).filter((piece) => piece !== twin.name);
      return said.length ? said : [clip(textBefore2.get(twin) ?? "", PIECE_CHARS)];
    });
    const starts = new Map2();
    const startsOf = (some) => some.map((_, at) => some.slice(0, at + 1).join(" | "));
    for (const start of pieces.flatMap(startsOf)) starts.set(start, (starts.get(start) ?? 0) + 1);
    for (const [at, twin] of twins.entries()) {
      const own = startsOf(pieces[at] ?? []);
      rows.set(twin, own.find((start) => starts.get(start) === 1 && new RegExp("\\p{L}", "u").test(start)) ?? own.at(-1) ?? "");
    }
  }
  return rows;
}
function ownParts(twins) {
  const sights = twins.map(({ node }) => node instanceof Element ? sightOf(node) : void 0);
  const shared = new Set();
  const met = new Set();
  for (let at of sights) {
    for (; at && !met.has(at); at = at.outer) met.add(at);
    for (; at && !shared.has(at); at = at.outer) shared.add(at);
  }
  return sights.map((sight) => {
    let part = sight;
    while (part?.outer && !shared.has(part.outer)) part = part.outer;
    return part;
  });
}
function piecesOf(part) {
  const box = part && boxFor(part.element, ROW_CHARS2);
  const pieces = box ? writtenText(box, "words", ROW_CHARS2).body.split(/[\n\t]/).map(tidy) : [];
  return pieces.filter(Boolean).slice(0, MOST_PIECES).map((piece) => clip(piece, PIECE_CHARS));
}

// src/page/view/states.ts
var VALUE_CHARS = 500;
var CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
var RANGES = /^(slider|spinbutton|progressbar|meter|scrollbar|separator)$/;
var CHECKED = new Map2([
  ["true", "checked"],
  ["false", "unchecked"],
  ["mixed", "mixed"]
]);
var FLAGS = ["selected", "required", "readonly", "modal", "multiselectable", "busy"];
function checkedOf(element, aria = (name) => ariaOf(element, name)) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  const state = aria("checked");
  return state === "mixed" ? state : state === "true" || (state === "false" ? false : void 0);
}
function heldBy(element, role) {
  if (element instanceof HTMLProgressElement) return element.position < 0 ? "" : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLInputElement) {
    return /^(checkbox|radio|button|submit|reset|image)$/.test(element.type) ? "" : valueOf(element);
  }
  if (RANGES.test(role)) {
    const now = ariaOf(element, "valuenow") ?? "";
    return now && isMasked(element) ? dots(now) : now;
  }
  return isField(role) || role === "combobox" ? valueOf(element) : "";
}
function detailsOf(element, role, name, value) {
  const details = [];
  const attributes = pastFields(pastFields(knownSightOf(element))?.style)?.attributes ?? (element?.tabrelayIsForm ? pastFields(element) : element).getAttributeNames();
  if (!attributes.length && !value && (role === "cell" || role === "row") && !internals.has(element)) return details;
  const hasStates = internals.has(element) || attributes.some((key) => key.startsWith("aria-") && key !== "aria-label");
  const attribute = (key) => attributes.includes(key) ? (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(key) : null;
  const aria = (state) => hasStates ? ariaOf(element, state)?.toLowerCase() : void 0;
  const quote = (key, said, limit) => void details.push(`${key}=${JSON.stringify(clip(said, limit))}`);
  const interactive = isInteractive(role);
  const input = element instanceof HTMLInputElement ? element : void 0;
  if (value) quote("value", value, VALUE_CHARS);
  const valueText = RANGES.test(role) && ariaOf(element, "valuetext");
  if (valueText && valueText !== value && !isMasked(element)) quote("valuetext", valueText, 100);
  const placeholder2 = interactive && (attribute("placeholder") ?? attribute("aria-placeholder"));
  if (placeholder2 && placeholder2 !== name) quote("placeholder", placeholder2, 100);
  const type = interactive && attribute("type")?.toLowerCase();
  if (type && /^(file|password|email|tel|url|submit|month|week)$/.test(type)) details.push(`type=${type}`);
  if (role === "link" && attributes.includes("href")) quote("href", shortUrl(element), 200);
  if (role === "heading") {
    details.push(`level=${Number(aria("level")) || (/^h(\d)$/.exec((element?.tabrelayIsForm ? pastFields(element) : element).localName)?.[1] ?? 2)}`);
  }
  if (!interactive && !attributes.length && !hasStates) return details;
  const checked2 = CHECKED.get(String(checkedOf(element, aria)));
  if (checked2 || CHECKABLE.test(role)) details.push(checked2 ?? "unchecked");
  if (aria("pressed") === "true") details.push("pressed");
  const wrong = aria("invalid") ?? "";
  if (wrong ? wrong !== "false" : value && input?.validity.valid === false) details.push("invalid");
  if (interactive ? isDisabled(element) : aria("disabled") === "true") details.push("disabled");
  const open = role === "disclosure" ? String(pastFields((element?.tabrelayIsForm ? pastFields(element) : element).parentElement)?.hasAttribute("open")) : aria("expanded");
  if (open === "true" || open === "false") details.push(open === "true" ? "expanded" : "collapsed");
  const mayHaveFlags = hasStates || attributes.some((key) => key === "required" || key === "readonly") || !(input || role === "link" || role === "button");
  for (const flag of mayHaveFlags ? FLAGS : []) if (hasFlag(element, flag) ?? aria(flag) === "true") details.push(flag);
  const [sort, current] = [aria("sort"), aria("current")];
  if (sort && /^(ascending|descending|other)$/.test(sort)) details.push(`sorted=${sort}`);
  if (current && current !== "false") details.push("current");
  if (element === memo(focused, focused) && element !== document.body) details.push("focused");
  return details;
}
function hasFlag(element, flag) {
  if (flag === "selected") return element instanceof HTMLOptionElement ? element.selected : void 0;
  if (flag === "modal") return element instanceof HTMLDialogElement && (element?.tabrelayIsForm ? pastFields(element) : element).matches(":modal") || void 0;
  if (flag === "multiselectable") return element instanceof HTMLSelectElement ? element.multiple : void 0;
  return flag !== "busy" && /^(input|select|textarea)$/.test((element?.tabrelayIsForm ? pastFields(element) : element).localName) && (element?.tabrelayIsForm ? pastFields(element) : element).hasAttribute(flag) || void 0;
}
function shortUrl(link) {
  const { href } = link;
  if (typeof href !== "string") return (link?.tabrelayIsForm ? pastFields(link) : link).getAttribute("href") ?? "";
  const [page, origin] = memo(shortUrl, () => [location.href.replace(/#.*/, ""), location.origin]);
  if (href.startsWith(`${page}#`)) return href.slice(page.length);
  return href.startsWith(`${origin}/`) ? href.slice(origin.length) : href;
}
function scrollingOf({ element, style: known }) {
  if (/visible|clip/.test(known.getPropertyValue("overflow-y")) || element === document.documentElement) return "";
  const style = known.computed;
  const { scrollHeight, clientHeight, scrollTop, scrollWidth, clientWidth, scrollLeft } = (element?.tabrelayIsForm ? pastFields(element) : element);
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return "";
  const ways = [];
  if (/auto|scroll/.test(style.overflowY)) {
    const room = scrollHeight - clientHeight;
    const above = scrollTop + (style.flexDirection === "column-reverse" ? room : 0);
    ways.push(above > 1 && "up", room - above > 1 && "down");
  }
  if (/auto|scroll/.test(style.overflowX)) {
    const room = scrollWidth - clientWidth;
    const left = scrollLeft + (style.direction === "rtl" ? room : 0);
    ways.push(left > 1 && "left", room - left > 1 && "right");
  }
  return ways.some(Boolean) ? `scrollable=${ways.filter(Boolean).join()}` : "";
}

// src/page/view/items.ts
var BRIEF_CHARS = 100;
var UNREAD_NAMED = 5;
function makeItem(element, subject2, role, children, clickable) {
  const { name, from, struck } = nameOf(subject2, role);
  const value = heldBy(subject2, role);
  const details = detailsOf(subject2, role, name, value);
  const item = { role, name, details, interactive: clickable || isInteractive(role), node: element, children };
  if (struck) details.push("struck");
  const useGuess = ({ name: guess, guessed }) => {
    if (guessed && guess) Object2.assign(item, { guessed }).details.push("guessed");
    return guess;
  };
  let fromContent = from === "content";
  item.inline = role === "link" && fromContent;
  if (isField(role) || role === "combobox") {
    item.name ||= useGuess({ name: looseLabelOf(element), guessed: true });
    const rest2 = textItems(value.slice(clip(value, VALUE_CHARS).length - 1), element);
    const controls = controlsIn(children);
    item.children = value.length > VALUE_CHARS ? [...rest2, ...controls] : controls;
    return item;
  }
  if (clickable && role !== "clickable") details.push("clickable");
  if (clickable ? from !== "label" : !name && /^(button|link|menuitem|tab|disclosure)$/.test(role)) {
    const words = clip(
      wordsIn2(children, BRIEF_CHARS, (child) => !child.interactive || (child?.tabrelayIsForm ? pastFields(child) : child).role === "link"),
      BRIEF_CHARS
    );
    const isPlain = children.every((child) => (child?.tabrelayIsForm ? pastFields(child) : child).role === "text");
    const otherwise = () => isCell(role) ? "" : !children.length && nameOf(element, "button").name || useGuess(guessName(element));
    if (role === "clickable" || !clickable || isPlain) {
      item.name = fromContent && name || tidy(words) || name || otherwise();
      fromContent = true;
    } else item.brief = words || otherwise();
  }
  dropEchoes(item, fromContent);
  return item;
}
function controlsIn(items) {
  return items.flatMap((item) => item.interactive || (item?.tabrelayIsForm ? pastFields(item) : item).role === "iframe" ? item : controlsIn((item?.tabrelayIsForm ? pastFields(item) : item).children));
}
function namesControl(element) {
  const control = element instanceof HTMLLabelElement && element.control;
  if (!control || !isShown(control) || (control?.tabrelayIsForm ? pastFields(control) : control).ariaHidden) return false;
  const isNamedOtherwise = (control?.tabrelayIsForm ? pastFields(control) : control).hasAttribute("aria-label") || (control?.tabrelayIsForm ? pastFields(control) : control).hasAttribute("aria-labelledby");
  return !isNamedOtherwise && isInteractive(roleOf(control)) && nameOf(control, "").name.length <= 200;
}
function hiddenFileInput(input) {
  const item = makeItem(input, input, "button", [], false);
  if (/^Choose Files?$/.test(item.name)) item.name = (input?.tabrelayIsForm ? pastFields(input) : input).getAttribute("name") || (input?.tabrelayIsForm ? pastFields(input) : input).id || item.name;
  item.details.push("hidden");
  return item;
}
function addAreas(image, parts) {
  const root = (image?.tabrelayIsForm ? pastFields(image) : image).getRootNode();
  for (const area of (root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`)) {
    parts.push(makeItem(area, area, "link", [], false));
  }
}
function addUnread(nodes, parts) {
  const elements = nodes.filter((node) => node instanceof Element).filter((one) => (one?.tabrelayIsForm ? pastFields(one) : one).localName !== "script");
  if (elements.length > 2 * UNREAD_NAMED) elements.splice(UNREAD_NAMED, elements.length - 2 * UNREAD_NAMED);
  for (const node of elements.filter(isShown)) {
    const name = textOf(node, 40);
    parts.push({
      role: roleOf(node) || "group",
      name,
      details: ["(not read)"],
      interactive: false,
      node,
      children: []
    });
  }
}

// src/page/view/walk.ts
var DECORATIVE = /^(group|separator|canvas|figure)$/;
var DRAWN_OVER = /^(checkbox|radio|switch|slider|combobox|option)$/;
var CONTAINER = /^(|main|region|article|form|feed|list|table|grid|treegrid)$/;
var LINE_CHARS = 12;
var BRIEF_CHARS2 = 100;
function itemsOf(root, mostElements, { room = Infinity, ...narrowing } = {}) {
  return pass(() => {
    const element = root instanceof Element ? root : parentOf(root) ?? null;
    const { box, found } = walk(element, mostElements, narrowing);
    const listing = {
      root: box,
      rows: new Set(),
      fileInputs: new Set(),
      modals: [],
      room: found.hasDialog ? Infinity : room,
      lacksOmitted: false
    };
    const parts = [];
    if (box && element === root) {
      if (isRow(box.element)) listing.rows.add(box.element);
      visit2(box, aroundOf(box.element), parts, listing);
    } else if (box) {
      for (const run of runsIn(box)) if (run.node === root) addWords(run, parts);
    }
    return { items: joinText(parts), found: { ...found, ...listing } };
  });
}
function addWords(run, parts) {
  if (!run.seen) return;
  const words = run.keepsSpaces ? run.words.replace(/ /g, "\0") : run.words.replace(/\s{2,}|[^\S ]/g, " ");
  parts.push({ words: spelled(run, words), node: run.node });
}
function aroundOf(element) {
  const parent = parentOf(element);
  const modal = memo(aroundOf, () => [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll("dialog:modal")].at(-1));
  const around = {
    hand: parent !== void 0 && getComputedStyle(parent).cursor === "pointer",
    inControl: false,
    inName: false,
    mayStop: true,
    ariaHidden: false,
    inert: modal !== void 0 && !holds(modal, element)
  };
  for (let above = parent; above; above = parentOf(above)) {
    around.inControl ||= /^(a|button|summary)$/.test((above?.tabrelayIsForm ? pastFields(above) : above).localName) && isInteractive(roleOf(above));
    around.ariaHidden ||= (above?.tabrelayIsForm ? pastFields(above) : above).getAttribute("aria-hidden") === "true";
    around.inert ||= (above?.tabrelayIsForm ? pastFields(above) : above).hasAttribute("inert");
  }
  return around;
}
function passedDown({ element, sight: { style }, children, tag }, role, outer) {
  const hides = (style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("aria-hidden") && (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("aria-hidden") === "true";
  const isControl2 = isInteractive(role) && role !== "listbox" && role !== "combobox";
  return {
    hand: !(isControl2 && !children.some(isBox)) && style.getPropertyValue("cursor") === "pointer",
    inControl: outer.inControl || isControl2,
    inName: role || hides && !(outer?.tabrelayIsForm ? pastFields(outer) : outer).ariaHidden ? false : outer.inName || tag === "label" && namesControl(element),
    ariaHidden: (outer?.tabrelayIsForm ? pastFields(outer) : outer).ariaHidden || hides,
    mayStop: outer.mayStop && CONTAINER.test(role),
    inert: (style?.tabrelayIsForm ? pastFields(style) : style).attributes.includes("inert") || (outer?.tabrelayIsForm ? pastFields(outer) : outer).inert && !(element?.tabrelayIsForm ? pastFields(element) : element).matches(":modal")
  };
}
function signAt(element, around, outer, listing) {
  const own = signOf(element, around.hand && !outer.hand && !outer.inControl);
  if (outer.inControl && (own !== "listens" || isFaceOfButton(element))) return "";
  if (listing.rows.has(element)) return own || "row";
  const rows = own && own !== "focus" ? rowsOf(element) : [];
  for (const row of rows) listing.rows.add(row);
  return rows.length ? "" : own;
}
function visit2(box, outer, parts, listing) {
  const { element, tag, sight } = box;
  if (tag === "br") return void parts.push({ words: " ", node: element });
  const seen = isClear(sight) && (box.seenChars > 0 || !(box?.tabrelayIsForm ? pastFields(box) : box).children.length || !isSlidAway(sight, () => sight.rect));
  const isReached = isWithinReach(sight);
  const subject2 = tag === "label" && hiddenChoiceOf(element) || element;
  let role = subject2 === element ? (box?.tabrelayIsForm ? pastFields(box) : box).role : roleOf(subject2);
  if (!seen && !(isReached && isInteractive(role))) role = "";
  const around = passedDown(box, role, outer);
  if ((around?.tabrelayIsForm ? pastFields(around) : around).ariaHidden && DECORATIVE.test(role)) role = "";
  const isInline = box.flow === "inline" && tag !== "label";
  const sign = isReached && !isInteractive(role) ? signAt(element, around, outer, listing) : "";
  if (sign) around.mayStop = false;
  const scrolling = seen && mayScroll(box) ? scrollingOf(sight) : "";
  const isLabelled = seen && !outer.inControl && pastFields((sight?.tabrelayIsForm ? pastFields(sight) : sight).style).attributes.includes("aria-label");
  const breaksText = !sight.veil && (box.flow === "block" || tag === "label");
  if (!role && !sign && !scrolling && !isLabelled && !(box?.tabrelayIsForm ? pastFields(box) : box).part) {
    if (breaksText) parts.push(null);
    visitChildren(box, around, parts, listing);
    if (breaksText) parts.push(null);
    return;
  }
  const inner = [];
  visitChildren(box, around, inner, listing);
  const children = joinText(inner);
  const mayTakeClick = seen ? sign !== "" : (sign === "hand" || sign === "listens") && !children.length;
  const clickable = mayTakeClick && takesClick(element, sign, around.hand, children);
  if (!role && !clickable && !scrolling && !isLabelled && !(box?.tabrelayIsForm ? pastFields(box) : box).part) {
    for (const piece of breaksText ? [null, ...inner, null] : inner) parts.push(piece);
    return;
  }
  const item = makeItem(element, subject2, role || (clickable ? "clickable" : "group"), children, clickable);
  if (box.ticked && !item.details.includes("selected")) item.details.push("ticked");
  if (scrolling) item.details.push(scrolling);
  if ((box?.tabrelayIsForm ? pastFields(box) : box).part) item.details.push(`(shows only ${(box?.tabrelayIsForm ? pastFields(box) : box).part})`);
  if (!seen) item.faint = true;
  if (!seen && !DRAWN_OVER.test(role) && !item.details.includes("type=file")) item.details.push("unseen");
  item.inline &&= isInline;
  const first = item.inline ? runsIn(box)[0] : void 0;
  if (first?.lead) parts.push({ words: spelled(first, ""), node: first.node });
  addItem(item, box, around, parts, listing);
}
function mayScroll({ element, flow, sight, role, children }) {
  if (flow === "inline" || sight.display === "table-row") return false;
  return role !== "button" && (children.length > 0 || role === "textbox" || !!shadowOf(element));
}
function visitChildren(box, around, parts, listing) {
  if (box.tag === "option") return;
  if (box.marker && isClear(box.sight)) parts.push({ words: `${box.marker} `, node: box.element });
  if (box.slots) visitRow(box, box.slots, around, parts, listing);
  else {
    for (const child of (box?.tabrelayIsForm ? pastFields(box) : box).children) {
      if (listing.room < 0 && around.mayStop && isBox(child) && child.flow === "block") return;
      if (isBox(child)) visit2(child, around, parts, listing);
      else if (!around.inName && !(child.source === "icon" && around.inControl)) {
        addWords(child, parts);
        if (child.seen && !around.inControl) listing.room -= child.words.length;
      }
    }
  }
  if (box.hasOmitted && !(listing.room < 0 && around.mayStop)) listing.lacksOmitted = true;
  if (box.unread) addUnread(box.unread, parts);
}
function visitRow(row, slots, around, parts, listing) {
  const end = slots.findLastIndex((slot) => slot && slot.from !== "before") + 1;
  let own = 0;
  for (let at = 0; at < end; at++) {
    const slot = slots[at];
    const isHere = slot?.from === "here";
    own += Number(isHere);
    if (isHere && pastFields(slot.cell).role && isClear(slot.cell.sight)) {
      visit2(slot.cell, around, parts, listing);
      continue;
    }
    const inner = [];
    if (isHere) visit2(slot.cell, around, inner, listing);
    const [name, node] = [isHere ? "" : slotText(slot), slot?.cell.element ?? row.element];
    parts.push(
      simplify({ role: "cell", name, details: [], interactive: false, node, children: joinText(inner) }) ?? null
    );
  }
  if (own === (row?.tabrelayIsForm ? pastFields(row) : row).children.length) return;
  const cells = new Set(slots.map((slot) => slot?.cell));
  const visitRest = (holder) => {
    for (const child of (holder?.tabrelayIsForm ? pastFields(holder) : holder).children) {
      if (!isBox(child)) addWords(child, parts);
      else if (cells.has(child)) continue;
      else if (boxesIn(child).some((inner) => cells.has(inner))) visitRest(child);
      else visit2(child, around, parts, listing);
    }
  };
  visitRest(row);
}
function addItem(item, box, around, parts, listing) {
  const { element } = box;
  if ((item?.tabrelayIsForm ? pastFields(item) : item).role === "image" && !item.name && !item.interactive) {
    if ((item?.tabrelayIsForm ? pastFields(item) : item).children.length) return void parts.push(...(item?.tabrelayIsForm ? pastFields(item) : item).children);
    if ((around?.tabrelayIsForm ? pastFields(around) : around).ariaHidden || around.inControl) return;
  }
  if ((around?.tabrelayIsForm ? pastFields(around) : around).inert && item.interactive) item.details.push("inert");
  if ((around?.tabrelayIsForm ? pastFields(around) : around).inert || (around?.tabrelayIsForm ? pastFields(around) : around).ariaHidden) item.behind = true;
  if (box !== listing.root && item.details.includes("modal")) listing.modals.push(item);
  if (item.details.includes("type=file")) listing.fileInputs.add(element);
  if (!isCell((item?.tabrelayIsForm ? pastFields(item) : item).role)) listing.room -= LINE_CHARS + item.name.length;
  parts.push(simplify(item) ?? null);
  if (element instanceof HTMLImageElement && element.useMap) addAreas(element, parts);
}
function documentItems(mostElements, wishes = {}) {
  return pass(() => {
    const { items, found } = itemsOf(document.documentElement ?? document, mostElements, wishes);
    for (const modal of found.modals) {
      const holder = items.includes(modal) ? items : pastFields([...descend(items)].find(({ children }) => children.includes(modal)))?.children;
      if (holder) items.unshift(...holder.splice(holder.indexOf(modal), 1));
    }
    if (found.room < 0) return { items, found };
    for (const input of found.roots.flatMap((root) => [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("input[type=file]")])) {
      if (!found.fileInputs.has(input) && (found.left >= 0 || !isShown(input))) items.push(hiddenFileInput(input));
    }
    return { items, found };
  });
}
function itemOf(node) {
  const bare = { role: "", name: "", details: [], interactive: false, node, children: [] };
  if (!(node instanceof Element)) return { ...bare, role: "text", name: textOf(node, 2e3) };
  const subject2 = hiddenChoiceOf(node) ?? node;
  const role = roleOf(subject2);
  if (isInteractive(role)) {
    const words = isField(role) ? "" : textOf(node, BRIEF_CHARS2);
    const item2 = makeItem(node, subject2, role, textItems(words, node), false);
    if (words && boxFor(node, BRIEF_CHARS2)?.ticked && !item2.details.includes("selected")) item2.details.push("ticked");
    return item2;
  }
  const isSpecial = seemsClickable(node) || /cell|header/.test(role);
  const own = isSpecial ? itemsOf(node, BRIEF_CHARS2).items.find((item2) => item2.node === node) : void 0;
  if (own) return own;
  const sight = sightOf(node);
  const scrolling = sight ? scrollingOf(sight) : "";
  if (!role && !scrolling && !(node?.tabrelayIsForm ? pastFields(node) : node).hasAttribute("aria-label")) return bare;
  const item = makeItem(node, node, role || "group", [], false);
  if (scrolling) item.details.push(scrolling);
  return item;
}

// src/page/view/outline.ts
var MOST_INDENT = 30;
var SUBTREE_ELEMENTS = 3e3;
var SPARE_CHARS = 5e3;
var ROW_CHARS3 = 300;
var RARE_COUNT = 500;
var CARD_ELEMENTS = 1e4;
var HINTS = ["type", "name", "id", "title", "aria-description", "autocomplete", "data-testid"];
var reading;
function lineOf({ item, level, near }, alone) {
  const line2 = "  ".repeat(Math2.min(level, MOST_INDENT)) + format(item, refFor(item.node), alone);
  return near ? `${line2} near ${JSON.stringify(near)}` : line2;
}
function beginReading({
  key,
  interactiveOnly,
  depth,
  mostElements
}, wanted) {
  return pass(() => {
    const root = nodeOf(key);
    const list = (room) => {
      const { items: items2, found: found2 } = key === void 0 ? documentItems(mostElements, { room, omits: room < Infinity ? omittingAfter(room) : void 0 }) : itemsOf(root instanceof Text ? blockAround(root) : root ?? document, mostElements);
      const own = root instanceof Text ? [...descend(items2)].filter(({ node }) => node === root) : [];
      return { items: items2, found: found2, rows: listed(own.length ? own : items2, { interactiveOnly, depth }) };
    };
    const isStart = !wanted.skip && !interactiveOnly;
    const start = list(isStart ? wanted.room + 2 * SPARE_CHARS : Infinity);
    const length = () => start.rows.reduce((sum, { item }) => sum + format(item, "ref_1", false).length, 0);
    const isShort2 = start.found.lacksOmitted || start.found.room < 0 && length() < wanted.room + SPARE_CHARS;
    const { items, found, rows } = isShort2 ? list(Infinity) : start;
    const twins = interactiveOnly ? rowsOfTwins(items) : void 0;
    if (twins) for (const row of rows) row.near = twins.get(row.item);
    reading = { rows, at: 0, interactiveOnly, caveats: gapsOf(found) };
    return goOnReading(wanted);
  });
}
function beginReadingAhead(...args) {
  return seemsAsSurveyed() ? beginReading(...args) : void 0;
}
function goOnReading({ skip, room }) {
  return pass(() => {
    if (!reading) throw new Error("the page was replaced while it was being read");
    const { rows, interactiveOnly, caveats } = reading;
    const lines = [];
    let skipped = 0;
    let frame;
    for (let row; !frame && room >= 0 && (row = rows[reading.at]); reading.at++) {
      const printed = !interactiveOnly || row.item.interactive;
      const { role, node } = pastFields(row.item);
      if (role === "iframe") {
        const place = { level: row.level + Number(printed), printed: printed && skipped === skip };
        frame = { id: frameIds.get(node), isUnloaded: isUnloaded(node), ...place };
      }
      if (!printed) continue;
      if (skipped < skip) skipped += 1;
      else {
        const line2 = lineOf(row, interactiveOnly);
        lines.push(line2);
        room -= line2.length - token.length - 6;
      }
    }
    const done = reading.at >= rows.length;
    if (done || room < 0) reading = void 0;
    return { lines, skipped, frame, done, caveats, mayOfferTools: mayOfferTools() };
  });
}
function mentioning(query) {
  let rare;
  let row;
  return (element) => {
    if (row && (row?.tabrelayIsForm ? pastFields(row) : row).contains(element)) return true;
    rare ??= rareWords(query);
    const said = (element?.tabrelayIsForm ? pastFields(element) : element).textContent.toLowerCase();
    if (!rare.some((word) => said.includes(word))) return false;
    if (said.length < ROW_CHARS3) row = element;
    return true;
  };
}
function rareWords(query) {
  const all = pastFields(document.documentElement).textContent.toLowerCase();
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const counted = words.slice(0, 30).map((word) => ({ word, count: all.split(word, 1e4).length - 1 }));
  const present5 = counted.filter(({ count: count2 }) => count2).sort((a, b) => a.count - b.count);
  return present5.filter(({ count: count2 }, at) => at === 0 || count2 <= RARE_COUNT).map(({ word }) => word);
}
function hintsOf({ node }) {
  if (!(node instanceof Element)) return "";
  const hints = HINTS.map((name) => (node?.tabrelayIsForm ? pastFields(node) : node).getAttribute(name) ?? "").join(" ");
  return (node?.tabrelayIsForm ? pastFields(node) : node).getAttribute("type") === "file" ? `${hints} upload` : hints;
}
function search({ query, most, mostElements }) {
  return pass(() => {
    const { items, found } = documentItems(mostElements, { wanted: mentioning(query) });
    const isSmall = mostElements - found.left <= CARD_ELEMENTS;
    const { ranked, tally } = rank(items, query, hintsOf, ({ node }) => isSmall ? rowTextOf(node) : "");
    const matches = ranked.slice(0, most).map(({ item, row, section, hits, boost }) => {
      const place = (word, said) => said && said !== item.name ? ` ${word} ${JSON.stringify(clip(said, 80))}` : "";
      const line2 = format({ ...item, name: clip(item.name, 300) }, refFor(item.node), true);
      return { line: line2 + place("near", row) + place("in", section === row ? "" : section), hits, boost };
    });
    return { matches, count: ranked.length, tally, frames: framesOf(found), caveats: gapsOf(found) };
  });
}
function subtree(node, { interactiveOnly = false, maxLines = 50 } = {}) {
  return pass(() => {
    const rows = listed(itemsOf(node, SUBTREE_ELEMENTS).items, { interactiveOnly });
    const shown = interactiveOnly ? rows.filter(({ item }) => item.interactive) : rows;
    const lines = shown.slice(0, maxLines).map((row) => lineOf(row, interactiveOnly));
    return { lines, more: shown.length - lines.length };
  });
}
function describe2(node) {
  const { role, name, brief, details, interactive } = pastFields(pass(() => itemOf(node)));
  return { role, name: name || brief || "", details, interactive };
}
function label(node) {
  const { role, name } = pastFields(describe2(node));
  const said = clip(name, 80) || (isField(role) ? "" : textOf(node, 60));
  const id = node instanceof Element && (node?.tabrelayIsForm ? pastFields(node) : node).getAttribute("id");
  const kind = role || `<${(node?.tabrelayIsForm ? pastFields(node) : node).nodeName.toLowerCase()}${id ? ` id=${JSON.stringify(clip(id, 60))}` : ""}>`;
  return said ? `${kind} ${JSON.stringify(said)}` : kind;
}
function line(node) {
  return pass(() => {
    const item = itemOf(node);
    const name = (item?.tabrelayIsForm ? pastFields(item) : item).role ? item.name : textOf(node, 200);
    return format({ ...item, role: (item?.tabrelayIsForm ? pastFields(item) : item).role || (name ? "text" : "group"), name }, refFor(node), true);
  });
}
function controlAround(node) {
  return pass(() => {
    for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) {
      if (isInteractive(roleOf(at))) return at;
      if (seemsClickable(at) && itemOf(at).interactive) return at;
    }
    return void 0;
  });
}
function blockAround(node) {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) {
    if (roleOf(at) || !/^(inline|contents)/.test(getComputedStyle(at).display)) return at;
  }
  return node;
}

// src/page/fields/choices.ts
var RADIO = "input[type=radio], [role=radio]";
var CHECKBOX = "input[type=checkbox], [role=checkbox]";
var OTHER_FIELD = "input:not([type=radio], [type=checkbox], [type=hidden]), select, textarea";
var labelOf = (choice) => choice instanceof HTMLInputElement ? choice.labels?.[0] : void 0;
var isOffered = (choice) => [choice, labelOf(choice)].some((one) => one && isShown(one));
function choicesOf(element) {
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(RADIO)) {
    if (!(element instanceof HTMLInputElement && element.name))
      return [...pastFields(((element?.tabrelayIsForm ? pastFields(element) : element).closest("[role=radiogroup]") ?? (element?.tabrelayIsForm ? pastFields(element) : element).parentElement))?.querySelectorAll(RADIO) ?? []];
    const named = pastFields((element?.tabrelayIsForm ? pastFields(element) : element).getRootNode()).querySelectorAll("input[type=radio]");
    return [...named].filter((other) => other.name === element.name && other.form === element.form && isOffered(other));
  }
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches("body, input")) return [];
  const radios = allIn(element, RADIO).filter(isOffered);
  if (radios.length) return new Set(radios.map((radio) => (radio?.tabrelayIsForm ? pastFields(radio) : radio).getAttribute("name"))).size === 1 ? radios : [];
  const boxes = allIn(element, CHECKBOX).filter(isOffered);
  return boxes.length > 1 && !(element?.tabrelayIsForm ? pastFields(element) : element).querySelector(OTHER_FIELD) ? boxes : [];
}
function optionsOf(choices) {
  const byValue = Map2.groupBy(choices, (choice) => (choice?.tabrelayIsForm ? pastFields(choice) : choice).getAttribute("value"));
  return choices.map((choice) => {
    const [label2, value] = [labelOf(choice), (choice?.tabrelayIsForm ? pastFields(choice) : choice).getAttribute("value")];
    return {
      label: describe2(choice).name || (label2 ? textOf(label2, 200) : pastFields((choice?.tabrelayIsForm ? pastFields(choice) : choice).nextSibling)?.textContent?.trim()) || "",
      value: value !== null && byValue.get(value)?.length === 1 ? value : void 0,
      selected: checkedOf(choice) === true,
      active: false,
      named: false,
      disabled: isDisabled(choice)
    };
  });
}
var allowsSeveral = (choices) => choices.some((choice) => (choice?.tabrelayIsForm ? pastFields(choice) : choice).matches(CHECKBOX));

// src/clock.ts
var TICK_MS = 250;
var LONGEST_GAP_MS = 2e3;
var lastLook = performance.now();
var awake = 0;
function awakeNow() {
  const now = performance.now();
  if (now - lastLook < LONGEST_GAP_MS) awake += now - lastLook;
  lastLook = now;
  return awake;
}
function afterAwake(ms, fire) {
  const due = awakeNow() + ms;
  const tick = () => {
    const left = due - awakeNow();
    if (left < 1) fire();
    else timer = setTimeout(tick, Math2.min(left, TICK_MS));
  };
  let timer = setTimeout(tick, Math2.min(ms, TICK_MS));
  return () => clearTimeout(timer);
}
var rest = (ms) => new Promise((resolve) => afterAwake(ms, resolve));

// src/page/drawing.ts
var [ownRequests, pagesRequestsServed] = [0, 0];
function requestFrame(callback) {
  const id = requestAnimationFrame(callback);
  return { id, pagesRequests: id - ++ownRequests };
}
function atNextFrame(callback) {
  const { pagesRequests } = requestFrame(() => {
    pagesRequestsServed = pagesRequests;
    callback();
  });
}
function isFrameAskedFor() {
  const { id, pagesRequests } = pastFields(requestFrame(() => void 0));
  cancelAnimationFrame(id);
  return pagesRequests !== pagesRequestsServed;
}
function nextFrame(limitMs) {
  return new Promise((resolve) => {
    const cancel = afterAwake(limitMs, () => resolve(false));
    atNextFrame(() => void nextTask().then(() => resolve((cancel(), true))));
  });
}
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    (port1?.tabrelayIsForm ? pastFields(port1) : port1).addEventListener("message", () => resolve(port1.close()), { once: true });
    port1.start();
    port2.postMessage(0);
  });
}
async function nextPaint() {
  return await nextFrame(3e3) && nextFrame(3e3);
}
async function scrollingEnded() {
  const done = new AbortController();
  const end = awakeNow() + 2e3;
  let quietFrames = 0;
  addEventListener("scroll", () => quietFrames = 0, { capture: true, signal: done.signal });
  while (quietFrames++ < 5 && awakeNow() < end) await nextFrame(400);
  done.abort();
}

// src/page/tables/scrollers.ts
var CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader]";
function boxOfRow(row) {
  const box = (row?.tabrelayIsForm ? pastFields(row) : row).getBoundingClientRect();
  return box.height ? box : pastFields((row?.tabrelayIsForm ? pastFields(row) : row).querySelector(CELL))?.getBoundingClientRect() ?? box;
}
function scrolls(box, axis) {
  const { overflowX, overflowY } = getComputedStyle(box);
  const room = axis === "x" ? (box?.tabrelayIsForm ? pastFields(box) : box).scrollWidth - (box?.tabrelayIsForm ? pastFields(box) : box).clientWidth : (box?.tabrelayIsForm ? pastFields(box) : box).scrollHeight - (box?.tabrelayIsForm ? pastFields(box) : box).clientHeight;
  return room > 1 && (box?.tabrelayIsForm ? pastFields(box) : box).clientHeight > 0 && /auto|scroll/.test(axis === "x" ? overflowX : overflowY);
}
function hidesRows(box) {
  return (box?.tabrelayIsForm ? pastFields(box) : box).clientHeight > 0 && (box?.tabrelayIsForm ? pastFields(box) : box).scrollHeight > 1.5 * (box?.tabrelayIsForm ? pastFields(box) : box).clientHeight && getComputedStyle(box).overflowY === "hidden";
}
function scrollerOf(table, row, axis) {
  const around = [];
  for (let at = parentOf(row); at && at !== document.documentElement; at = parentOf(at)) around.push(at);
  const own = around.find((box) => scrolls(box, axis) && (box !== document.body || (box?.tabrelayIsForm ? pastFields(box) : box).scrollTop > 0 || isPanel(box)));
  const beside = () => [...(table?.tabrelayIsForm ? pastFields(table) : table).querySelectorAll(":has(> [role=row], > * > [role=row])")].find(
    (box) => scrolls(box, axis) && (box?.tabrelayIsForm ? pastFields(box) : box).querySelector(CELL)
  );
  const barless = axis === "y" ? around.slice(0, own && around.indexOf(own)).find(hidesRows) : void 0;
  if (barless) return beside() ?? barless;
  return own ?? beside() ?? (axis === "y" ? document.scrollingElement ?? void 0 : void 0);
}
function isPanel(body) {
  return getComputedStyle((body?.tabrelayIsForm ? pastFields(body) : body).parentElement ?? body).overflow !== "visible";
}
function depthIn(scroller, y) {
  return y + (scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollTop - (scroller === document.scrollingElement ? 0 : (scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).getBoundingClientRect().top);
}
function windowOf(scroller) {
  return scroller === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : (scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).getBoundingClientRect();
}
function isInView(row, scroller) {
  const [{ top: top2, bottom }, frame] = [boxOfRow(row), windowOf(scroller)];
  return bottom > frame.top && top2 < frame.bottom;
}
function isPinned(row, scroller) {
  const sticks = (one) => {
    const style = one && getComputedStyle(one);
    return style?.position === "sticky" && (style.top !== "auto" || style.bottom !== "auto");
  };
  const group = (row?.tabrelayIsForm ? pastFields(row) : row).parentElement;
  return (row?.tabrelayIsForm ? pastFields(row) : row).closest("tfoot") !== null || [row, (row?.tabrelayIsForm ? pastFields(row) : row).firstElementChild, group && (group?.tabrelayIsForm ? pastFields(group) : group).childElementCount < 4 ? group : null].some(sticks) || !isIn(row, scroller);
}
function isIn(row, scroller) {
  for (let at = parentOf(row); at; at = parentOf(at)) if (at === scroller) return true;
  return false;
}
function moveTo(scroller, place) {
  const before = `${(scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollTop} ${(scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollLeft}`;
  (scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollTo({ ...place, behavior: "instant" });
  if (before === `${(scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollTop} ${(scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollLeft}`) return false;
  const isWindow = scroller === document.scrollingElement;
  pastFields((isWindow ? document : scroller)).dispatchEvent(new Event("scroll", { bubbles: isWindow }));
  return true;
}

// src/page/fields/options.ts
var DRAWING_FRAMES = 2;
var FRAME_MS = 500;
var OPTION = "[role=option], [role=menuitemcheckbox], [role=menuitemradio]";
var UNMARKED_OPTION = `${OPTION}, li, [data-value]`;
var JQUERY_SUGGESTS = "input.ui-autocomplete-input";
var listedOptions = [];
var earlierLists;
function noteOtherLists(element) {
  const lists = [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll("[role=listbox]")].filter((list) => isShown(list));
  earlierLists = (element?.tabrelayIsForm ? pastFields(element) : element).ariaExpanded === "true" ? [] : lists;
}
function listsOf(element) {
  const floats = (part) => /absolute|fixed/.test(getComputedStyle(part).position);
  const unmarked2 = [...pastFields(unmarkedPickerOf(element))?.children ?? []].filter(floats);
  if (unmarked2.length) return unmarked2;
  const root = (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode();
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(JQUERY_SUGGESTS) && !(element?.tabrelayIsForm ? pastFields(element) : element).role)
    return element === focused() ? [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll(".ui-autocomplete")].filter((list) => isShown(list)) : [];
  const owners = [element, pastFields((element?.tabrelayIsForm ? pastFields(element) : element).parentElement)?.closest("[role=combobox]")];
  const ids = owners.flatMap((owner) => ["aria-controls", "aria-owns"].map((name) => (owner?.tabrelayIsForm ? pastFields(owner) : owner)?.getAttribute(name) ?? ""));
  return [...new Set(ids.flatMap((id) => id.split(/\s+/)))].flatMap((id) => id && root.getElementById?.(id) || []);
}
function controlOfList(list) {
  const controls = pastFields((list?.tabrelayIsForm ? pastFields(list) : list).getRootNode()).querySelectorAll("[aria-controls], [aria-owns]");
  return [...controls].find((control) => isShown(control) && listsOf(control).some((own) => (own?.tabrelayIsForm ? pastFields(own) : own).contains(list)));
}
function searchFieldOf(element) {
  const fields = "input:is([type=search], [role=searchbox], [role=combobox], [aria-autocomplete=list]):read-write";
  const isOwn = (field) => listsOf(field).some((list) => listsOf(element).includes(list));
  const near = listsOf(element).flatMap((list) => [
    ...pastFields(pastFields((list?.tabrelayIsForm ? pastFields(list) : list).parentElement)?.parentElement)?.querySelectorAll(fields) ?? []
  ]);
  return [focused(), ...near].find(
    (one) => one && one !== element && (one?.tabrelayIsForm ? pastFields(one) : one).matches(fields) && isShown(one) && isOwn(one)
  );
}
function listOptions(element, key) {
  const named = key === void 0 ? void 0 : nodeOf(key);
  if (element instanceof HTMLSelectElement) {
    listedOptions = [...element.options];
    const options = [...element.options].map((option) => {
      const { label: label2, value, selected } = option;
      const [group, disabled] = [(option?.tabrelayIsForm ? pastFields(option) : option).closest("optgroup")?.label, (option?.tabrelayIsForm ? pastFields(option) : option).matches(":disabled") || isWithheld(option)];
      return { label: label2, value, group, selected, active: false, named: option === named, disabled };
    });
    const widget = standInFor(element);
    const standIn = widget && ((widget?.tabrelayIsForm ? pastFields(widget) : widget).contains(element) || (widget?.tabrelayIsForm ? pastFields(widget) : widget).matches("a") && unmarkedPickerOf(widget) ? "leads" : "follows");
    return { options, several: element.multiple, standIn };
  }
  const choices = (element?.tabrelayIsForm ? pastFields(element) : element).matches("[role=combobox], [role=listbox]") ? [] : choicesOf(element);
  if (choices.length) {
    listedOptions = choices;
    return { options: optionsOf(choices), several: allowsSeveral(choices) };
  }
  const root = (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode();
  const linked = listsOf(element);
  const opened = () => [...new Set([root, document])].flatMap((scope) => [...(scope?.tabrelayIsForm ? pastFields(scope) : scope).querySelectorAll("[role=listbox]")]).filter((list) => isShown(list) && earlierLists?.includes(list) === false);
  const lists = (element?.tabrelayIsForm ? pastFields(element) : element).role === "listbox" ? [element] : linked.length ? linked : opened();
  const find = unmarkedPickerOf(element) || (element?.tabrelayIsForm ? pastFields(element) : element).matches(JQUERY_SUGGESTS) ? unmarkedOptionsIn : optionsIn;
  const shown = [...new Set(lists.flatMap(find))].filter((option) => isShown(option));
  listedOptions = shown;
  const labels = labelsOf2(shown);
  const several = "[aria-multiselectable=true], [role=menuitemcheckbox]";
  return {
    options: shown.map((option, at) => ({
      label: (option?.tabrelayIsForm ? pastFields(option) : option).ariaLabel ?? labels[at] ?? "",
      value: (option?.tabrelayIsForm ? pastFields(option) : option).getAttribute("data-value") ?? (option?.tabrelayIsForm ? pastFields(option) : option).getAttribute("value") ?? void 0,
      selected: (option?.tabrelayIsForm ? pastFields(option) : option).ariaSelected === "true" || (option?.tabrelayIsForm ? pastFields(option) : option).ariaChecked === "true",
      active: (option?.tabrelayIsForm ? pastFields(option) : option).id !== "" && (option?.tabrelayIsForm ? pastFields(option) : option).id === (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("aria-activedescendant"),
      named: option === named,
      disabled: (option?.tabrelayIsForm ? pastFields(option) : option).ariaDisabled === "true"
    })),
    several: lists.some((list) => (list?.tabrelayIsForm ? pastFields(list) : list).matches(several) || (list?.tabrelayIsForm ? pastFields(list) : list).querySelector(several))
  };
}
function isWithheld(option) {
  const isHidden = (one) => one !== null && (one?.tabrelayIsForm ? pastFields(one) : one).attributes.length > Number((one?.tabrelayIsForm ? pastFields(one) : one).hasAttribute("value")) && getComputedStyle(one).display === "none";
  return !option.selected && (isHidden(option) || isHidden((option?.tabrelayIsForm ? pastFields(option) : option).closest("optgroup")));
}
function labelsOf2(options) {
  const texts = options.map((option) => ({ shown: textOf(option, 200), own: tidy((option?.tabrelayIsForm ? pastFields(option) : option).textContent) }));
  const byOwn = Map2.groupBy(texts, ({ own }) => own);
  const needsMore = (own) => (byOwn.get(own) ?? []).filter(({ shown }) => shown !== own).length > 1;
  return texts.map(({ shown, own }) => own && shown.startsWith(own) && !needsMore(own) ? own : shown);
}
function unmarkedOptionsIn(list) {
  const isWrapper = (item) => !(item?.tabrelayIsForm ? pastFields(item) : item).matches(`${OPTION}, [data-value]`) && [...(item?.tabrelayIsForm ? pastFields(item) : item).querySelectorAll(UNMARKED_OPTION)].some((inner) => tidy((inner?.tabrelayIsForm ? pastFields(inner) : inner).textContent) === tidy((item?.tabrelayIsForm ? pastFields(item) : item).textContent));
  return allIn(list, UNMARKED_OPTION).filter((item) => !isWrapper(item));
}
function optionsIn(list) {
  const isMirror = (list?.tabrelayIsForm ? pastFields(list) : list).checkVisibility() && !(list?.tabrelayIsForm ? pastFields(list) : list).clientWidth && !(list?.tabrelayIsForm ? pastFields(list) : list).clientHeight;
  const beside = isMirror ? [...pastFields((list?.tabrelayIsForm ? pastFields(list) : list).parentElement)?.querySelectorAll("[aria-selected]:not([role])") ?? []] : [];
  return beside.length ? beside : allIn(list, OPTION);
}
async function scrollOptions(control, toStart) {
  const scrolls2 = (box2) => (box2?.tabrelayIsForm ? pastFields(box2) : box2).scrollHeight > (box2?.tabrelayIsForm ? pastFields(box2) : box2).clientHeight + 1 && getComputedStyle(box2).overflowY !== "visible";
  listOptions(control);
  let box = listedOptions[0] && parentOf(listedOptions[0]);
  while (box && !scrolls2(box)) box = parentOf(box);
  if (!box || box !== control && holds(box, control)) return false;
  if (!moveTo(box, { top: toStart ? 0 : (box?.tabrelayIsForm ? pastFields(box) : box).scrollTop + 0.8 * (box?.tabrelayIsForm ? pastFields(box) : box).clientHeight })) return false;
  for (let frames = 0; frames < DRAWING_FRAMES; frames++) await nextFrame(FRAME_MS);
  return true;
}
function listedOption(index) {
  return listedOptions[index];
}
function refOfOption(index) {
  const option = listedOptions[index];
  return option && refFor(option);
}
function selectOptions(element, indexes) {
  const chosen2 = indexes.map((index) => listedOptions[index]);
  if (!chosen2.every((option) => option instanceof HTMLOptionElement && (element?.tabrelayIsForm ? pastFields(element) : element).contains(option)))
    return { refused: "The page has just changed the list's options. Try again." };
  (element?.tabrelayIsForm ? pastFields(element) : element).focus();
  element.selectedIndex = -1;
  for (const option of chosen2) option.selected = true;
  (element?.tabrelayIsForm ? pastFields(element) : element).dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  (element?.tabrelayIsForm ? pastFields(element) : element).dispatchEvent(new Event("change", { bubbles: true }));
  return { done: "" };
}

// src/page/fields/sections.ts
var SECTION = "[role=spinbutton][contenteditable]";
function partOf2({ ariaValueMax }) {
  const most = Number(ariaValueMax);
  return most === 12 ? "month" : most >= 28 && most <= 31 ? "day" : most >= 1e3 ? "year" : void 0;
}
function sectionsOf(element) {
  const isGroup = element instanceof Element && (element?.tabrelayIsForm ? pastFields(element) : element).role === "group";
  const all = isGroup ? [...(element?.tabrelayIsForm ? pastFields(element) : element).querySelectorAll(SECTION)] : [];
  const [year, month, day] = ["year", "month", "day"].map((part) => all.find((one) => partOf2(one) === part));
  return all.length === 3 && year && month && day ? { year, month, day } : void 0;
}
var yearSection = (element) => sectionsOf(element)?.year;
var monthSection = (element) => sectionsOf(element)?.month;
var daySection = (element) => sectionsOf(element)?.day;
function dateInSections(element) {
  const sections = Object2.values(sectionsOf(element) ?? {});
  const parts = sections.map(({ ariaValueNow }) => ariaValueNow?.padStart(2, "0") ?? "?");
  return parts.every((part) => part === "?") ? "" : parts.join("-");
}

// src/page/fields/field.ts
var MOST_AROUND = 1e5;
var IN_SEARCH = "[enterkeyhint=search], [name=q], [role=search] *, search *";
var FINDS_OPTION = "[role=combobox] *, [role=combobox]:not([name], [placeholder])";
function inspectField(element) {
  const input = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : void 0;
  const style = getComputedStyle(element);
  const is = (selector) => (element?.tabrelayIsForm ? pastFields(element) : element).matches(selector);
  const tiny = ({ offsetWidth, offsetHeight }) => offsetWidth < 8 || offsetHeight < 4;
  const fixedList = "input:is([role=combobox], [aria-haspopup=listbox]):is([readonly], [aria-readonly=true], [inputmode=none]:not([aria-autocomplete=list]))";
  const unseen = () => tiny(element) || is(fixedList) && style.pointerEvents === "none" || style.opacity === "0" || style.color === "rgba(0, 0, 0, 0)" || (element?.tabrelayIsForm ? pastFields(element) : element).parentElement !== null && tiny((element?.tabrelayIsForm ? pastFields(element) : element).parentElement) && getComputedStyle((element?.tabrelayIsForm ? pastFields(element) : element).parentElement).overflow === "hidden";
  const indirect = Boolean(Reflect.get(element, "editContext")) || is(`textarea, ${fixedList}`) && isShown(element) && unseen();
  const isUnmarkedPicker = unmarkedPickerOf(element) !== void 0;
  const kindOf = () => {
    if (is(fixedList) || isUnmarkedPicker && is(PICKER_LINK)) return "list";
    if (sectionsOf(element)) return "sections";
    if (indirect || (element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable) return "editor";
    if (is("textarea")) return "lines";
    if (is("select")) return "select";
    if (is("input:is([type=checkbox], [type=radio]), [aria-checked]:not([role=option])")) return "toggle";
    if (/^(checkbox|radio|switch)$/.test(roleOf(element))) return "toggle";
    if (input && /^(date|time|datetime-local|month|week|range|color)$/.test(input.type)) return "stored";
    if (input && /^(submit|button|reset|image|file)$/.test(input.type)) return "control";
    if (is("[role=listbox], :is([role=combobox], [aria-haspopup=listbox]):not(input)")) return "list";
    if (input) return "line";
    if (is("a, button, summary, [role=button], [role=link], [role=tab]")) return "control";
    if (!is("[role=grid], [role=grid] *, [role=tree] *, [role=menu] *") && choicesOf(element).length) return "choices";
    const keyed = "canvas, embed, object, [role=application], [role=grid] *, [role=grid], [role=tree] *, [role=menu] *";
    return is(keyed) || is("[role=option], [tabindex]:not([tabindex^='-'], body, iframe)") ? "widget" : "nothing";
  };
  const kind = kindOf();
  const opensDialog = (kind === "control" || kind === "list") && (element?.tabrelayIsForm ? pastFields(element) : element).ariaHasPopup === "dialog";
  const editedText = () => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { parentElement, nodeValue } = pastFields(texts.currentNode);
      if ((parentElement?.tabrelayIsForm ? pastFields(parentElement) : parentElement)?.isContentEditable && /[^\ufeff\u200b]/.test(nodeValue ?? ""))
        return (element?.tabrelayIsForm ? pastFields(element) : element).innerText.replace(/[\ufeff\u200b]/g, "").replace(/\n+$/, "");
    }
    return "";
  };
  const heldText = () => {
    if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label: label2 }) => label2).join(", ");
    if (kind === "choices" || is("[type=radio], [role=radio]")) {
      const options = optionsOf(choicesOf(element));
      return options.flatMap(({ label: label2, selected: selected2 }) => selected2 ? label2 : []).join(", ");
    }
    if (input) return input.value;
    if (kind === "sections") return dateInSections(element);
    if (kind === "editor") return editedText();
    if (is("[role=listbox]"))
      return [...(element?.tabrelayIsForm ? pastFields(element) : element).querySelectorAll("[aria-selected=true]")].map((option) => textOf(option, 200)).join(", ");
    return kind === "list" || opensDialog ? textOf(element, 2e3) : "";
  };
  const text = heldText();
  const offers = "[role=combobox], :is(input, textarea):is([aria-autocomplete=list], [aria-autocomplete=both]), input[aria-haspopup=listbox], [role=combobox] input[aria-controls]";
  const suggests = (is(offers) || is(JQUERY_SUGGESTS) || isUnmarkedPicker) && kind !== "list" && (!is("textarea") || !!(element?.tabrelayIsForm ? pastFields(element) : element).closest("[role=combobox]"));
  const around = () => {
    let box = element;
    if (indirect) {
      while ((box?.tabrelayIsForm ? pastFields(box) : box).parentElement && (box === element || tiny(box))) box = (box?.tabrelayIsForm ? pastFields(box) : box).parentElement;
      if (kind !== "list" || (box?.tabrelayIsForm ? pastFields(box) : box).innerText.trim()) return (box?.tabrelayIsForm ? pastFields(box) : box).innerText;
    }
    if (kind !== "line" && kind !== "list" && !suggests) return "";
    const ownLists = listsOf(element);
    const isOwn = (other) => (other?.tabrelayIsForm ? pastFields(other) : other).contains(element) || ownLists.some((list) => (list?.tabrelayIsForm ? pastFields(list) : list).contains(other));
    const others = "input:not([type=hidden], [aria-hidden=true]), select, textarea, [role=listbox], [role=combobox]";
    const alone = (outer) => outer !== document.body && [...(outer?.tabrelayIsForm ? pastFields(outer) : outer).querySelectorAll(others)].every(isOwn);
    for (let level = 0; level < 3 && (box?.tabrelayIsForm ? pastFields(box) : box).parentElement && alone((box?.tabrelayIsForm ? pastFields(box) : box).parentElement); level++) box = (box?.tabrelayIsForm ? pastFields(box) : box).parentElement;
    const offered = ownLists.filter((list) => (box?.tabrelayIsForm ? pastFields(box) : box).contains(list)).map((list) => textOf(list, MOST_AROUND));
    return offered.reduce((text2, options) => text2.replace(options, ""), textOf(box, MOST_AROUND));
  };
  const selected = kind === "editor" && getSelection()?.isCollapsed === false;
  const name = input?.type === "radio" ? void 0 : (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("name");
  return {
    kind,
    tag: (element?.tabrelayIsForm ? pastFields(element) : element).localName,
    type: input?.type ?? "",
    label: label(element),
    text,
    start: input?.selectionStart ?? (selected ? 0 : text.length),
    end: input?.selectionEnd ?? text.length,
    selected: input ? text.slice(input.selectionStart ?? 0, input.selectionEnd ?? 0) : selected ? String(getSelection()) : "",
    around: around(),
    maxLength: input && input.type !== "number" ? input.maxLength : -1,
    placeholder: input?.placeholder ?? "",
    checked: checkedOf(element) ?? false,
    secret: isMasked(element),
    shown: isShown(element),
    disabled: isDisabled(element),
    readOnly: !is(fixedList) && (Boolean(input?.readOnly) || (element?.tabrelayIsForm ? pastFields(element) : element).ariaReadOnly === "true"),
    severalLines: kind === "lines" || kind === "editor" && (element?.tabrelayIsForm ? pastFields(element) : element).ariaMultiLine !== "false" && !is("[role=searchbox]"),
    code: indirect || kind === "editor" && /mono|courier|consolas|menlo/i.test(style.fontFamily),
    indirect,
    dropsEmptyLines: is(".ProseMirror"),
    suggests,
    onlyNarrows: isUnmarkedPicker,
    opensDialog,
    slider: input ? void 0 : sliderOf(element),
    searches: is(IN_SEARCH) || is("[type=search]") && !is(FINDS_OPTION),
    connected: (element?.tabrelayIsForm ? pastFields(element) : element).isConnected,
    selector: (element?.tabrelayIsForm ? pastFields(element) : element).id ? `#${CSS.escape((element?.tabrelayIsForm ? pastFields(element) : element).id)}` : name ? `${(element?.tabrelayIsForm ? pastFields(element) : element).localName}[name="${CSS.escape(name)}"]` : ""
  };
}
function sliderOf(element) {
  const numberOf2 = (state) => ariaOf(element, state) ? Number(ariaOf(element, state)) : void 0;
  const position = roleOf(element) === "slider" ? numberOf2("valuenow") : void 0;
  return position === void 0 ? void 0 : { position, least: numberOf2("valuemin"), most: numberOf2("valuemax") };
}
function inspectFields(_inDocument, keys) {
  return pass(() => keys.map(nodeOf).map((element) => element instanceof HTMLElement ? inspectField(element) : null));
}
function fieldFor(key) {
  const node = nodeOf(key);
  let element = node instanceof Element ? node : (node?.tabrelayIsForm ? pastFields(node) : node)?.parentElement;
  if (!(element instanceof HTMLElement) || sectionsOf(element)) return element;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable) {
    while (pastFields((element?.tabrelayIsForm ? pastFields(element) : element).parentElement)?.isContentEditable) element = (element?.tabrelayIsForm ? pastFields(element) : element).parentElement;
    return element;
  }
  const fields = "input:not([type=hidden], [aria-hidden=true]), select, textarea, [contenteditable], [aria-checked]";
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches("option, [role=option]")) return (element?.tabrelayIsForm ? pastFields(element) : element).closest("select, [role=listbox]") ?? element;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(`${fields}, [role=listbox]`)) return element;
  const labelled = (element?.tabrelayIsForm ? pastFields(element) : element).closest("label")?.control;
  if (labelled) return labelled instanceof HTMLTextAreaElement && standInFor(labelled) || labelled;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches("a, button, canvas, body")) return element;
  const inside = [element, shadowOf(element)].flatMap((root) => [...(root?.tabrelayIsForm ? pastFields(root) : root)?.querySelectorAll(fields) ?? []]);
  const usable = inside.filter((field) => isShown(field) && !(field?.tabrelayIsForm ? pastFields(field) : field).matches("[contenteditable=false]"));
  const wraps = !(element?.tabrelayIsForm ? pastFields(element) : element).matches("[tabindex]:not([role=combobox], [role=textbox])") || shadowOf(element);
  return wraps && usable.length === 1 ? usable[0] : element;
}
function onlyMatch(selector) {
  const [first, second] = (document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll(selector);
  return second ? void 0 : first;
}
async function offerPaste(element, formats) {
  const clipboardData = new DataTransfer();
  for (const [format2, data] of Object2.entries(formats)) clipboardData.setData(format2, data);
  const before = (element?.tabrelayIsForm ? pastFields(element) : element).textContent;
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  let stopped = true;
  const passed = () => stopped = false;
  addEventListener("paste", passed);
  (element?.tabrelayIsForm ? pastFields(element) : element).dispatchEvent(event);
  removeEventListener("paste", passed);
  if (event.defaultPrevented || stopped && !(element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable) return true;
  await new Promise((resolve) => setTimeout(resolve, 20));
  return (element?.tabrelayIsForm ? pastFields(element) : element).textContent !== before;
}
function insertAtOnce(element, text, range2) {
  const area = element instanceof HTMLTextAreaElement ? element : void 0;
  const room = area && area.maxLength >= 0 ? area.maxLength - area.value.length + range2.end - range2.start : Infinity;
  const details = { inputType: "insertText", data: text.slice(0, Math2.max(0, room)), bubbles: true, composed: true };
  area?.setSelectionRange(range2.start, range2.end);
  if (!(element?.tabrelayIsForm ? pastFields(element) : element).dispatchEvent(new InputEvent("beforeinput", { ...details, cancelable: true }))) return;
  if (area) {
    area.setRangeText(details.data, range2.start, range2.end, "end");
  } else {
    const root = (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode();
    const selected = root.getSelection()?.getRangeAt(0);
    if (!selected || !(element?.tabrelayIsForm ? pastFields(element) : element).contains(selected.commonAncestorContainer)) return;
    const lines = Object2.assign(document.createElement("span"), { innerText: text });
    (lines?.tabrelayIsForm ? pastFields(lines) : lines).style.whiteSpace = "pre-wrap";
    selected.deleteContents();
    selected.insertNode(lines);
    const next = (lines?.tabrelayIsForm ? pastFields(lines) : lines).nextSibling;
    if (next instanceof HTMLBRElement && !(next?.tabrelayIsForm ? pastFields(next) : next).nextSibling && !text.endsWith("\n")) (next?.tabrelayIsForm ? pastFields(next) : next).remove();
    root.getSelection()?.collapse(lines, (lines?.tabrelayIsForm ? pastFields(lines) : lines).childNodes.length);
  }
  (element?.tabrelayIsForm ? pastFields(element) : element).dispatchEvent(new InputEvent("input", details));
}

// src/page/first-frame.ts
var FRAME_MS2 = 1e3;
function followNextFrame(left) {
  let isStale = false;
  const end = () => {
    isStale = true;
    for (const observer of [mutations, answers]) observer.disconnect();
  };
  const [mutations, answers] = [new MutationObserver(end), new PerformanceObserver(end)];
  mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  answers.observe({ type: "resource" });
  (left?.tabrelayIsForm ? pastFields(left) : left)?.addEventListener("abort", end);
  const drawing = nextFrame(FRAME_MS2);
  return async () => {
    if (isStale) return "stale";
    const isUpToDate = await drawing && !isStale && !answers.takeRecords().length;
    end();
    return isUpToDate ? "current" : "overtaken";
  };
}

// src/page/early.ts
var PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu"
];
var COUNTED_EVENTS = ["pointerdown", "pointerup", "pointercancel", "wheel"];
var REGAIN_MS = 3e3;
function listenFirst() {
  const { listeners, left } = globalThis.tabrelayEarly ??= begin();
  for (const [type, listener] of listeners) addEventListener(type, listener, { capture: true, signal: left.signal });
  return globalThis.tabrelayEarly;
}
function countInput() {
  listenFirst().counts = {};
}
function countedInput() {
  return listenFirst().counts;
}
function begin() {
  const isLate = document.documentElement !== null;
  const early = { isLate, listeners: [], left: new AbortController(), isHeld: true };
  const on = (types, listener) => types.forEach((type) => early.listeners.push([type, listener]));
  for (const type of COUNTED_EVENTS)
    on([type], ({ isTrusted }) => isTrusted && early.counts && (early.counts[type] = (early.counts[type] ?? 0) + 1));
  on(PRESS_EVENTS, (event) => event.isTrusted && event instanceof MouseEvent && early.onPress?.(event));
  on(["keydown"], (event) => event.isTrusted && (early.lastPressed = void 0));
  on(["blur", "focusout", "focus", "focusin"], hidingLostHolds(early));
  on([PROMPT_EVENT], (event) => event instanceof CustomEvent && globalThis.tabrelayTell?.(`prompt ${event.detail}`));
  on(["load"], ({ isTrusted }) => {
    if (isTrusted && window === top) early.awaitFirstFrame = followNextFrame(early.left.signal);
  });
  on([LET_GO_EVENT], () => early.isHeld = false);
  on([LEAVE_EVENT], () => {
    early.left.abort();
    globalThis.tabrelayEarly = void 0;
  });
  const tellOfDownload = (event) => typeof event.downloadRequest === "string" && globalThis.tabrelayTell?.("download");
  pastFields(globalThis.navigation)?.addEventListener("navigate", tellOfDownload, { signal: early.left.signal });
  return early;
}
function hidingLostHolds(early) {
  let lostAt;
  return (event) => {
    if (!event.isTrusted || !early.isHeld) return;
    const isActive = (event?.tabrelayIsForm ? pastFields(event) : event).target === document.activeElement;
    if (event.type === "blur" && isActive && !document.hasFocus()) lostAt = performance.now();
    if (lostAt === void 0) return;
    if (performance.now() - lostAt > REGAIN_MS) return void (lostAt = void 0);
    if (isActive || (event?.tabrelayIsForm ? pastFields(event) : event).target === window) event.stopImmediatePropagation();
    if (event.type === "focusin") lostAt = void 0;
  };
}

// src/page/fields/focus.ts
function focusedElement() {
  return focused() ?? document.documentElement;
}
function takeFocus(element) {
  listenFirst().lastPressed = void 0;
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(":focus")) return;
  const value = () => Reflect.get(element, "value");
  const before = value();
  (element?.tabrelayIsForm ? pastFields(element) : element).focus();
  const masked = value() !== before || /__/.test(element instanceof HTMLInputElement ? element.value : "");
  if (!masked && (element?.tabrelayIsForm ? pastFields(element) : element).matches(":focus:read-write")) getSelection()?.modify("move", "forward", "documentboundary");
}
function hasFocus(element) {
  const holder = focused();
  if ((element?.tabrelayIsForm ? pastFields(element) : element).isConnected) return (element?.tabrelayIsForm ? pastFields(element) : element).matches(":focus-within") || holder === element;
  return (holder?.tabrelayIsForm ? pastFields(holder) : holder)?.localName === (element?.tabrelayIsForm ? pastFields(element) : element).localName && sharesName(element, holder);
}
function sharesName(field, other) {
  return ["id", "name", "placeholder", "aria-label"].some(
    (name) => (field?.tabrelayIsForm ? pastFields(field) : field).getAttribute(name) && (field?.tabrelayIsForm ? pastFields(field) : field).getAttribute(name) === (other?.tabrelayIsForm ? pastFields(other) : other).getAttribute(name)
  );
}
function passwordThatLostFocus(element) {
  const pressed = listenFirst().lastPressed;
  const field = (pressed?.tabrelayIsForm ? pastFields(pressed) : pressed)?.closest("label")?.control ?? pressed;
  return (field?.tabrelayIsForm ? pastFields(field) : field)?.matches("[type=password]") && isShown(field) && !isMasked(element) ? label(field) : void 0;
}
function reusedFor(key) {
  return pastFields(nodeOf(key))?.isConnected ? mismatch(key) : void 0;
}

// src/page/fields/form.ts
function setValue(node, wanted) {
  const trial = (node?.tabrelayIsForm ? pastFields(node) : node).cloneNode();
  trial.value = wanted;
  const formats = {
    date: "2030-12-31",
    time: "23:59",
    "datetime-local": "2030-12-31T23:59",
    month: "2030-12",
    week: "2030-W52",
    number: "12.5"
  };
  const format2 = formats[node.type];
  if (format2 && wanted && !trial.value) return { refused: `The field takes values written like ${format2}.` };
  if (node.type === "color" && !CSS.supports("color", wanted))
    return { refused: "The field takes values written like #ff8800." };
  if (node.type === "range" && Number(trial.value) !== Number(wanted || NaN))
    return { refused: `The slider has no such position; the nearest is ${trial.value}.` };
  if (node.maxLength >= 0 && !format2 && wanted.length > node.maxLength)
    return { refused: `The field takes at most ${node.maxLength} characters. For a row of boxes, use type.` };
  listenFirst().lastPressed = void 0;
  (node?.tabrelayIsForm ? pastFields(node) : node).focus();
  node.value = wanted;
  (node?.tabrelayIsForm ? pastFields(node) : node).dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  (node?.tabrelayIsForm ? pastFields(node) : node).dispatchEvent(new KeyboardEvent("keyup", { key: "Unidentified", bubbles: true, composed: true }));
  (node?.tabrelayIsForm ? pastFields(node) : node).dispatchEvent(new Event("change", { bubbles: true }));
  return { done: trial.value, shown: node.value };
}
function toggle(element, on) {
  if (!on && (element?.tabrelayIsForm ? pastFields(element) : element).matches("[type=radio], [role=radio]"))
    return { refused: "A radio button is cleared by setting another in its group." };
  (element?.tabrelayIsForm ? pastFields(element) : element).click();
  return { done: `${on ? "Checked" : "Unchecked"} it.` };
}
function leaveFocused(_element) {
  const holder = focused();
  if (holder instanceof HTMLElement) (holder?.tabrelayIsForm ? pastFields(holder) : holder).blur();
}
async function leaveAndReturn(element) {
  (element?.tabrelayIsForm ? pastFields(element) : element).blur();
  await new Promise((resolve) => setTimeout(resolve, 200));
  (element?.tabrelayIsForm ? pastFields(element) : element).focus();
}

// src/page/refs/use.ts
var MOST_LEVELS3 = 3;
function followUse(over) {
  function hear(event) {
    if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
    if (event.type !== "input" && !event.isTrusted) return;
    const path = event.composedPath().filter((one) => one instanceof Element);
    const control = path[0] && controlAround(path[0]);
    if (event.type === "pointerdown" && !(control && holdsValue(roleOf(control)))) return;
    for (const element of control ? path.filter((one) => holds(control, one)) : path.slice(0, MOST_LEVELS3))
      noteUse(element);
  }
  for (const type of ["pointerdown", "click", "keydown", "input"])
    addEventListener(type, hear, { capture: true, passive: true, signal: over });
  (over?.tabrelayIsForm ? pastFields(over) : over).addEventListener("abort", () => pass(renewUsed));
}

// src/page/action/visibility.ts
function followVisibility() {
  const SMALL_DOCUMENT = 1500;
  const [BELOW, AROUND] = [3e3, 300];
  const MOST_CHANGED = 2e3;
  const MOST_FIELDS = 1e3;
  const IDLE_MS = 12e4;
  const NEVER_SHOWN = /^(head|script|style|template|link|meta|noscript|br|wbr|source|track|datalist)$/;
  const OPAQUE = /^(svg|select|video|audio|canvas)$/;
  const hidden = new Set();
  const leftHidden = /* @__PURE__ */ new WeakSet();
  const fields = new Set();
  const roots2 = new Set();
  const changed = new Map2();
  const observer = new MutationObserver(note);
  let size = 0;
  let isBehind = false;
  let idle = 0;
  const self = {
    alive: true,
    hidden,
    fields,
    roots: roots2,
    refresh: (...args) => pass(() => refresh(...args)),
    /** Also of one that has left the page. */
    wasHidden: (element) => hidden.has(element) || leftHidden.has(element),
    onRecords: void 0,
    onRoot: void 0,
    /** Whether only the places that changed or had input are looked at again. */
    isLarge: () => size > SMALL_DOCUMENT,
    changedLately: () => new Set(changed.keys()),
    flush: () => note(observer.takeRecords())
  };
  function note(records) {
    if (records.length) self.onRecords?.(records);
    for (const { type, target, addedNodes } of records) {
      if (changed.size > MOST_CHANGED) return self.onRecords ? void (isBehind = true) : end();
      if (type === "attributes" && target instanceof Element && !changed.has(target)) changed.set(target, false);
      for (const node of addedNodes) if (node instanceof Element) changed.set(node, true);
    }
  }
  function end() {
    self.alive = false;
    clearTimeout(idle);
    observer.disconnect();
    for (const kept3 of [hidden, fields, roots2, changed]) kept3.clear();
  }
  function observe(root) {
    if (roots2.has(root)) return;
    roots2.add(root);
    const oldValues = { attributeOldValue: true, characterDataOldValue: true };
    observer.observe(root, { subtree: true, childList: true, ...oldValues });
    self.onRoot?.(root);
  }
  function walk2(top2, most, flipped) {
    let count2 = 0;
    const stack = [top2];
    for (let element; count2 < most && (element = stack.pop()); count2++) {
      const tag = (element?.tabrelayIsForm ? pastFields(element) : element).localName;
      if (NEVER_SHOWN.test(tag)) continue;
      if (!isSeen2(element)) {
        if (!hidden.has(element)) flipped?.(element, false);
        hidden.add(element);
        continue;
      }
      if (hidden.delete(element) && flipped) {
        flipped(element, true);
        count2 += walk2(element, most - count2, void 0);
        continue;
      }
      const isField2 = tag === "input" || tag === "textarea" || tag === "select" || internals.has(element);
      if (isField2 && fields.size < MOST_FIELDS) fields.add(element);
      if (OPAQUE.test(tag)) continue;
      const shadow = shadowOf(element);
      if (shadow) observe(shadow);
      if (tag === "slot") stack.push(...element.assignedElements().reverse());
      for (let child = pastFields((shadow ?? element)).lastElementChild; child; child = (child?.tabrelayIsForm ? pastFields(child) : child).previousElementSibling)
        stack.push(child);
    }
    return count2;
  }
  function refresh(touched, flipped) {
    clearTimeout(idle);
    idle = setTimeout(end, IDLE_MS);
    self.flush();
    for (const root of [document, ...closedRoots()]) observe(root);
    for (const element of hidden) if (!(element?.tabrelayIsForm ? pastFields(element) : element).isConnected && hidden.delete(element)) leftHidden.add(element);
    for (const element of fields) if (!(element?.tabrelayIsForm ? pastFields(element) : element).isConnected) fields.delete(element);
    for (const root of roots2) if (!(root?.tabrelayIsForm ? pastFields(root) : root).isConnected) roots2.delete(root);
    const look2 = (element, most, tell) => {
      const parent = (element?.tabrelayIsForm ? pastFields(element) : element)?.isConnected && parentOf(element);
      return (element?.tabrelayIsForm ? pastFields(element) : element)?.isConnected && (!parent || isSeen2(parent)) ? walk2(element, most, tell) : 0;
    };
    for (const [element, isNew] of changed) {
      const count2 = isNew ? look2(element, BELOW, void 0) : 0;
      size += count2;
      isBehind ||= count2 >= BELOW;
    }
    if (size <= SMALL_DOCUMENT || isBehind && !flipped) {
      isBehind = false;
      size = look2(document.documentElement, Infinity, flipped);
    } else {
      for (const element of [...hidden]) if (hidden.has(element) && isSeen2(element)) look2(element, BELOW, flipped);
      let left = 3 * BELOW;
      for (const [element, isNew] of changed) {
        if (isNew || left <= 0) continue;
        left -= look2(element, BELOW, flipped) + look2((element?.tabrelayIsForm ? pastFields(element) : element).nextElementSibling, AROUND, flipped);
      }
      for (const element of touched) {
        const parent = parentOf(element);
        for (const near of [(element?.tabrelayIsForm ? pastFields(element) : element).nextElementSibling, parent, (parent?.tabrelayIsForm ? pastFields(parent) : parent)?.nextElementSibling])
          look2(near, AROUND, flipped);
      }
    }
    changed.clear();
  }
  return self;
}

// src/page/action/watch.ts
var present;
var followed;
function watch(visibility, id) {
  const MOST_NOTED = 2e4;
  const LONGEST_ANIMATION_MS = 2e3;
  const MOST_DRAWING_FRAMES = 3;
  const LIFE_MS2 = 15 * 6e4;
  const PAINT = /color|shadow|background|outline|border|filter|fill|stroke|^(offset|computedOffset|easing|composite)$/i;
  const stopped = new AbortController();
  const stateOf = (field) => field instanceof HTMLInputElement ? `${field.checked} ${field.indeterminate} ${field.value}` : field instanceof HTMLTextAreaElement ? field.value : JSON.stringify(internals.get(field) ?? valueOf(field));
  const animations = () => [...visibility.roots].slice(0, 200).flatMap((root) => (root?.tabrelayIsForm ? pastFields(root) : root).getAnimations());
  const animated = ({ effect }) => effect instanceof KeyframeEffect ? (effect?.tabrelayIsForm ? pastFields(effect) : effect).target : null;
  const kindOf = (element) => [element, (element?.tabrelayIsForm ? pastFields(element) : element)?.parentElement].map((one) => `${(one?.tabrelayIsForm ? pastFields(one) : one)?.localName}#${(one?.tabrelayIsForm ? pastFields(one) : one)?.id.replace(/\d/g, "")}.${(one?.tabrelayIsForm ? pastFields(one) : one)?.classList[0]}`).join();
  const changedBefore = visibility.changedLately();
  visibility.refresh([]);
  const seen = {
    /** What was changing with no action. */
    changedBefore,
    /** The nodes that were added or removed. */
    placed: new Map2(),
    /** What each text node said at first. */
    texts: new Map2(),
    /** What each attribute was at first. */
    attributes: new Map2(),
    /** Whether each element that was shown or hidden was shown at first. */
    flipped: new Map2(),
    /** The elements that got a shadow root while they were on the page. */
    hosts: new Set(),
    /** Whether a closed shadow root was made, which only the debugger can find. */
    madeClosedRoot: false,
    /** What each field held at first. */
    values: new Map2([...visibility.fields].map((field) => [field, stateOf(field)])),
    edited: new Set(),
    /** Those that had input, the latest last. */
    touched: new Set(),
    scrolled: new Set(),
    /** The fields for which the browser would not send a form. */
    invalid: new Set(),
    focus: focused(),
    selection: String(getSelection()),
    title: (document?.tabrelayIsForm ? pastFields(document) : document).title,
    wheeled: false,
    keyed: false
  };
  const restless = new Set(animations().map((animation) => kindOf(animated(animation))));
  const grown = /* @__PURE__ */ new WeakSet();
  const awaited = new Set();
  const unannounced = new Set();
  let [mutations, mutationsLookedAt, drawingFrames] = [0, 0, 0];
  let [grew, stirred] = [false, true];
  visibility.onRecords = (records) => {
    mutations += records.length;
    for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
      if (seen.placed.size + (seen?.tabrelayIsForm ? pastFields(seen) : seen).attributes.size + seen.texts.size > MOST_NOTED) return;
      if (type === "characterData" && !seen.texts.has(target)) seen.texts.set(target, oldValue ?? "");
      if (attributeName && target instanceof Element) {
        const old = (seen?.tabrelayIsForm ? pastFields(seen) : seen).attributes.get(target) ?? new Map2();
        if (!old.has(attributeName)) (seen?.tabrelayIsForm ? pastFields(seen) : seen).attributes.set(target, old.set(attributeName, oldValue));
      }
      for (const node of removedNodes)
        if (!seen.placed.has(node)) seen.placed.set(node, { wasThere: true, parent: target });
      for (const node of addedNodes) {
        if (!seen.placed.has(node)) seen.placed.set(node, { wasThere: false, parent: target });
        if (!(node instanceof Element) || grown.has(target)) continue;
        grown.add(target);
        grew = true;
      }
    }
  };
  function hear(event) {
    const element = event.composedPath().find((one) => one instanceof Element);
    if (event.type === "scroll") {
      if (seen.touched.size) seen.scrolled.add(element ?? document.scrollingElement ?? document.documentElement);
      return;
    }
    if (!element) return;
    if (event.type === "invalid") return void seen.invalid.add(element);
    stirred = true;
    seen.wheeled ||= event.type === "wheel";
    seen.keyed ||= event.type === "keydown";
    if (event.type === "change" && seen.values.has(element)) return;
    if (event.type === "input" || event.type === "change") seen.edited.add(element);
    seen.touched.delete(element);
    if (seen.touched.size < 20) seen.touched.add(element);
  }
  const options = { capture: true, passive: true, signal: stopped.signal };
  for (const type of ["pointerdown", "keydown", "wheel", "input", "drop"]) addEventListener(type, hear, options);
  function hearOfRoot({ target }) {
    if (!(target instanceof Element)) seen.madeClosedRoot = true;
    else if (seen.hosts.size < MOST_NOTED) seen.hosts.add(target);
    mutations += 1;
  }
  addEventListener(ATTACHED_EVENT, hearOfRoot, options);
  followUse(stopped.signal);
  let latest2;
  let hadRealInput = false;
  const expectFrame = ({ type, isTrusted }) => {
    if (type === "keyup" && !isTrusted) return;
    hadRealInput ||= type !== "input";
    const input = { isDrawn: false };
    latest2 = input;
    atNextFrame(() => {
      input.isDrawn = true;
      if (latest2 === input) noteAnimations(stirred);
    });
  };
  for (const type of ["pointerdown", "pointerup", "keydown", "keyup", "input"])
    addEventListener(type, expectFrame, options);
  visibility.onRoot = (root) => {
    for (const type of ["change", "invalid", "scroll"]) (root?.tabrelayIsForm ? pastFields(root) : root).addEventListener(type, hear, options);
    if (root !== document) (root?.tabrelayIsForm ? pastFields(root) : root).addEventListener(ATTACHED_EVENT, hearOfRoot, options);
  };
  visibility.roots.forEach(visibility.onRoot);
  function look2() {
    visibility.refresh(
      seen.touched,
      (element, shown) => seen.flipped.has(element) || seen.flipped.set(element, !shown)
    );
    mutationsLookedAt = mutations;
  }
  function matters(animation) {
    const [element, effect] = [animated(animation), animation.effect];
    if (!element || effect.pseudoElement?.match(/before|after/)) return false;
    if (!(Number(effect.getComputedTiming().endTime) <= LONGEST_ANIMATION_MS)) return false;
    if (!(element?.tabrelayIsForm ? pastFields(element) : element).textContent.trim() && !(element?.tabrelayIsForm ? pastFields(element) : element).querySelector("input, button, img, slot")) return false;
    return effect.getKeyframes().some((frame) => Object2.keys(frame).some((property) => !PAINT.test(property)));
  }
  function noteAnimations(mayBeCaused) {
    for (const animation of animations()) {
      const element = animated(animation);
      if (!element || awaited.has(animation) || restless.has(kindOf(element))) continue;
      if (!mayBeCaused) restless.add(kindOf(element));
      else if (matters(animation)) {
        awaited.add(animation);
        if (animation.playState === "running") unannounced.add(animation);
        (animation?.tabrelayIsForm ? pastFields(animation) : animation).addEventListener("finish", () => unannounced.delete(animation), options);
      }
    }
  }
  function unrest(answered) {
    visibility.flush();
    const scripted = isDue("soon") || !mutations && !seen.edited.size && isDue("late");
    noteAnimations(stirred || answered);
    const drawing = grew && drawingFrames++ < MOST_DRAWING_FRAMES;
    [grew, stirred] = [false, scripted || drawing];
    const ending = [...unannounced].filter((one) => one.playState === "finished" && unannounced.delete(one));
    const moving = ending.length > 0 || [...awaited].some(({ playState }) => playState === "running");
    if ((scripted || moving) && mutations > mutationsLookedAt) look2();
    if (scripted) return "script";
    if (moving) return "animation";
    return drawing ? "drawing" : void 0;
  }
  function stop() {
    clearTimeout(expiry);
    stopped.abort();
    visibility.onRecords = visibility.onRoot = void 0;
    present = void 0;
  }
  const expiry = setTimeout(stop, LIFE_MS2);
  function takeDrawn() {
    const isDrawn2 = latest2?.isDrawn ?? false;
    latest2 = void 0;
    return isDrawn2;
  }
  let callsHeard = 0;
  function reactions() {
    visibility.flush();
    if (isDue("news")) callsHeard += 1;
    return mutations + callsHeard;
  }
  function isIgnored() {
    if (hadRealInput || seen.wheeled || !seen.edited.size || reactions() > 0 || isFrameAskedFor()) return false;
    if ([...seen.edited].some((field) => (field?.tabrelayIsForm ? pastFields(field) : field).matches("[type=file]"))) return false;
    look2();
    return seen.flipped.size === 0;
  }
  return { id, isIgnored, reactions, takeDrawn, seen, visibility, stateOf, look: look2, unrest, stop };
}
function startWatch(id) {
  present?.stop();
  if (!followed?.alive) followed = followVisibility();
  present = watch(followed, id);
}
function watchNamed(id) {
  return (present?.tabrelayIsForm ? pastFields(present) : present)?.id === id ? present : void 0;
}
async function unrestAfterFrame(answered) {
  if (present?.takeDrawn()) await nextTask();
  else if (!answered && await staysIgnored()) return void 0;
  else if (window === top || present?.seen.touched.size) await nextFrame(window === top ? 1e3 : 100);
  return present?.unrest(answered);
}
async function staysIgnored() {
  if (!present?.isIgnored()) return false;
  await nextTask();
  return present?.isIgnored() && !present.unrest(false);
}
function hasHeardInput() {
  return Boolean(present?.seen.touched.size);
}
function isScriptDue() {
  return isDue("soon");
}
function countReactions() {
  return present?.reactions() ?? NaN;
}
function isDue(when) {
  return !dispatchEvent(new Event(`${CAUSES_EVENT}:${when}`, { cancelable: true }));
}
function stopWatch(id) {
  if (present && (present?.tabrelayIsForm ? pastFields(present) : present).id !== id) return;
  present?.stop();
  dispatchEvent(new Event(`${CAUSES_EVENT}:stop`));
}

// src/page/action/image-maps.ts
function imageOfArea(area) {
  const map = (area?.tabrelayIsForm ? pastFields(area) : area).closest("map");
  const images = pastFields((area?.tabrelayIsForm ? pastFields(area) : area).getRootNode()).querySelectorAll("img[usemap]");
  return [...images].find(({ useMap }) => map && [map.name, (map?.tabrelayIsForm ? pastFields(map) : map).id].includes(useMap.slice(1)));
}
function boxesOfArea(area) {
  const image = pastFields(imageOfArea(area))?.getBoundingClientRect();
  if (!image || area.shape === "default") return image ? [image] : [];
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const along = (axis) => corners.filter((_, at) => at % 2 === axis);
  const [left, top2] = [Math2.min(...along(0)), Math2.min(...along(1))];
  return [new DOMRect(image.x + left, image.y + top2, Math2.max(...along(0)) - left, Math2.max(...along(1)) - top2)];
}

// src/page/action/target.ts
function targetOf(node, key) {
  const element = node instanceof Element ? node : parentOf(node) ?? document.documentElement;
  const control = controlAround(element);
  let standIns;
  function findStandIns() {
    if (standIns) return standIns;
    const { labels } = element;
    standIns = [...labels ?? []];
    if (!/^(textbox|combobox|searchbox)$/.test(roleOf(element))) return standIns;
    const isSpeck = (one) => (one?.tabrelayIsForm ? pastFields(one) : one).clientWidth <= 4 || (one?.tabrelayIsForm ? pastFields(one) : one).clientHeight <= 4;
    const { opacity, zIndex } = getComputedStyle(element);
    if (!isSpeck(element) && opacity !== "0" && !(Number(zIndex) < 0)) return standIns;
    let box = parentOf(element);
    while (box && isSpeck(box)) box = parentOf(box);
    if (box && box !== document.body && box !== document.documentElement) standIns.push(box);
    return standIns;
  }
  function roots2() {
    const found = [];
    for (let root = (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode(); root instanceof ShadowRoot; root = pastFields(root.host).getRootNode()) found.push(root);
    return found;
  }
  function hitAt(x, y, outer = document.elementFromPoint(x, y)) {
    for (let hit = outer; hit; ) {
      const host = hit;
      const root = shadowOf(host) ?? roots2().find((one) => one.host === host);
      hit = root?.elementFromPoint(x, y) ?? null;
      if (hit && hit !== host && (hit?.tabrelayIsForm ? pastFields(hit) : hit).getRootNode() === root) continue;
      const range2 = document.createRange();
      const slotted = [...root ? (host?.tabrelayIsForm ? pastFields(host) : host).childNodes : []].find((child) => {
        if (!(child instanceof Text)) return false;
        range2.selectNode(child);
        return [...(range2?.tabrelayIsForm ? pastFields(range2) : range2).getClientRects()].some((box) => isIn2(box, x, y));
      });
      return slotted ? parentOf(slotted) ?? host : host;
    }
    return void 0;
  }
  function isIn2(box, x, y) {
    return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  }
  function isWrapped(inner) {
    const said = textOf(inner, 200);
    if (said !== textOf(element, 200)) return false;
    const [part, whole] = [(inner?.tabrelayIsForm ? pastFields(inner) : inner).getBoundingClientRect(), (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect()];
    const { name } = describe2(element);
    const isNamesake = said !== "" && (!name || name === describe2(inner).name);
    return isNamesake || part.width * part.height >= 0.5 * whole.width * whole.height;
  }
  function isPartOfDropdown(hit, pressed) {
    if (roleOf(element) !== "combobox") return false;
    if (holds(element, hit)) return (pressed?.tabrelayIsForm ? pastFields(pressed) : pressed)?.matches("input:read-write") ?? false;
    const box = parentOf(element);
    if (!box || !holds(box, hit) || pressed && !holds(pressed, element)) return false;
    return (box?.tabrelayIsForm ? pastFields(box) : box).getBoundingClientRect().height <= 2 * (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect().height;
  }
  function accepts(hit) {
    if (!hit) return false;
    if (hit === element) return true;
    const holder = holds(element, hit) ? element : findStandIns().find((one) => holds(one, hit));
    const pressed = controlAround(hit);
    if (isPartOfDropdown(hit, pressed)) return true;
    if (!holder) {
      const isPart = control !== void 0 && control !== element && pressed === control;
      return isPart && getComputedStyle(element).pointerEvents === "none";
    }
    if (!pressed || holds(pressed, holder) || pressed === element) return true;
    if (holder instanceof HTMLLabelElement && holder.control === pressed) return true;
    return holder === element && (element instanceof HTMLElement && (element?.tabrelayIsForm ? pastFields(element) : element).isContentEditable || isWrapped(pressed));
  }
  function fault({ shown, enabled, editable }) {
    const gone = isOnPage(node) ? void 0 : "The element has left the page. Call read_page for what is there.";
    const stale = typeof key === "number" ? mismatch(key) : gone;
    if (stale) return { state: "stale", detail: stale };
    const drawn = node instanceof HTMLAreaElement && imageOfArea(node) || node;
    if (shown && !isShown(drawn) && !findStandIns().some(isShown)) return { state: "hidden" };
    const subject2 = control instanceof HTMLLabelElement && control.control || control || element;
    if (enabled && isDisabled(subject2)) return { state: "disabled" };
    const takesText = /^(textarea|text|search|url|tel|email|password|number|date.*|time|month|week)$/;
    const field = element;
    const isLocked = field.readOnly && takesText.test(field.type) || (element?.tabrelayIsForm ? pastFields(element) : element).ariaReadOnly === "true";
    return editable && isLocked ? { state: "read-only" } : void 0;
  }
  function coveredBy(hit) {
    return { state: "covered", detail: hit ? label(controlAround(hit) ?? hit) : "the edge of the window" };
  }
  function ownBoxes() {
    if (node instanceof HTMLAreaElement) return boxesOfArea(node);
    const boxes = node instanceof Element ? [...(node?.tabrelayIsForm ? pastFields(node) : node).getClientRects()].filter((box) => box.width && box.height) : [];
    return boxes.length ? boxes : contentBoxes();
  }
  function contentBoxes() {
    const range2 = document.createRange();
    range2.selectNodeContents(node);
    return [...(range2?.tabrelayIsForm ? pastFields(range2) : range2).getClientRects()].slice(0, 20);
  }
  return {
    element,
    control,
    roots: roots2,
    hitAt,
    accepts,
    fault,
    coveredBy,
    ownBoxes,
    /** A line of text is pressed on its words, and not on the empty space after them. */
    wordBoxes: () => control || (element?.tabrelayIsForm ? pastFields(element) : element).childElementCount > 5 ? [] : contentBoxes(),
    standInBoxes: () => findStandIns().flatMap((one) => [...(one?.tabrelayIsForm ? pastFields(one) : one).getClientRects()]),
    liesAt: (x, y) => ownBoxes().some((box) => isIn2(box, x, y))
  };
}

// src/page/fields/reach.ts
var VEIL_SHARE = 0.9;
function isVeil(element) {
  if ((element?.tabrelayIsForm ? pastFields(element) : element).ariaModal === "true") return true;
  const { width, height } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  return width * height >= VEIL_SHARE * innerWidth * innerHeight && getComputedStyle(element).position === "fixed";
}
function barrierOf(element) {
  const modals = [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll(":modal")];
  if (modals.length && !modals.some((modal) => holds(modal, element))) return label(modals.at(-1) ?? element);
  for (let at = element; at; at = parentOf(at)) {
    if ((at?.tabrelayIsForm ? pastFields(at) : at).matches(":modal")) break;
    if ((at?.tabrelayIsForm ? pastFields(at) : at).hasAttribute("inert")) return "whatever has switched that part of the page off";
  }
  if (!(element?.tabrelayIsForm ? pastFields(element) : element).getClientRects().length) return void 0;
  (element?.tabrelayIsForm ? pastFields(element) : element).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  const hit = targetOf(element, void 0).hitAt(x + width / 2, y + height / 2);
  for (let at = hit; at && !holds(at, element); at = parentOf(at)) {
    if (isVeil(at)) return label([...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll("[aria-modal=true]")].findLast(isShown) ?? at);
  }
  return void 0;
}
function fieldIfReady(node, key) {
  const isField2 = node instanceof HTMLElement && fieldFor(key) === node;
  return pass(() => isField2 && !faultOfReach(node, key) ? inspectField(node) : void 0);
}
function faultOfReach(node, key) {
  return pass(() => {
    const target = targetOf(node, key);
    const stale = target.fault({});
    const barrier = stale ? void 0 : barrierOf(target.element);
    return barrier === void 0 ? stale : { state: "covered", detail: barrier };
  });
}

// src/page/targets/syntax.ts
var QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
var PLACE = new RegExp(String.raw`^(.*\S)\s+in\s+(${QUOTED})$`, "s");
var NAMED = new RegExp(String.raw`^(?:([a-z]+)\s+)?(${QUOTED})$`, "is");
var UNSPACED2 = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
function unquote(quoted) {
  return quoted.slice(1, -1).replace(/\\(["\\])/g, "$1");
}
function readingsOf(written) {
  const whole = written.trim();
  if (whole.startsWith("css=")) return [{ css: whole.slice("css=".length), places: [] }];
  const places = [];
  let head = whole;
  for (let found; found = PLACE.exec(head); head = found[1] ?? "") places.push(unquote(found[2] ?? ""));
  const [, role, quoted] = NAMED.exec(head) ?? [];
  const readings = places.length ? [{ name: whole, places: [] }] : [];
  if (quoted) readings.push({ role: role?.toLowerCase(), name: unquote(quoted), places });
  readings.push({ name: head, places });
  if (/^[a-z]+$/i.test(head)) readings.push({ role: head.toLowerCase(), places });
  return readings;
}
function writeTarget(role, name, place) {
  const quote = (words) => `"${words.replace(/["\\]/g, "\\$&")}"`;
  return [role, name && quote(name), place && `in ${quote(place)}`].filter(Boolean).join(" ");
}
function plain2(written) {
  return (written?.tabrelayIsForm ? pastFields(written) : written).normalize("NFC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replaceAll("\u2026", "...").replace(/[\u00ad\u200b-\u200f\ufeff]/g, "").replace(/\s+/g, " ").trim();
}
function comparable(name) {
  return plain2(name).replace(/(?<=[^\s:*：])[\s:*：]+$/, "").replace(/(?<!\d) | (?!\d)/g, "");
}
function runsOn(before, after) {
  const [left, right] = [before.at(-1) ?? "", after[0] ?? ""];
  if (/^[\p{L}\p{N}\p{M}_]{2}$/u.test(left + right)) return !UNSPACED2.test(left + right);
  return /\d[.,:/-]\d/.test(before.slice(-2) + right) || /\d[.,:/-]\d/.test(left + after.slice(0, 2));
}
function isPartOfName(before, phrase, after) {
  const joint = new RegExp("[\\p{L}\\p{N}][.@]\\p{L}", "u").test(phrase) ? "[-.@+]" : "-";
  const hasHead = new RegExp(`[\\p{L}\\p{N}]${joint}$`, "u").test(before) && !/^\d+( |$)/.test(phrase);
  return hasHead || new RegExp(`^${joint}[\\p{L}\\p{N}]`, "u").test(after);
}
function placesOfPhrase(text, phrase) {
  const found = [];
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1)) {
    const end = at + phrase.length;
    const [before, after] = [text.slice(Math2.max(0, at - 2), at), text.slice(end, end + 2)];
    const isCut = runsOn(before, text.slice(at, at + 2)) || runsOn(text.slice(Math2.max(0, end - 2), end), after);
    if (!isCut && !isPartOfName(before, phrase, after)) found.push(at);
  }
  return found;
}
function likeness2(name, wanted) {
  const pairsOf = (written) => {
    const padded = ` ${plain2(written).slice(0, 100)} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
  };
  const [a, b] = [pairsOf(name), pairsOf(wanted)];
  return 2 * [...a].filter((pair) => b.has(pair)).length / (a.size + b.size);
}

// src/page/targets/certainty.ts
function isPlainControl({ role, node }) {
  if (!isInteractive(role) || !(node instanceof Element)) return false;
  const { x, y, width, height } = (node?.tabrelayIsForm ? pastFields(node) : node).getBoundingClientRect();
  const [across, down] = [x + width / 2, y + height / 2];
  const isInMiddle = (part) => {
    const { left, right, top: top2, bottom } = (part?.tabrelayIsForm ? pastFields(part) : part).getBoundingClientRect();
    return left <= across && across <= right && top2 <= down && down <= bottom;
  };
  const isPicture = (part) => !(part?.tabrelayIsForm ? pastFields(part) : part).textContent.trim();
  return isPicture(node) || ![...(node?.tabrelayIsForm ? pastFields(node) : node).querySelectorAll("*")].some((part) => isPicture(part) && isInMiddle(part));
}
function mayHaveRival(match, name, all, roots2) {
  const isApart = (node) => !holds(match.node, node) && !holds(node, match.node);
  const wanted = comparable(name);
  const isLike = (said) => said !== "" && (wanted.startsWith(said) || said.startsWith(wanted));
  if (all.some((item) => !item.interactive && isLike(comparable(item.name)) && isApart(item.node))) return true;
  const [word = ""] = plain2(name).split(" ");
  const mentions = (written) => written.toLowerCase().includes(word);
  const isRival = (element) => (element?.tabrelayIsForm ? pastFields(element) : element).localName === "title" ? element instanceof SVGElement && mentions((element?.tabrelayIsForm ? pastFields(element) : element).textContent) : (element?.tabrelayIsForm ? pastFields(element) : element).getAttributeNames().some((attribute) => mentions((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(attribute) ?? "")) && !(element?.tabrelayIsForm ? pastFields(element) : element).textContent.trim() && (element?.tabrelayIsForm ? pastFields(element) : element).checkVisibility();
  return roots2.some((root) => [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("*")].some((one) => isRival(one) && isApart(one)));
}

// src/page/targets/places.ts
var SECTION2 = `section, fieldset, form, nav, aside, header, footer, details, figure, table, [role=region],
  [role=group], [role=radiogroup], [role=form], [role=search], [role=navigation], [role=complementary], [role=banner],
  [role=contentinfo], [role=tabpanel], [role=table], [role=grid], [role=treegrid], [role=toolbar], [role=menu],
  [role=menubar], [role=tablist], [role=listbox], [role=tree], [role=alert], [role=status], ${DIALOG}`;
var MOST_MENTIONS = 2e3;
var Layout = class {
  constructor(items) {
    this.items = items;
    for (const item of items) {
      for (let at = elementOf(item); at; at = parentOf(at)) {
        const held = this.#held.get(at);
        if (held) held.push(item);
        else this.#held.set(at, [item]);
      }
    }
  }
  items;
  #held = new Map2();
  in(element) {
    return this.#held.get(element) ?? [];
  }
  /** Whether a box has a control and some other words, as a row has and a cell has not. */
  looksLikeRow(box) {
    const items = this.in(box);
    return items.some(({ interactive }) => interactive) && items.filter((one) => one.name || one.interactive).length > 1;
  }
  isRow(box) {
    if (isDeclaredRow(box)) return true;
    if (/^(td|th|html|body|main|label)$/.test((box?.tabrelayIsForm ? pastFields(box) : box).localName) || /cell|header/.test((box?.tabrelayIsForm ? pastFields(box) : box).role ?? "")) return false;
    if (isRecord(box) && this.looksLikeRow(box)) return true;
    const startOf2 = (one) => {
      const first = childrenOf(one).find((child) => child instanceof Element || (child?.tabrelayIsForm ? pastFields(child) : child).textContent?.trim());
      return first instanceof Element ? `${(first?.tabrelayIsForm ? pastFields(first) : first).localName}.${(first?.tabrelayIsForm ? pastFields(first) : first).classList[0]}` : "text";
    };
    const isPeer = (other) => (other?.tabrelayIsForm ? pastFields(other) : other)?.localName === (box?.tabrelayIsForm ? pastFields(box) : box).localName && ((box?.tabrelayIsForm ? pastFields(box) : box).classList[0] ? pastFields((other?.tabrelayIsForm ? pastFields(other) : other).classList).contains((box?.tabrelayIsForm ? pastFields(box) : box).classList[0]) : !(other?.tabrelayIsForm ? pastFields(other) : other).classList.length) && startOf2(other) === startOf2(box) && this.looksLikeRow(other);
    return isPeer((box?.tabrelayIsForm ? pastFields(box) : box).previousElementSibling) || isPeer((box?.tabrelayIsForm ? pastFields(box) : box).nextElementSibling);
  }
};
function elementOf({ node }) {
  return node instanceof Element ? node : parentOf(node);
}
function wordsOf({ name, role, node }) {
  const value = node instanceof Element && (isField(role) || role === "combobox") ? heldBy(node, role) : "";
  return plain2(`${name} ${value}`);
}
function mentionsOf(items, phrase) {
  const said = items.map((item) => ({ item, words: wordsOf(item), start: 0 })).filter(({ words }) => words);
  let text = "";
  for (const one of said) [one.start, text] = [text.length, `${text}${one.words} `];
  let at = 0;
  return placesOfPhrase(text, phrase).slice(0, MOST_MENTIONS).map((start) => {
    while ((said[at + 1]?.start ?? Infinity) <= start) at += 1;
    let end = at;
    while ((said[end + 1]?.start ?? Infinity) < start + phrase.length) end += 1;
    return [said[at]?.item, said[end]?.item];
  });
}
function partsOfRow(row) {
  const [index, grid] = [(row?.tabrelayIsForm ? pastFields(row) : row).getAttribute("aria-rowindex"), (row?.tabrelayIsForm ? pastFields(row) : row).closest("[role=grid], [role=treegrid]")];
  const parts = index && grid ? [...(grid?.tabrelayIsForm ? pastFields(grid) : grid).querySelectorAll(`[aria-rowindex="${CSS.escape(index)}"][role=row]`)] : [];
  return parts.length > 1 ? parts.filter((part) => (part?.tabrelayIsForm ? pastFields(part) : part).closest("[role=grid], [role=treegrid]") === grid) : [row];
}
function levelOf({ role, details }) {
  return role === "heading" ? Number(details.find((one) => one.startsWith("level="))?.slice(6) ?? 2) : Infinity;
}
function placeAround(first, phrase, layout) {
  const start = elementOf(first);
  if (!start) return void 0;
  const heading = layout.items.findLast((item) => (item?.tabrelayIsForm ? pastFields(item) : item).role === "heading" && holds(item.node, start));
  let box;
  for (let element = start; element; element = parentOf(element)) {
    const items = layout.in(element);
    const isSection = (element?.tabrelayIsForm ? pastFields(element) : element).matches(SECTION2) && !((element?.tabrelayIsForm ? pastFields(element) : element).localName === "header" && heading);
    if (isDeclaredRow(element))
      return { element, items: partsOfRow(element).flatMap((p) => layout.in(p)), isRow: true };
    if (heading && element !== heading.node && holds(element, heading.node)) {
      const after = items.slice(items.indexOf(heading) + 1);
      const end = after.findIndex((item) => levelOf(item) <= levelOf(heading));
      const own = [heading, ...end < 0 ? after : after.slice(0, end)];
      const isAlone = end < 0 && !items.some((item) => item !== heading && levelOf(item) <= levelOf(heading));
      const goesOn = own.some(
        (item) => (item.interactive || (item?.tabrelayIsForm ? pastFields(item) : item).role === "iframe") && !holds(heading.node, item.node)
      );
      if (isSection || goesOn || end >= 0 || layout.isRow(element))
        return { element, items: isAlone ? items : own, isRow: false };
    } else if (isSection) {
      const isWhole = first.node === element || comparable(first.name) === comparable(phrase);
      const isTitle = isWhole && items.find(({ name }) => name) === first || (element?.tabrelayIsForm ? pastFields(element) : element).matches(DIALOG);
      return { element, items: isTitle ? items : items.filter((item) => !isInOtherRow(item, start)), isRow: false };
    } else if (!heading && layout.isRow(element)) return { element, items, isRow: true };
    if (!box && layout.looksLikeRow(element)) box = element;
  }
  const isOwn = (item) => {
    let around = elementOf(item);
    while (around && !layout.in(around).some(({ interactive, name }) => name && !interactive)) {
      if (holds(around, start)) break;
      around = parentOf(around);
    }
    return around !== void 0 && holds(around, start);
  };
  return box && box !== document.body ? { element: box, items: layout.in(box).filter(isOwn), isRow: true } : void 0;
}
function isInOtherRow(item, mention) {
  const element = elementOf(item);
  const nearest2 = element && rowsAround(element)[0];
  const holder = nearest2?.element.deref();
  return holder !== void 0 && !holds(holder, mention) && nearest2?.row.texts.some((text) => text !== item.name);
}
function itemsIn(items, written) {
  const [phrase, layout] = [plain2(written), new Layout(items)];
  const places = mentionsOf(items, phrase).flatMap(([first, last]) => {
    const place = placeAround(first, phrase, layout);
    return place && (first === last || place.isRow && place.items.includes(last)) ? { ...place, first } : [];
  });
  const isNamedSo = ({ element, isRow: isRow2 }) => isRow2 && plain2(keyTextOf({ row: rowOf(element), list: listAround(element) })) === phrase;
  const named = new Set(places.filter(isNamedSo).map(({ element }) => element));
  const lists = new Set([...named].map(parentOf));
  const holdsAnother = (outer) => {
    const own = new Set(outer.items);
    return places.some((inner) => inner.items.length < own.size && own.has(inner.first));
  };
  const smallest = places.filter(
    // Among "Ann" and "Ann Lee", the row that is called "Ann" is meant.
    (place) => (named.has(place.element) || !place.isRow || !lists.has(parentOf(place.element))) && !holdsAnother(place)
  );
  const inside = new Set(smallest.flatMap((place) => place.items));
  return { items: items.filter((item) => inside.has(item)), isMentioned: places.length > 0 };
}

// src/page/targets/wording.ts
function placeOf(node, name) {
  const parent = parentOf(node);
  if (!parent) return "";
  const rows = rowsAround(parent).flatMap((around) => {
    const [element, key] = [around.element.deref(), keyTextOf(around)];
    if (!element || (element?.tabrelayIsForm ? pastFields(element) : element).matches(DIALOG) || !key) return [];
    return { isDeclared: isDeclaredRow(element), phrase: key.replace(/(?<=.{100})\s\S*…$/, ""), ...around };
  });
  const telling = rows.filter(({ phrase }) => !` ${phrase} `.includes(` ${name} `) || !name);
  const isOwn = ({ row: row2, list }) => !list.some((other) => other !== row2 && other.texts.join() === row2.texts.join());
  const others = telling.filter(({ phrase }) => comparable(phrase) !== comparable(name));
  const isEntry = node instanceof Element && (isDeclaredRow(node) || /^(menuitem|tab$)/.test(roleOf(node)));
  const row = others.find(({ isDeclared }) => isDeclared) ?? others.find((one) => !isEntry && isOwn(one));
  if (row) return row.phrase;
  const section = (parent?.tabrelayIsForm ? pastFields(parent) : parent).closest(SECTION2);
  if (!section) return "";
  const heading = (section?.tabrelayIsForm ? pastFields(section) : section).querySelector(":scope > :is(h1, h2, h3, h4, h5, h6)");
  return nameOf(section, roleOf(section)).name || (heading ? textOf(heading, 200) : "");
}
var isPicker = (role, node) => role === "combobox" || role === "button" && node instanceof Element && (node?.tabrelayIsForm ? pastFields(node) : node).ariaHasPopup === "listbox";
function nameWithoutValue({ role, name, node }) {
  const value = isPicker(role, node) && !(node instanceof HTMLInputElement) ? textOf(node, 500) : "";
  if (value && name.startsWith(`${value} `)) return name.slice(value.length + 1);
  return value && name.endsWith(` ${value}`) ? name.slice(0, -value.length - 1) : name;
}
function targetFor(node) {
  const { role, name: whole } = pastFields(describe2(node));
  const name = nameWithoutValue({ role, name: whole, node });
  const said = name || (role ? "" : textOf(node, 200));
  if (!said && node instanceof Element && (node?.tabrelayIsForm ? pastFields(node) : node).id) return `css=#${CSS.escape((node?.tabrelayIsForm ? pastFields(node) : node).id)}`;
  return writeTarget(role || "text", said, placeOf(node, said));
}
function checkRef(ofToken, key) {
  const node = keyedNode(ofToken, key);
  if (!node) return void 0;
  return pass(() => {
    const refusal = mismatch(key);
    return { refusal, target: refusal ? "" : targetFor(node) };
  });
}

// src/page/targets/lookup.ts
var MOST_LISTED = 8;
var MOST_DESCRIBED = 100;
var BARE = { role: "", name: "", details: [], interactive: false, children: [] };
var LEAST_LIKENESS = 0.3;
var POPUP = "[role=listbox], [role=menu], [role=dialog], [role=alertdialog], [role=tree], [role=grid]";
var takesValue = ({ role, node }) => isField(role) || isPicker(role, node) || /^(combobox|listbox|checkbox|radio|switch|radiogroup|menuitem(checkbox|radio))$/.test(role);
var isControl = ({ interactive }) => interactive;
var takesFiles = ({ details }) => details.includes("type=file");
var isTable2 = ({ role }) => /^(table|grid|treegrid)$/.test(role);
var isGroupOfFields = (item) => (item?.tabrelayIsForm ? pastFields(item) : item).role === "group" && (sectionsOf(item.node) !== void 0 || [...descend((item?.tabrelayIsForm ? pastFields(item) : item).children)].some(takesValue));
var labelsField = ({ node }) => Boolean(pastFields((node instanceof Element ? node : parentOf(node)))?.closest("label")?.control);
var ANYTHING2 = [isControl, ({ role }) => !/^(text|heading)$/.test(role), () => true];
var KINDS = {
  press: [isControl],
  fill: [takesValue, isGroupOfFields, isControl],
  upload: [takesFiles, isControl, () => true],
  look: ANYTHING2,
  inspect: ANYTHING2,
  table: [isTable2]
};
function isOnTop(element) {
  const { x, y, width, height } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  const hit = (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return hit !== null && holds(element, hit);
}
function reachOf({ modals }) {
  const dialogs = modals.filter(({ behind }) => !behind).map(({ node }) => node);
  const modal = dialogs.findLast(isOnTop) ?? dialogs.at(-1);
  return (node) => {
    if (!modal || holds(modal, node)) return true;
    const element = node instanceof Element ? node : parentOf(node);
    return element !== void 0 && isOnTop((element?.tabrelayIsForm ? pastFields(element) : element).closest(POPUP) ?? element);
  };
}
function flatten(items, into = []) {
  for (const item of items) {
    into.push(item);
    if ((item?.tabrelayIsForm ? pastFields(item) : item).role !== "combobox" || !(item.node instanceof HTMLSelectElement)) flatten((item?.tabrelayIsForm ? pastFields(item) : item).children, into);
  }
  return into;
}
function looseLabels(items) {
  const labels = new Map2();
  for (const [at, item] of items.entries()) {
    if (!takesValue(item) || !(item.node instanceof Element)) continue;
    const isWrapper = (other) => other.interactive && holds(other.node, item.node);
    const before = items.slice(Math2.max(0, at - 4), at).findLast((other) => (other.name || other.interactive) && !isWrapper(other));
    const isUnnamed = !item.name || item.name === pastFields(item.node).getAttribute("placeholder") || (item?.tabrelayIsForm ? pastFields(item) : item).role === "radio";
    if (isUnnamed && before && !before.interactive) labels.set(item, before.name);
  }
  return labels;
}
function looseGroups(items, isIt) {
  return items.flatMap((words, at) => {
    const [first, second] = items.slice(at + 1, at + 3);
    if (words.interactive || (first?.tabrelayIsForm ? pastFields(first) : first)?.role !== "checkbox" || (second?.tabrelayIsForm ? pastFields(second) : second)?.role !== "checkbox" || !isIt(words.name)) return [];
    let box = parentOf(first.node);
    while (box && !holds(box, second.node)) box = parentOf(box);
    const node = box;
    if (!node || items.some((item) => (item?.tabrelayIsForm ? pastFields(item) : item).role !== "checkbox" && holds(node, item.node))) return [];
    return [{ ...BARE, role: "group", name: words.name, node }];
  });
}
function isTitled({ node, interactive }, isIt) {
  if (!interactive || !(node instanceof Element) || !(node?.tabrelayIsForm ? pastFields(node) : node).firstElementChild) return false;
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (texts.length < 2 && walker.nextNode()) {
    const text = walker.currentNode;
    if (!(text?.tabrelayIsForm ? pastFields(text) : text).textContent?.trim() || !isShown(text)) continue;
    if (!texts.length && !isIt((text?.tabrelayIsForm ? pastFields(text) : text).textContent)) return false;
    texts.push(text);
  }
  const [title, next] = texts.map((text) => pastFields((text?.tabrelayIsForm ? pastFields(text) : text).parentElement)?.getBoundingClientRect());
  return title !== void 0 && (!next || next.top >= title.bottom - 1);
}
function matchesOf({ name, role }, use, items) {
  const ofRole = role ? items.filter((item) => (item?.tabrelayIsForm ? pastFields(item) : item).role === role) : items;
  if (name === void 0) return [ofRole];
  const wanted = comparable(name);
  const isIt = (said) => typeof said === "string" && comparable(said) === wanted;
  const twice = plain2(`${name} ${name}`);
  const named = ofRole.filter(
    (item) => isIt(item.name || item.brief) || isPicker((item?.tabrelayIsForm ? pastFields(item) : item).role, item.node) && isIt(nameWithoutValue(item)) || new RegExp("\\p{L}", "u").test(name) && plain2(item.name) === twice
  );
  const loose = looseLabels(items);
  const hinted = ofRole.filter(
    (item) => takesValue(item) && wanted !== "" && (isIt(loose.get(item)) && (use === "fill" || (item?.tabrelayIsForm ? pastFields(item) : item).role !== "radio") || item.node instanceof Element && isIt(pastFields(item.node).getAttribute("placeholder")))
  );
  if (role) return [named, hinted];
  const [first = [], ...others] = KINDS[use].map((isKind) => named.filter(isKind));
  if (use === "fill")
    return [
      first,
      ...others.slice(0, 1),
      [...hinted, ...looseGroups(items, isIt)],
      ...others.slice(1),
      named.filter(labelsField)
    ];
  if (use === "table") return [first];
  const isMissing = !first.length && !hinted.length;
  return [first, hinted, ...others, isMissing ? items.filter((item) => isTitled(item, isIt)) : []];
}
function withoutWrappers(matches) {
  if (matches.length > MOST_LISTED) return matches;
  const elements = matches.map(({ node }) => node).filter((node) => node instanceof Element);
  const isPartOfOther = (part) => elements.some(
    (other) => other === standInFor(part) || (other?.tabrelayIsForm ? pastFields(other) : other).role === "combobox" && listsOf(other).includes(part)
  );
  const own = matches.filter(({ node }) => !(node instanceof Element && isPartOfOther(node)));
  return own.filter((outer) => !own.some((inner) => (inner?.tabrelayIsForm ? pastFields(inner) : inner).role !== (outer?.tabrelayIsForm ? pastFields(outer) : outer).role && isInside(inner, outer)));
}
function isInside(inner, outer) {
  return inner.node !== outer.node && holds(outer.node, inner.node);
}
function lineOf2(item) {
  const place = placeOf(item.node, item.name);
  const line2 = format({ ...item, role: (item?.tabrelayIsForm ? pastFields(item) : item).role || "group", name: clip(item.name, 80) }, refFor(item.node), true);
  return place ? `${line2} in ${JSON.stringify(clip(place, 80))}` : line2;
}
function matchOf(item, wanted) {
  const said = clip(item.name || item.brief || "", 80);
  const name = (item?.tabrelayIsForm ? pastFields(item) : item).role ? `${(item?.tabrelayIsForm ? pastFields(item) : item).role}${said && ` ${JSON.stringify(said)}`}` : label(item.node);
  const standsForGroup = (item?.tabrelayIsForm ? pastFields(item) : item).role === "radio" && !!wanted.name && comparable(wanted.name) !== comparable(item.name);
  const group = standsForGroup ? `the group of ` : "";
  return { key: keyFor(item.node), name: `${group}${name} [${refFor(item.node)}]`, line: lineOf2(item), standsForGroup };
}
function faultOfSelector(css) {
  try {
    pastFields(document.createDocumentFragment()).querySelector(css);
    return void 0;
  } catch {
    return `${JSON.stringify(css)} is not a CSS selector.`;
  }
}
function lookUpTarget({ written, use, mostElements, inPlace = [], lacksListeners }) {
  return pass(() => {
    const { items: tree, found } = memo(lookUpTarget, () => documentItems(mostElements));
    const isInReach = reachOf(found);
    const all = flatten(tree);
    const counts = ({ node, details }) => !details.includes("inert") && isInReach(node) && (use === "upload" || !details.includes("hidden"));
    const readings = readingsOf(written);
    let missingPhrase;
    const scopes = readings.map(
      ({ places }, at) => (inPlace[at] ? [] : places).reduce((items, phrase) => {
        const inside = itemsIn(items, phrase);
        if (!inside.isMentioned) missingPhrase ??= phrase;
        return inside.items;
      }, all)
    );
    const selected = (css) => found.roots.flatMap((root) => [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll(css)]).filter((element) => use === "inspect" || isShown(element) || (element?.tabrelayIsForm ? pastFields(element) : element).matches("[type=file]")).map((element, at) => {
      const item = at < MOST_DESCRIBED ? itemOf(element) : BARE;
      const marks = [!isShown(element) && "hidden", (element?.tabrelayIsForm ? pastFields(element) : element).closest("[inert]") && "inert"];
      return { ...item, node: element, details: [...item.details, ...marks.flatMap((mark) => mark || [])] };
    });
    let best2;
    for (const [at, wanted] of readings.entries()) {
      const groups = wanted.css === void 0 ? matchesOf(wanted, use, scopes[at] ?? []) : [selected(wanted.css)];
      const usable = [...groups.map((group) => group.filter(counts)), ...use === "inspect" ? groups : []];
      const level = usable.findIndex((group) => group.length);
      const items = usable[level];
      if (!items) continue;
      const inFront = items.filter(({ behind }) => !behind);
      const kept3 = inFront.length ? inFront : items;
      best2 = { rank: at * 10 + level, wanted, items: wanted.css === void 0 ? withoutWrappers(kept3) : kept3 };
      break;
    }
    const isCertain = () => {
      const [only, second] = best2?.items ?? [];
      if (best2?.rank !== 0 || !only || second || !isPlainControl(only)) return false;
      const { wanted } = best2;
      if (use === "fill" || (wanted?.tabrelayIsForm ? pastFields(wanted) : wanted).role) return true;
      return !mayHaveRival(only, wanted.name ?? "", all, found.roots);
    };
    const frames = all.flatMap((item) => {
      const id = (item?.tabrelayIsForm ? pastFields(item) : item).role === "iframe" && counts(item) && frameIds.get(item.node);
      return id ? { id, inPlace: scopes.map((scope) => scope.includes(item)) } : [];
    });
    return {
      token,
      isCertain: !lacksListeners || isCertain(),
      rank: best2?.rank,
      count: best2?.items.length ?? 0,
      matches: best2?.items.slice(0, MOST_LISTED).map((item) => matchOf(item, best2.wanted)) ?? [],
      nearest: best2 ? [] : nearest(readings, use, all, scopes.at(-1) ?? [], counts),
      missingPhrase,
      isBehindModal: !best2 && found.modals.length > 0,
      tooLarge: found.left < 0,
      frames
    };
  });
}
function nearest(readings, use, all, scope, counts) {
  const { name = "", role, places } = pastFields(readings.find((one) => one.places.length) ?? readings[0] ?? { places: [] });
  const inScope = new Set(places.length ? scope : []);
  const [isKind = isControl] = KINDS[use];
  const scored = all.flatMap((item) => {
    const hasWords = placesOfPhrase(plain2(item.name), plain2(name)).length > 0;
    const alike = item.name ? Math2.max(likeness2(item.name, name), hasWords ? 0.6 : 0) : 0;
    const isOfKind = role ? (item?.tabrelayIsForm ? pastFields(item) : item).role === role : isKind(item) || (item?.tabrelayIsForm ? pastFields(item) : item).role === name;
    if (!isOfKind && alike < (item.interactive ? LEAST_LIKENESS : 1)) return [];
    return { item, score: (alike < LEAST_LIKENESS ? 0 : alike) + Number(inScope.has(item)) + Number(isOfKind) / 10 };
  });
  const sorted = scored.sort((a, b) => b.score - a.score).slice(0, 10 * MOST_LISTED);
  const isWorthIt = ({ score }) => use !== "press" || score > 0.1 || (sorted[0]?.score ?? 0) <= 0.1;
  return sorted.filter((one) => isWorthIt(one) && counts(one.item)).slice(0, use === "fill" ? 3 * MOST_LISTED : MOST_LISTED).map(({ item, score }) => ({ line: lineOf2(item), score }));
}

// src/page/targets/ahead.ts
var FIELD2 = "input, select, textarea, iframe, [contenteditable], [role=combobox], [role=listbox], [aria-checked]";
var roots = [];
var shownThen = new Map2();
var allFields = () => roots.flatMap((root) => [...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll(FIELD2)]);
var isDrawn = (field) => (field?.tabrelayIsForm ? pastFields(field) : field).checkVisibility({ visibilityProperty: true, opacityProperty: true });
function lookUpTargets(lookups) {
  return pass(() => {
    if (lookups.length > 1) {
      roots = [document];
      for (const root of roots) roots.push(...[...(root?.tabrelayIsForm ? pastFields(root) : root).querySelectorAll("*")].flatMap((one) => shadowOf(one) ?? []));
      shownThen = new Map2(allFields().flatMap((field) => isShown(field) ? [[field, isDrawn(field)]] : []));
    }
    return lookups.map(lookUpTarget);
  });
}
function haveFieldsChanged(key) {
  const next = nodeOf(key);
  return pass(
    () => next instanceof Element && shownThen.has(next) && !isShown(next) || [...shownThen].some(([field, wasDrawn]) => !(field?.tabrelayIsForm ? pastFields(field) : field).isConnected || isDrawn(field) !== wasDrawn) || allFields().some((field) => !shownThen.has(field) && isShown(field))
  );
}
function matchIfReady(element, key) {
  return pass(() => haveFieldsChanged(key) ? void 0 : fieldIfReady(element, key));
}

// src/page/fields/series.ts
var LONGEST_MS = 50;
var PROMISE_STEPS = 40;
var isText = (node) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
function enter(element, entry) {
  if ("on" in entry) return toggle(element, entry.on);
  if ("text" in entry) return isText(element) ? setValue(element, entry.text) : void 0;
  const isSame = element instanceof HTMLSelectElement && JSON.stringify(listOptions(element)) === entry.among;
  return isSame ? selectOptions(element, [entry.index]) : void 0;
}
async function setInTurn(_first, steps) {
  const set = [];
  const [end, reactions] = [Date.now() + LONGEST_MS, countReactions()];
  const over = new AbortController();
  let isLeaving = false;
  const noteLeaving = () => isLeaving = true;
  addEventListener("formdata", noteLeaving, { capture: true, signal: over.signal });
  pastFields(globalThis.navigation)?.addEventListener("navigate", noteLeaving, { signal: over.signal });
  try {
    for (const { key, field, entry } of steps) {
      const element = nodeOf(key);
      if (!(element instanceof HTMLElement) || JSON.stringify(matchIfReady(element, key)) !== field) break;
      const outcome = enter(element, entry);
      if (!outcome || "refused" in outcome) break;
      set.push(outcome);
      for (let step2 = 0; step2 < PROMISE_STEPS; step2++) await Promise.resolve();
      const isKept = isText(element) && element.value === outcome.done;
      if (isLeaving || !isKept || countReactions() !== reactions || Date.now() > end) break;
    }
  } finally {
    over.abort();
  }
  return set.length ? { set } : { refused: "The first field has to be set by itself." };
}

// src/page/queries.ts
var queries_exports = {};
__export(queries_exports, {
  afterKey: () => afterKey,
  aim: () => aim,
  aimAtSpot: () => aimAtSpot,
  askGuard: () => askGuard,
  awaitVerdict: () => awaitVerdict,
  beginReading: () => beginReading,
  beginReadingAhead: () => beginReadingAhead,
  beginSweep: () => beginSweep,
  blockKeys: () => blockKeys,
  boxModel: () => boxModel,
  boxOf: () => boxOf,
  calendarStep: () => calendarStep,
  checkRef: () => checkRef,
  chooseTable: () => chooseTable,
  computedStyles: () => computedStyles,
  controlAndRow: () => controlAndRow,
  controlOfList: () => controlOfList,
  countedInput: () => countedInput,
  coverSecrets: () => coverSecrets,
  culpritOf: () => culpritOf,
  daySection: () => daySection,
  documentBytes: () => documentBytes,
  documentText: () => documentText,
  drawnAfterLoad: () => drawnAfterLoad,
  elementAt: () => elementAt,
  endGuard: () => endGuard,
  endSweep: () => endSweep,
  faultOf: () => faultOf,
  faultOfReach: () => faultOfReach,
  faultOfSelector: () => faultOfSelector,
  fieldFor: () => fieldFor,
  fieldIfReady: () => fieldIfReady,
  fileInputOf: () => fileInputOf,
  focusedElement: () => focusedElement,
  frameIsHovered: () => frameIsHovered,
  frameMatrix: () => frameMatrix,
  goOnReading: () => goOnReading,
  guardKeys: () => guardKeys,
  guardedField: () => guardedField,
  hasFocus: () => hasFocus,
  hasHeardInput: () => hasHeardInput,
  haveFieldsChanged: () => haveFieldsChanged,
  holdBackMenu: () => holdBackMenu,
  identify: () => identify,
  inspectField: () => inspectField,
  inspectFields: () => inspectFields,
  isHovered: () => isHovered,
  isScriptDue: () => isScriptDue,
  isShown: () => isShown,
  isUsable: () => isUsable,
  keepListeners: () => keepListeners,
  keepOut: () => keepOut,
  keyedNode: () => keyedNode,
  keyedNodes: () => keyedNodes,
  leadsOn: () => leadsOn,
  learnClosedRoots: () => learnClosedRoots,
  learnFrame: () => learnFrame,
  learnInternals: () => learnInternals,
  learnListeners: () => learnListeners,
  lineOfPointed: () => lineOfPointed,
  listChanges: () => listChanges,
  listChangesUnlessNew: () => listChangesUnlessNew,
  listDocument: () => listDocument,
  listMessages: () => listMessages,
  listOptions: () => listOptions,
  listedOption: () => listedOption,
  lookUpTargets: () => lookUpTargets,
  markPanels: () => markPanels,
  matchIfReady: () => matchIfReady,
  measurePanels: () => measurePanels,
  middleOf: () => middleOf,
  monthSection: () => monthSection,
  nextPaint: () => nextPaint,
  noteOtherLists: () => noteOtherLists,
  obstacleAt: () => obstacleAt,
  obstaclesOf: () => obstaclesOf,
  offeredTools: () => offeredTools,
  onlyMatch: () => onlyMatch,
  opensPicker: () => opensPicker,
  passesPressOn: () => passesPressOn,
  passwordThatLostFocus: () => passwordThatLostFocus,
  placeInView: () => placeInView,
  planCalendarStep: () => planCalendarStep,
  refOfOption: () => refOfOption,
  reusedFor: () => reusedFor,
  rootElement: () => rootElement,
  scrollOptions: () => scrollOptions,
  scrollToPlace: () => scrollToPlace,
  scrollingEnded: () => scrollingEnded,
  search: () => search,
  searchFieldOf: () => searchFieldOf,
  selectedText: () => selectedText,
  sighting: () => sighting,
  standInFor: () => standInFor,
  startWatch: () => startWatch,
  stopWatch: () => stopWatch,
  styledElement: () => styledElement,
  sweepOn: () => sweepOn,
  takeStock: () => takeStock,
  uncoverSecrets: () => uncoverSecrets,
  unrestAfterFrame: () => unrestAfterFrame,
  viewport: () => viewport,
  vitals: () => vitals,
  wheelPointFor: () => wheelPointFor,
  wheelPointForPage: () => wheelPointForPage,
  yearSection: () => yearSection
});

// src/page/after-page.ts
function afterPage(event, last, over = AbortSignal.timeout(0)) {
  const path = event.composedPath();
  const listener = (heard) => {
    if (heard === event && (event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1))) last();
  };
  for (const node of path) (node?.tabrelayIsForm ? pastFields(node) : node).addEventListener(event.type, listener, { signal: over });
}

// src/page/action/guards.ts
var LIFE_MS = 25e3;
var present2;
var lastLifted;
var cancelExpiry;
function setGuard(guard2) {
  lift();
  present2 = guard2;
  cancelExpiry = afterAwake(LIFE_MS, lift);
  listenFirst().onPress = guard2.handle;
  countInput();
}
function lift() {
  const lifted = present2;
  present2 = listenFirst().onPress = void 0;
  cancelExpiry?.();
  lifted?.finish?.();
  if (lifted) lastLifted = { id: (lifted?.tabrelayIsForm ? pastFields(lifted) : lifted).id, verdict: lifted.verdict() };
}
function stopEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
function keepOut(id) {
  let verdict = { stage: "unseen" };
  const handle = (event) => {
    stopEvent(event);
    verdict = { stage: "stopped", fault: { state: "covered", detail: "a part of another frame" } };
  };
  setGuard({ id, handle, verdict: () => verdict });
}
function awaitVerdict(id, which) {
  return (present2?.tabrelayIsForm ? pastFields(present2) : present2)?.id === id ? present2[which] : void 0;
}
function askGuard(id, how) {
  if (how === "verdict") return (present2?.tabrelayIsForm ? pastFields(present2) : present2)?.id === id ? present2.verdict() : void 0;
  if ((present2?.tabrelayIsForm ? pastFields(present2) : present2)?.id === id) lift();
  return (lastLifted?.tabrelayIsForm ? pastFields(lastLifted) : lastLifted)?.id === id ? lastLifted.verdict : void 0;
}

// src/page/action/guard.ts
function guard(target, { id, presses, whole, held, bySpot }) {
  const [first, last] = [Promise.withResolvers(), Promise.withResolvers()];
  let verdict = { stage: "unseen" };
  let count2 = 0;
  let mayLeave = window !== top;
  let press;
  function hitOf(event) {
    const outer = event.composedPath().find((one) => one instanceof Element);
    return bySpot || !outer || !isHost(outer) ? outer : target.hitAt(event.clientX, event.clientY, outer);
  }
  function isHost(element) {
    return shadowOf(element) || target.roots().some(({ host }) => host === element);
  }
  function faultAt(hit) {
    return pass(() => {
      if (!bySpot)
        return target.fault({ shown: true, enabled: true }) ?? (target.accepts(hit) ? void 0 : target.coveredBy(hit));
      const control = hit && controlAround(hit);
      const isSame = !control || control === target.control || holds(control, target.element);
      return isSame ? void 0 : target.coveredBy(hit);
    });
  }
  function followRemoval(element) {
    const line2 = new Set();
    let node = element;
    for (; node; node = node instanceof ShadowRoot ? node.host : (node?.tabrelayIsForm ? pastFields(node) : node).parentNode) line2.add(node);
    let wasRemoved = false;
    const note = (records) => wasRemoved ||= records.some(({ removedNodes }) => [...removedNodes].some((one) => line2.has(one)));
    const observer = new MutationObserver(note);
    for (const one of line2) observer.observe(one, { childList: true });
    pastFields(lifted.signal).addEventListener("abort", () => observer.disconnect());
    return () => note(observer.takeRecords());
  }
  function conclude(reached) {
    verdict = reached;
    first.resolve(verdict);
    if (verdict.stage !== "pressed") last.resolve(verdict);
    tellBeforeLeaving();
  }
  function tellBeforeLeaving() {
    if (mayLeave && verdict.stage === "done" && !verdict.fault)
      dispatchEvent(new CustomEvent(COMPLETED_EVENT, { detail: id }));
  }
  function pressing(event) {
    if (press?.release) endPress();
    if (verdict.stage === "cut") return stopEvent(event);
    if (!press) {
      const hit = hitOf(event);
      const fault = bySpot && count2 ? void 0 : faultAt(hit);
      if (fault || !hit) {
        stopEvent(event);
        return conclude({ stage: count2 ? "cut" : "stopped", fault });
      }
      count2 += 1;
      listenFirst().lastPressed = hit;
      press = { hit, events: [], answered: false, wasRemoved: followRemoval(hit) };
      conclude({ stage: whole ? "pressed" : "done" });
    }
    const present5 = press;
    present5.events.push(event);
    if (!whole) return;
    const look2 = () => present5.answered ||= target.fault({ shown: true, enabled: true }) !== void 0;
    afterPage(event, look2, lifted.signal);
  }
  function releasing(event) {
    if (!count2) return stopEvent(event);
    if (!press) return;
    const present5 = press;
    if (!present5.release) {
      present5.release = event;
      setTimeout(() => press === present5 && endPress());
      const hit = hitOf(event);
      const isCaptured = event instanceof PointerEvent && (hit?.tabrelayIsForm ? pastFields(hit) : hit)?.hasPointerCapture(event.pointerId);
      if (whole) present5.missed = faultAt(isCaptured ? present5.hit : hit);
    }
    if (!present5.missed) return;
    stopEvent(event);
    const isThere = present5.missed.state !== "stale" && pastFields(present5.hit).isConnected;
    pastFields((isThere ? present5.hit : document.documentElement)).dispatchEvent(copyOf(event, event.type));
  }
  function clicking(event) {
    const [down] = press?.events ?? [];
    const isAbandoned = held && down && Math2.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 2;
    if (isAbandoned || !count2) return stopEvent(event);
    if (!press || !whole) return;
    const fault = press.missed ? void 0 : target.fault({});
    if (fault && pastFields(target.element).isConnected) press.missed = fault;
    if (press.missed) stopEvent(event);
    endPress(!press.missed);
  }
  function endPress(clicked = false) {
    const ended = press;
    press = void 0;
    if (!ended?.release || !whole) return;
    const { missed, hit, release } = ended;
    const isClaimed = ended.events.some((event) => event.defaultPrevented);
    const isWhole = clicked || !missed && (hit?.tabrelayIsForm ? pastFields(hit) : hit).isConnected && !ended.wasRemoved();
    const fault = isWhole ? void 0 : target.fault({ shown: true, enabled: true });
    if (fault) {
      const isAnother = fault.state === "stale" && pastFields(target.element).isConnected;
      const isAnswer = !isAnother && count2 === presses && (ended.answered || isClaimed || !missed);
      return conclude({ stage: isAnswer ? "done" : "cut", fault });
    }
    conclude({ stage: count2 < presses ? "pressed" : "done" });
    if (isWhole) return;
    const opensMenu = isClaimed || pastFields(target.element).closest("[aria-haspopup], [aria-expanded]");
    if (missed && opensMenu && target.liesAt(release.clientX, release.clientY)) return;
    const receiver = (hit?.tabrelayIsForm ? pastFields(hit) : hit).isConnected ? hit : target.element;
    (receiver?.tabrelayIsForm ? pastFields(receiver) : receiver).dispatchEvent(copyOf(release, "click"));
    if (count2 === 2) (receiver?.tabrelayIsForm ? pastFields(receiver) : receiver).dispatchEvent(copyOf(release, "dblclick"));
  }
  function copyOf(event, type) {
    const { clientX, clientY, screenX, screenY, button, ctrlKey, shiftKey, altKey, metaKey } = event;
    const init = { clientX, clientY, screenX, screenY, button, ctrlKey, shiftKey, altKey, metaKey };
    const Kind = type === "mouseup" || type === "dblclick" ? MouseEvent : PointerEvent;
    const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, detail: type === "pointerup" ? 0 : count2 };
    return new Kind(type, { ...init, ...pointer, bubbles: true, cancelable: true, composed: true, view: window });
  }
  function handle(event) {
    if (verdict.stage === "stopped" || verdict.stage === "cut") stopEvent(event);
    else if (event.type.endsWith("down")) pressing(event);
    else if (event.type.endsWith("up")) releasing(event);
    else if (event.type === "click") clicking(event);
    else if (event.type === "dblclick" && whole && !target.accepts(hitOf(event))) stopEvent(event);
  }
  function finish() {
    if (press?.release) endPress();
    lifted.abort();
    first.resolve(verdict);
    last.resolve(verdict);
  }
  const lifted = new AbortController();
  const beginLeaving = () => (mayLeave = true, tellBeforeLeaving());
  pastFields(globalThis.navigation)?.addEventListener("navigate", beginLeaving, { signal: lifted.signal });
  setGuard({ id, handle, finish, verdict: () => verdict, first: first.promise, last: last.promise });
}

// src/page/action/aim.ts
var PLACES = [
  ["center", "center"],
  ["end", "end"],
  ["start", "start"],
  ["center", "end"],
  ["end", "center"],
  ["center", "start"],
  ["start", "center"],
  ["end", "start"],
  ["start", "end"],
  ["center", "center"]
];
function placeInView(node) {
  const range2 = document.createRange();
  range2.selectNodeContents(node);
  return JSON.stringify(pastFields((node instanceof Element ? node : range2)).getBoundingClientRect());
}
function isHovered(node) {
  return !(node?.tabrelayIsForm ? pastFields(node) : node).isConnected || pastFields((node instanceof Element ? node : (node?.tabrelayIsForm ? pastFields(node) : node).parentElement))?.matches(":hover") !== false;
}
function frameIsHovered(node) {
  return pastFields((node?.tabrelayIsForm ? pastFields(node) : node).ownerDocument)?.querySelector(":hover") !== null;
}
function obstacleAt(element, point) {
  const hit = (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode().elementFromPoint(point.x, point.y);
  return hit === element ? void 0 : hit ? label(hit) : "the edge of the window";
}
function pointsIn(boxes) {
  const shares = [0.5, 0.15, 0.85, 0.32, 0.68, 0.03, 0.97];
  return boxes.flatMap((box) => {
    const [left, top2] = [Math2.max(box.left, 0), Math2.max(box.top, 0)];
    const [width, height] = [Math2.min(box.right, innerWidth) - left, Math2.min(box.bottom, innerHeight) - top2];
    if (width <= 0 || height <= 0) return [];
    return [0.5, 0.15, 0.85].flatMap(
      (down) => shares.map((along) => ({ x: left + width * along, y: top2 + height * down }))
    );
  });
}
function isAnimated(target) {
  const moves = /^(transform|translate|scale|rotate|left|top|right|bottom|inset|margin|(min|max)?(width|height))/i;
  return [document, ...target.roots()].flatMap((root) => (root?.tabrelayIsForm ? pastFields(root) : root).getAnimations()).some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    if (!(effect?.tabrelayIsForm ? pastFields(effect) : effect).target || effect.getComputedTiming().endTime === Infinity) return false;
    if (!holds((effect?.tabrelayIsForm ? pastFields(effect) : effect).target, target.element)) return false;
    return effect.getKeyframes().some((frame) => Object2.keys(frame).some((property) => moves.test(property)));
  });
}
async function aim(node, { key, enabled, motion, scrollsClear, gesture }) {
  const target = targetOf(node, key);
  let moved = false;
  if (motion === "watch") {
    const place = async () => {
      await nextFrame(200);
      return JSON.stringify(target.ownBoxes());
    };
    moved = await place() !== await place();
  }
  const look2 = () => {
    const fault = target.fault({ shown: true, enabled });
    if (fault) return { fault };
    if (moved || motion !== "ignore" && isAnimated(target)) return { fault: { state: "moving" } };
    let middle;
    for (const boxes of [target.wordBoxes, target.ownBoxes, target.standInBoxes]) {
      const points = pointsIn(boxes());
      middle ??= points[0];
      const point = points.find(({ x, y }) => target.accepts(target.hitAt(x, y)));
      if (point) return { point };
    }
    if (!middle && !target.ownBoxes().some((box) => box.width && box.height)) return { fault: { state: "hidden" } };
    return { fault: target.coveredBy(middle && target.hitAt(middle.x, middle.y)), middle };
  };
  let seen = pass(look2);
  for (const place of scrollsClear ? PLACES.keys() : []) {
    if (!("fault" in seen) || seen.fault.state !== "covered") break;
    scrollToPlace(node, place);
    seen = pass(look2);
  }
  if (gesture && "point" in seen) guard(target, gesture);
  return { ...seen, label: label(node), listensLate: listenFirst().isLate };
}
function aimAtSpot(node, gesture) {
  const target = targetOf(node, void 0);
  const fault = target.control && target.fault({ enabled: true });
  if (!fault) guard(target, gesture);
  return { fault, label: label(target.control ?? node), passesOn: passesPressOn(node) };
}
function faultOf(node, key, needs) {
  return pass(() => ({ fault: targetOf(node, key).fault(needs), label: label(node) }));
}
function middleOf(node, key) {
  const target = targetOf(node, key);
  return { fault: target.fault({ shown: true }), point: pointsIn(target.ownBoxes())[0] };
}
function scrollToPlace(node, place) {
  const [block, inline] = PLACES[place] ?? [];
  const element = node instanceof Element ? node : (node?.tabrelayIsForm ? pastFields(node) : node).parentElement;
  const drawn = element instanceof HTMLAreaElement ? imageOfArea(element) : element;
  if (block) (drawn?.tabrelayIsForm ? pastFields(drawn) : drawn)?.scrollIntoView({ block, inline, behavior: "instant" });
}
function passesPressOn(node) {
  return /^(IFRAME|FRAME|EMBED|OBJECT|HTML)$/.test((node?.tabrelayIsForm ? pastFields(node) : node).nodeName);
}

// src/page/action/long-lists.ts
var FEWEST_ROWS2 = 30;
var LONGEST_ROW = 5e3;
var UNTOLD = /<(\w+-|select|textarea|i?frame|input(?![^>]* type="(checkbox|hidden)"))/;
function hash(text) {
  let sum = 2166136261;
  for (let at = 0; at < text.length; at++) sum = Math2.imul(sum ^ text.charCodeAt(at), 16777619);
  return sum;
}
function thinningLongLists(known, mostRows) {
  const lists = new Map2();
  const keys = [];
  const omitted = { repeated: 0, unwanted: 0 };
  const omits = (row, holder) => {
    if (holder.tag !== "tbody" && holder.tag !== "ul") return false;
    if (!lists.has(holder)) {
      const hasTicks = pastFields(holder.element).querySelector(":checked") !== null;
      lists.set(holder, isLongAndPlain(holder) ? { room: mostRows, hasTicks } : void 0);
    }
    const list = lists.get(holder);
    const markup = list && `${(row?.tabrelayIsForm ? pastFields(row) : row).getAttribute("class")} ${(row?.tabrelayIsForm ? pastFields(row) : row).getHTML()}`;
    if (!markup || markup.length > LONGEST_ROW) return false;
    const key = hash(markup);
    const isTold = !UNTOLD.test(markup) && !(list.hasTicks && (row?.tabrelayIsForm ? pastFields(row) : row).querySelector(":checked"));
    if (!(row?.tabrelayIsForm ? pastFields(row) : row).checkVisibility()) return false;
    if (isTold) keys.push(key);
    const reason = isTold && known.has(key) ? "repeated" : list.room-- <= 0 ? "unwanted" : void 0;
    if (reason) omitted[reason] += 1;
    return reason !== void 0;
  };
  return { omits, keys, omitted };
}
function isLongAndPlain({ element, sight: { display } }) {
  if ((element?.tabrelayIsForm ? pastFields(element) : element).childElementCount < FEWEST_ROWS2 || display !== "block" && display !== "table-row-group") return false;
  return !(element?.tabrelayIsForm ? pastFields(element) : element).querySelector(":scope > [style], :scope > tr > [rowspan]");
}

// src/page/action/messages.ts
var DIALOG2 = "dialog, [role=dialog], [role=alertdialog]";
var ALERT = `${DIALOG2}, [role=alert], [role=status], [aria-live=assertive], [aria-live=polite]`;
var FIELD3 = "input:not([type=hidden], [type=submit], [type=button]), select, textarea";
var INVALID = "[aria-invalid=true], :is(input, select, textarea).is-invalid";
var CLASSED = "error success flash alert toast notice messagelist invalid-feedback".split(" ").map((word) => `[class*=${word} i]`).join();
var MESSAGE_CLASS = /(^|[-_])(errors?|success|flash|alert|toast|notice)($|[-_])|^(error(note|list)|messagelist|invalid-feedback)$/i;
var LOOK_CLASS = /^(text|bg|btn|button|border|badge|label|icon|octicon|fa|no)-/i;
var LONGEST_MESSAGE = 600;
var MOST_EXAMINED = 300;
var MOST_FOUND = 12;
function findMessages() {
  const found = [];
  const add = (element, isField2) => {
    if (!found.some((known) => holds(known.element, element))) found.push({ element, isField: isField2 });
  };
  for (const element of [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll(`${ALERT}, ${INVALID}, ${CLASSED}`)].slice(0, MOST_EXAMINED)) {
    if (found.length >= MOST_FOUND || !isShown(element)) continue;
    const classes = [...(element?.tabrelayIsForm ? pastFields(element) : element).classList].filter((name) => MESSAGE_CLASS.test(name) && !LOOK_CLASS.test(name));
    const fields = (element?.tabrelayIsForm ? pastFields(element) : element).matches(FIELD3) ? [element] : [...(element?.tabrelayIsForm ? pastFields(element) : element).querySelectorAll(FIELD3)].filter(isShown);
    if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(DIALOG2)) add(element, false);
    else if ((element?.tabrelayIsForm ? pastFields(element) : element).matches(INVALID)) add(element, true);
    else if (fields.length) {
      const isWrong = fields.length <= 2 && classes.some((name) => /error/i.test(name));
      if (isWrong) for (const field of fields) add(field, true);
    } else if (isShort(element) && ((element?.tabrelayIsForm ? pastFields(element) : element).matches(ALERT) || classes.length && standsAlone(element)))
      add(element, false);
  }
  return found;
}
function isShort(element) {
  const { length } = (element?.tabrelayIsForm ? pastFields(element) : element).textContent.replace(/\s+/g, " ").trim();
  return length > 0 && length <= LONGEST_MESSAGE;
}
function standsAlone(element) {
  return !(element?.tabrelayIsForm ? pastFields(element) : element).closest("table, pre, code, nav") && !controlAround(element);
}

// src/page/action/arrival.ts
var MAIN = "main, [role=main]";
var SURROUNDINGS = /^(navigation|banner|contentinfo|complementary)$/;
var GROUPING2 = /^(row|listitem|article|dialog|alertdialog|alert|status)$/;
var MOST_ELEMENTS = 2e3;
var MOST_LINES = 20;
var FEW_LINES = 5;
var MESSAGE_LINES = 10;
var TEXT_CHARS2 = 200;
var SHORTEST_REPEAT = 3;
function listDocument(known = []) {
  if (!document.body || innerWidth <= 1 || innerHeight <= 1) return { changes: [], keys: [] };
  return pass(() => {
    const messages = findMessages();
    const main = [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll(MAIN)].find(isShown);
    const isLarge = (document?.tabrelayIsForm ? pastFields(document) : document).getElementsByTagName("*").length > MOST_ELEMENTS;
    const repeats = new Set(known);
    const { items, found, keys, omitted } = walkPage(main && isLarge ? main : void 0, repeats);
    const all = rowsOf2(items).filter(isWorthLine);
    const rest2 = all.filter(({ item }) => !messages.some(({ element }) => holds(element, item.node)));
    const inside = rest2.filter(({ inSurroundings }) => !inSurroundings);
    const [own, around] = [inside.filter(({ inMain }) => inMain), inside.filter(({ inMain }) => !inMain)];
    const content = all.some(({ inMain }) => inMain) ? [...own, ...around.filter(({ key }) => known.length && !repeats.has(key))] : around;
    const fresh = content.length + omitted.repeated > FEW_LINES ? withoutRepeats(content, repeats) : content;
    if (!fresh.length && !messages.length && omitted.repeated) return listDocument();
    const chosen2 = (fresh.length || messages.length ? fresh : content.length ? content : rest2).slice(0, MOST_LINES);
    const changes = wordMessages(messages);
    const isStart = !fresh.length || fresh.length === content.length && !omitted.repeated;
    const kind = window !== top ? "framed" : isStart ? "page" : "unlike";
    changes.push({
      kind,
      lines: linesOf4(chosen2),
      more: rest2.length - chosen2.length + omitted.repeated + omitted.unwanted,
      isPartial: isLarge || found.left < 0 || omitted.repeated + omitted.unwanted > 0
    });
    return { changes, keys: [...keys, ...all.map(({ key }) => key)] };
  });
}
function walkPage(root, known) {
  const { omits, keys, omitted } = thinningLongLists(known, MOST_LINES);
  return {
    ...root ? itemsOf(root, MOST_ELEMENTS, { omits }) : documentItems(MOST_ELEMENTS, { omits }),
    keys,
    omitted
  };
}
function listMessages() {
  return pass(() => wordMessages(findMessages()));
}
function wordMessages(messages) {
  return messages.map(({ element, isField: isField2 }) => {
    if (!isField2) {
      const rows = rowsOf2(itemsOf(element, MOST_ELEMENTS).items).filter(isWorthLine);
      return { kind: "alert", lines: linesOf4(rows.slice(0, MESSAGE_LINES)), more: rows.slice(MESSAGE_LINES).length };
    }
    return { kind: "alert", lines: [line(element) + ((element?.tabrelayIsForm ? pastFields(element) : element).ariaInvalid === "true" ? "" : " (marked as wrong)")] };
  });
}
function saysSomething({ role, name, interactive, details }) {
  return role !== "main" && !details.includes("(not read)") && (name !== "" || interactive || role === "iframe");
}
function isWorthLine({ item, outer }) {
  if (!saysSomething(item) || (item?.tabrelayIsForm ? pastFields(item) : item).role === "option" && pastFields(outer?.item)?.role === "combobox") return false;
  return item.interactive || (item?.tabrelayIsForm ? pastFields(item) : item).role === "iframe" || item.name !== outer?.item.name && /[^\s/|·›»]/.test(item.name);
}
function foldHeaders(items) {
  return items.map((item) => {
    const { role, children } = (item?.tabrelayIsForm ? pastFields(item) : item);
    const isHeader2 = role === "row" && children.length > 1 && children.every((cell) => (cell?.tabrelayIsForm ? pastFields(cell) : cell).role === "columnheader");
    if (isHeader2) return { ...item, name: children.map(({ name }) => name).join(" | "), children: [] };
    return { ...item, children: foldHeaders(children) };
  });
}
function rowsOf2(items) {
  const latest2 = [];
  return listed(foldHeaders(items), {}).map(({ item, level }) => {
    const outer = latest2[level - 1];
    const { role, name, details } = (item?.tabrelayIsForm ? pastFields(item) : item);
    const key = hash([outer?.place ?? 0, role, name, ...details.filter((one) => one !== "focused")].join("\n"));
    return latest2[level] = {
      item,
      outer,
      key,
      place: name && role !== "main" ? key : outer?.place ?? 0,
      inMain: role === "main" || (outer?.inMain ?? false),
      inSurroundings: SURROUNDINGS.test(role) || (outer?.inSurroundings ?? false)
    };
  });
}
function withoutRepeats(rows, known) {
  const kept3 = [];
  let run = [];
  for (const row of rows) {
    if (known.has(row.key)) run.push(row);
    else {
      kept3.push(...kept3.length && run.length < SHORTEST_REPEAT ? run : [], row);
      run = [];
    }
  }
  return kept3;
}
function linesOf4(rows) {
  const lines = [];
  const levels = new Map2();
  const write = (row) => {
    if (!row) return 0;
    const known = levels.get(row);
    if (known !== void 0) return known;
    const { item } = row;
    const level = write(row.outer);
    if (!saysSomething(item) && !GROUPING2.test((item?.tabrelayIsForm ? pastFields(item) : item).role)) return level;
    const details = item.details.filter((one) => !one.startsWith("href="));
    const short = { ...item, name: clip(item.name, TEXT_CHARS2), details };
    lines.push("  ".repeat(level) + format(short, refFor(item.node), false));
    levels.set(row, level + 1);
    return level + 1;
  };
  for (const row of rows) write(row);
  return lines;
}

// src/page/action/changes.ts
function listChangesUnlessNew(id, wantsListeners) {
  const watch2 = watchNamed(id);
  if (!watch2) return void 0;
  watch2.look();
  const { placed, flipped, hosts, madeClosedRoot } = watch2.seen;
  const come = [...placed].flatMap(([node, { wasThere }]) => !wasThere && node instanceof Element ? node : []);
  const mayHaveClosedRoot = (part) => isCustom(part) && !shadowOf(part) && !(part?.tabrelayIsForm ? pastFields(part) : part).firstElementChild;
  if (madeClosedRoot || come.some(mayHaveClosedRoot)) return "roots";
  const hasNewParts = hosts.size > 0 || come.length > 0 || [...flipped.values()].includes(false);
  return wantsListeners && hasNewParts ? "listeners" : wordChanges(watch2);
}
function listChanges(id) {
  const watch2 = watchNamed(id);
  watch2?.look();
  return watch2 && wordChanges(watch2);
}
function wordChanges(watch2) {
  const MOST_OF_A_KIND = 25;
  const MOST_EXAMINED2 = 400;
  const MOST_LINES2 = 30;
  const STATE = /^(aria-(checked|selected|expanded|pressed|disabled|invalid|current|valuenow|valuetext|label|sort|readonly)|disabled|open|readonly|required|href|alt|placeholder|role)$/;
  const ENDED = /^(aria-)?(selected|expanded|pressed|disabled|invalid|current|readonly|open)$/;
  const NO_MARK = "a, button, input, select, textarea, iframe, canvas, video, [tabindex], [contenteditable]";
  const PICTURE2 = "svg, img, i, [class*=icon i], [class*=check i]";
  const UNSEEN = /^(script|style|link|meta|template|noscript|title|textarea)$/;
  const { seen, visibility } = watch2;
  const changes = [];
  const counts = new Map2();
  const told = new Set();
  const said = new Set();
  const briefIn = new Set();
  const restyled = [];
  const nearest2 = (node, test) => {
    for (let at = node; at; at = parentOf(at)) if (test(at)) return at;
    return void 0;
  };
  const isAlert = (node) => node instanceof Element && (node?.tabrelayIsForm ? pastFields(node) : node).matches(ALERT);
  const isInUse = (alert) => isShown(alert) && ((alert?.tabrelayIsForm ? pastFields(alert) : alert).childElementCount > 0 || (alert?.tabrelayIsForm ? pastFields(alert) : alert).textContent.trim() !== "");
  const isTold = (node) => nearest2(node, (around) => told.has(around));
  function add(kind, spell) {
    const count2 = counts.get(kind) ?? 0;
    if (count2 >= MOST_OF_A_KIND) return void changes.push({ kind, lines: [], more: 1 });
    const change = { kind, ...spell() };
    const whole = change.lines.join("\n");
    if (!whole || kind !== "gone" && said.has(whole)) return;
    said.add(whole);
    counts.set(kind, count2 + 1);
    changes.push(change);
  }
  function formerText(root, parent) {
    if (parent instanceof Element && (UNSEEN.test((parent?.tabrelayIsForm ? pastFields(parent) : parent).localName) || isMasked(parent))) return "";
    let found = "";
    const stack = [root];
    for (let node, visits = 0; found.length < 200 && visits < 300 && (node = stack.pop()); visits++) {
      if (node instanceof Text) found += ` ${seen.texts.get(node) ?? node.data}`;
      if (!(node instanceof Element) || UNSEEN.test((node?.tabrelayIsForm ? pastFields(node) : node).localName)) continue;
      if (node !== root && !seen.flipped.has(node) && ((node?.tabrelayIsForm ? pastFields(node) : node).hasAttribute("hidden") || visibility.wasHidden(node)))
        continue;
      const marks = `${(node?.tabrelayIsForm ? pastFields(node) : node).getAttribute("style")} ${(node?.tabrelayIsForm ? pastFields(node) : node).getAttribute("class")}`;
      if (isMasked(node) || /text-security|mask|secret|password/i.test(marks)) continue;
      stack.push(...childrenOf(node).slice(0, 100).reverse());
    }
    return tidy(found);
  }
  function formerLine(node, text) {
    const frame = !text && node instanceof Element && ((node?.tabrelayIsForm ? pastFields(node) : node).matches("iframe") ? node : (node?.tabrelayIsForm ? pastFields(node) : node).querySelector("iframe"));
    if (frame) return [`iframe ${JSON.stringify(clip((frame?.tabrelayIsForm ? pastFields(frame) : frame).ariaLabel ?? (frame?.tabrelayIsForm ? pastFields(frame) : frame).getAttribute("title") ?? "", 80))}`];
    const role = node instanceof Element ? roleOf(node) : "";
    const given = node instanceof Element && ["aria-label", "alt", "placeholder"].map((name2) => (node?.tabrelayIsForm ? pastFields(node) : node).getAttribute(name2));
    const name = given && given.find(Boolean) || (isField(role) ? "" : text);
    return name || isInteractive(role) ? [`${role || "text"} ${JSON.stringify(clip(name, 80))}`] : [];
  }
  function listRefusedFields() {
    for (const field of seen.invalid) {
      if (!field.validationMessage || !((field?.tabrelayIsForm ? pastFields(field) : field).matches(":user-invalid") || field === focused())) continue;
      const why = isMasked(field) ? "" : `: ${JSON.stringify(clip(field.validationMessage, 150))}`;
      add("alert", () => ({ lines: [`${line(field)} is not valid${why}`] }));
    }
  }
  function listFields() {
    const fields = new Set(seen.edited);
    for (const [field, was] of seen.values) if (watch2.stateOf(field) !== was) fields.add(field);
    for (const node of [...seen.texts.keys(), ...seen.placed.keys()].slice(0, MOST_EXAMINED2)) {
      if (!pastFields((node?.tabrelayIsForm ? pastFields(node) : node).parentElement)?.isContentEditable) continue;
      const editor = nearest2(
        node,
        (around) => around instanceof HTMLElement && !pastFields((around?.tabrelayIsForm ? pastFields(around) : around).parentElement)?.isContentEditable
      );
      if (editor instanceof Element) fields.add(editor);
    }
    for (const field of fields) {
      const shown = [field, ...field instanceof HTMLInputElement && field.labels || []].find(isShown);
      if (!shown || seen.placed.get(field)?.wasThere === false || !describe2(shown).interactive) continue;
      const isEmptied = isField(roleOf(field)) && !valueOf(field);
      const isOpenList = roleOf(field) === "listbox" && field instanceof HTMLSelectElement;
      const suffix = isOpenList ? ` value=${JSON.stringify(clip(valueOf(field), 200))}` : isEmptied ? " (empty)" : "";
      add("field", () => ({ lines: [line(shown) + suffix] }));
      told.add(field);
    }
  }
  function listParts() {
    const gone = new Map2();
    const came = new Set([...seen.hosts].filter((host) => isOnPage(host) && isShown(host)));
    const moved = [];
    let examined = 0;
    const marked = new Map2();
    const noteMark = (node, parent, what) => {
      const isMark = node instanceof Element && !isInteractive(roleOf(node)) && !(node?.tabrelayIsForm ? pastFields(node) : node).matches(`${NO_MARK}, :has(${NO_MARK})`);
      const control = isMark && parent && isShown(parent) ? controlAround(parent) : void 0;
      const isPicture = isMark && ((node?.tabrelayIsForm ? pastFields(node) : node).matches(PICTURE2) || (node?.tabrelayIsForm ? pastFields(node) : node).querySelector(PICTURE2));
      if (control && isPicture) marked.set(control, (marked.get(control) ?? what) === what ? what : "changed");
      return control !== void 0;
    };
    const went = (node, parent) => {
      if (examined++ > MOST_EXAMINED2) return void changes.push({ kind: "gone", lines: [], more: 1 });
      const text = formerText(node, parent);
      if (!text && noteMark(node, parent ?? parentOf(node), "went")) return;
      gone.set(text, [...gone.get(text) ?? [], node]);
    };
    for (const [node, { wasThere, parent }] of seen.placed) {
      const holder = parent instanceof ShadowRoot ? parent.host : parent;
      if (isOnPage(node)) {
        if (node instanceof Element && wasThere) moved.push(node);
        else if (node instanceof Element) came.add(node);
      } else if (!isOnPage(holder) || !isShown(holder) || isTold(holder) || UNSEEN.test((node?.tabrelayIsForm ? pastFields(node) : node).nodeName.toLowerCase()))
        continue;
      else if (!wasThere) brief(node, holder);
      else if (node instanceof Element && (seen.flipped.get(node) ?? !visibility.wasHidden(node))) went(node, holder);
      else if (node instanceof Text && !(holder?.tabrelayIsForm ? pastFields(holder) : holder).textContent?.trim()) went(node, holder);
    }
    for (const [element, wasShown] of seen.flipped) {
      if (!isOnPage(element) || wasShown !== (visibility?.tabrelayIsForm ? pastFields(visibility) : visibility).hidden.has(element)) {
        if (!wasShown && isOnPage(element)) brief(element);
      } else if (!wasShown) came.add(element);
      else if (!nearest2(element, (around) => came.has(around))) went(element);
    }
    const outermost = [...came].filter((node) => !nearest2(node, (around) => around !== node && came.has(around)));
    const alertsFirst = [...outermost.filter(isAlert), ...outermost.filter((node) => !isAlert(node))];
    for (const [at, node] of alertsFirst.entries()) {
      if (at > MOST_EXAMINED2) changes.push({ kind: "appeared", lines: [], more: 1 });
      if (at > MOST_EXAMINED2 || isTold(node) || !isShown(node)) continue;
      if (node === document.body || (node?.tabrelayIsForm ? pastFields(node) : node).matches(MAIN) || (node?.tabrelayIsForm ? pastFields(node) : node).querySelector(MAIN)) {
        for (const change of listDocument().changes) add(change.kind, () => change);
        told.add(node);
        continue;
      }
      const text = formerText(node);
      if (!text && noteMark(node, parentOf(node), "came")) continue;
      const isRedrawn = text !== "" && text.length < 200 && gone.get(text)?.pop() !== void 0;
      if (isRedrawn) {
        if (seen.placed.has(node)) add("redrawn", () => subtree(node, { maxLines: MOST_LINES2 }));
        told.add(node);
        continue;
      }
      const holdsAlert = nearest2(node, isAlert) || [...(node?.tabrelayIsForm ? pastFields(node) : node).querySelectorAll(ALERT)].some(isInUse);
      const beside = [(node?.tabrelayIsForm ? pastFields(node) : node).previousSibling, (node?.tabrelayIsForm ? pastFields(node) : node).nextSibling];
      const hasNewText = beside.some((other) => other instanceof Text && seen.placed.has(other) && other.data.trim());
      const block = blockAround(hasNewText && parentOf(node) || node);
      const isShort2 = (block?.tabrelayIsForm ? pastFields(block) : block).childNodes.length <= 10 && ((block?.tabrelayIsForm ? pastFields(block) : block).textContent ?? "").length < 300;
      const isInLine = isShort2 && (hasNewText || !pastFields(describe2(node)).role);
      const part = isInLine ? block : node;
      add(holdsAlert ? "alert" : "appeared", () => subtree(part, { maxLines: MOST_LINES2 }));
      told.add(part);
    }
    for (const [control, what] of marked) {
      const hasNewState = [...(seen?.tabrelayIsForm ? pastFields(seen) : seen).attributes.get(control)?.keys() ?? []].some((name) => STATE.test(name));
      if (isTold(control) || hasNewState) continue;
      const suffix = describe2(control).details.includes("ticked") ? "" : ` (a mark in it ${what})`;
      add("changed", () => ({ lines: [line(control) + suffix] }));
    }
    for (const [text, nodes] of gone) for (const node of nodes) add("gone", () => ({ lines: formerLine(node, text) }));
    for (const node of moved) if (!isTold(node) && isShown(node)) add("moved", () => ({ lines: [line(node)] }));
  }
  function brief(node, parent) {
    if (node instanceof Text && parent && briefIn.has(parent)) return;
    if (parent) briefIn.add(parent);
    add("brief", () => {
      const text = formerText(node, parent);
      return { lines: text && !((parent?.tabrelayIsForm ? pastFields(parent) : parent)?.textContent ?? "").includes(text) ? formerLine(node, text) : [] };
    });
  }
  function listTexts() {
    const holders = new Map2();
    const note = (holder, was, is) => {
      const known = (holder && holders.get(holder)) ?? { was: "", is: "" };
      if (holder) holders.set(holder, { was: known.was + was, is: known.is + is });
    };
    for (const [node, was] of seen.texts) {
      if (node instanceof Text && isOnPage(node) && !seen.placed.has(node)) note(parentOf(node), was, node.data);
    }
    for (const [node, { wasThere, parent }] of seen.placed) {
      if (!(node instanceof Text)) continue;
      const holder = parent instanceof ShadowRoot ? parent.host : parent;
      note(holder, wasThere ? seen.texts.get(node) ?? node.data : "", isOnPage(node) ? node.data : "");
    }
    for (const [holder, { was, is }] of holders) {
      if (tidy(was) === tidy(is) || !isShown(holder) || isTold(holder)) continue;
      const block = controlAround(holder) ?? blockAround(holder);
      const part = (block?.tabrelayIsForm ? pastFields(block) : block).childNodes.length > 30 || ((block?.tabrelayIsForm ? pastFields(block) : block).textContent ?? "").length > 1e3 ? holder : block;
      const kind = nearest2(holder, isAlert) ? "alert" : tidy(was) ? "changed" : "appeared";
      add(kind, () => subtree(part, { maxLines: 8 }));
      told.add(part);
    }
  }
  function listStates() {
    for (const [element, old] of [...(seen?.tabrelayIsForm ? pastFields(seen) : seen).attributes].slice(0, 5 * MOST_EXAMINED2)) {
      const names2 = [...old].filter(([name, was]) => (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name) !== was).map(([name]) => name);
      if (!names2.length || !isShown(element) || isTold(element)) continue;
      const isBar = (element?.tabrelayIsForm ? pastFields(element) : element).matches("progress, meter") && names2.includes("value");
      if (!isBar && !names2.some((name) => STATE.test(name))) {
        const looks = seen.changedBefore.has(element) ? /^(class|src|data-state)$/ : /^(class|style|src|data-state)$/;
        if (names2.some((name) => looks.test(name))) restyled.push(element);
        continue;
      }
      const isOff = (value) => value === null || value === "false";
      const ended = names2.filter(
        (name) => ENDED.test(name) && !isOff(old.get(name)) && isOff((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute(name))
      );
      const suffix = ended.length ? ` (no longer ${ended.join(", ").replaceAll("aria-", "")})` : "";
      const subject2 = element instanceof HTMLDetailsElement && (element?.tabrelayIsForm ? pastFields(element) : element).querySelector("summary") || element;
      if (element instanceof HTMLDetailsElement && element.open && names2.includes("open"))
        add("changed", () => subtree(element, { maxLines: MOST_LINES2 }));
      else if (roleOf(subject2)) add("changed", () => ({ lines: [line(subject2) + suffix] }));
    }
  }
  function listStyles() {
    if (changes.length) return;
    for (const element of restyled.slice(0, 3)) {
      const [was, is] = [(seen?.tabrelayIsForm ? pastFields(seen) : seen).attributes.get(element)?.get("class"), (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("class") ?? ""];
      const gained = was === void 0 ? [] : is.split(/\s+/).filter((name) => name && !was?.split(/\s+/).includes(name));
      const suffix = gained.length ? ` (new class ${JSON.stringify(clip(gained.join(" "), 60))})` : "";
      add("restyled", () => ({ lines: [line(element) + suffix] }));
    }
  }
  function listNotes() {
    const note = (line2) => changes.push({ kind: "note", lines: [line2] });
    const [focus, last] = [focused(), [...seen.touched].at(-1)];
    if (focus && focus !== (seen?.tabrelayIsForm ? pastFields(seen) : seen).focus && focus !== document.body && (focus?.tabrelayIsForm ? pastFields(focus) : focus).localName !== "iframe" && !told.has(focus)) {
      const isListed = said.size < 4 && [...said].some((lines) => lines.length < 400 && lines.includes(`[${refFor(focus)}]`));
      const isPressed = last !== void 0 && holds(focus, last) && !seen.keyed;
      if (!isListed && (!isPressed || isField(roleOf(focus)))) note(`The focus is on ${line(focus)}`);
    }
    const selection = String(getSelection());
    if (selection.trim() && selection !== seen.selection) {
      const range2 = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : void 0;
      const shown = range2 && !range2.collapsed ? textOf(range2.commonAncestorContainer, 2e3) : "";
      const start = clip(tidy(selection), 100);
      const isPlain = shown.includes(start.replace(/…$/, ""));
      note(isPlain ? `Selected: ${JSON.stringify(start)}` : `${selection.length} characters are selected.`);
    }
    for (const element of seen.wheeled ? [] : [...seen.scrolled].slice(0, 2)) {
      if (!isOnPage(element) || told.has(element) || isField(roleOf(element))) continue;
      const name = element === document.scrollingElement ? "The page" : label(element);
      note(`${name} scrolled to ${Math2.round((element?.tabrelayIsForm ? pastFields(element) : element).scrollTop)} pixels from its top.`);
    }
    if (!changes.length && window === top && (document?.tabrelayIsForm ? pastFields(document) : document).title !== (seen?.tabrelayIsForm ? pastFields(seen) : seen).title) note("The tab's title changed.");
    if (!changes.length && !seen.keyed && last instanceof HTMLSelectElement)
      note("The browser draws the choices of this list itself. Use form_input to choose one.");
    if (!changes.length && last && /^(canvas|video|embed|object)$/.test((last?.tabrelayIsForm ? pastFields(last) : last).localName))
      note(`No text or control changed. Take a screenshot to see what the <${(last?.tabrelayIsForm ? pastFields(last) : last).localName}> shows.`);
  }
  pass(() => {
    for (const list of [listRefusedFields, listFields, listParts, listTexts, listStates, listNotes, listStyles]) list();
  });
  if (visibility.isLarge()) changes.push({ kind: "unwatched", lines: [] });
  return changes;
}

// src/page/action/loaded.ts
async function drawnAfterLoad() {
  const awaitFirstFrame = globalThis.tabrelayEarly?.awaitFirstFrame;
  if (globalThis.tabrelayEarly) globalThis.tabrelayEarly.awaitFirstFrame = void 0;
  const first = await awaitFirstFrame?.();
  return first === "current" || await followNextFrame()() === "current" && first !== "overtaken";
}

// src/page/action/scroll.ts
var measureMarked;
function panelsAround(node, axis) {
  const page = document.scrollingElement ?? document.documentElement;
  const overflow = (one) => getComputedStyle(one)[axis === "x" ? "overflowX" : "overflowY"];
  const hasMore = (one) => axis === "x" ? (one?.tabrelayIsForm ? pastFields(one) : one).scrollWidth > (one?.tabrelayIsForm ? pastFields(one) : one).clientWidth + 1 : (one?.tabrelayIsForm ? pastFields(one) : one).scrollHeight > (one?.tabrelayIsForm ? pastFields(one) : one).clientHeight + 1;
  const outermost = overflow(document.documentElement) === "visible" ? document.body : document.documentElement;
  const panels = [];
  for (let at = node instanceof Element ? node : node && parentOf(node); at; at = parentOf(at)) {
    if (at !== outermost && at !== document.documentElement && /auto|scroll/.test(overflow(at)) && hasMore(at))
      panels.push(at);
  }
  const isLocked = outermost && /hidden|clip/.test(overflow(outermost));
  return hasMore(page) && !isLocked ? [...panels, page] : panels;
}
function wheelPointFor(node, axis) {
  const target = targetOf(node, void 0);
  const [panel] = panelsAround(node, axis);
  const isPage = !panel || panel === document.scrollingElement;
  const find = () => {
    const area = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : (panel?.tabrelayIsForm ? pastFields(panel) : panel).getBoundingClientRect();
    const fits = ({ x, y }, own2) => {
      const hit = target.hitAt(x, y);
      if (!hit || (own2 ? !holds(target.element, hit) : (hit?.tabrelayIsForm ? pastFields(hit) : hit).localName === "iframe")) return false;
      return panelsAround(hit, axis)[0] === panel;
    };
    const own = pointsIn(target.ownBoxes()).find((point2) => fits(point2, true));
    return own ?? (panel && pointsIn([area]).find((point2) => fits(point2, false)));
  };
  const point = find();
  if (point) return point;
  pastFields((isPage ? target.element : panel)).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return find();
}
function wheelPointForPage(axis) {
  const { hitAt } = targetOf(document.documentElement, void 0);
  const middle = { x: innerWidth / 2, y: innerHeight / 2 };
  const spots = pointsIn([new DOMRect(0, 0, innerWidth, innerHeight)]).map((point) => {
    const hit = hitAt(point.x, point.y);
    const panel = (hit?.tabrelayIsForm ? pastFields(hit) : hit)?.localName === "iframe" ? hit : panelsAround(hit, axis)[0];
    const isPage = panel === document.scrollingElement;
    const area = isPage ? innerWidth * innerHeight : ((panel?.tabrelayIsForm ? pastFields(panel) : panel)?.clientWidth ?? 0) * ((panel?.tabrelayIsForm ? pastFields(panel) : panel)?.clientHeight ?? 0);
    return { point, area };
  });
  if ((spots[0]?.area ?? 0) > innerWidth * innerHeight / 4) return middle;
  return spots.reduce((best2, spot) => spot.area > best2.area ? spot : best2, { point: middle, area: 0 }).point;
}
function markPanels(node, axis) {
  countInput();
  const offset = (panel) => axis === "x" ? (panel?.tabrelayIsForm ? pastFields(panel) : panel).scrollLeft : (panel?.tabrelayIsForm ? pastFields(panel) : panel).scrollTop;
  const marks = panelsAround(node, axis).map((panel) => ({ panel, from: offset(panel) }));
  measureMarked = () => marks.map(({ panel, from }) => {
    const { role, name } = pastFields(describe2(panel));
    const named = `${role || "panel"}${name && ` ${JSON.stringify(clip(name, 60))}`}`;
    return {
      panel: panel === document.scrollingElement ? "" : `${named} [${refFor(panel)}]`,
      by: Math2.round(offset(panel) - from),
      at: Math2.abs(Math2.round(offset(panel))),
      most: axis === "x" ? (panel?.tabrelayIsForm ? pastFields(panel) : panel).scrollWidth - (panel?.tabrelayIsForm ? pastFields(panel) : panel).clientWidth : (panel?.tabrelayIsForm ? pastFields(panel) : panel).scrollHeight - (panel?.tabrelayIsForm ? pastFields(panel) : panel).clientHeight
    };
  });
}
function measurePanels() {
  const travels = measureMarked?.() ?? [];
  measureMarked = void 0;
  return travels;
}

// src/page/covers.ts
var COVER = { filter: "contrast(0)", boxShadow: "inset 0 0 0 999px gray", color: "transparent" };
var LONGEST_MS2 = 6e4;
var covers = [];
function coverSecrets() {
  const wereBare = cover(inputsIn(document, shadowOf));
  return !dispatchEvent(new Event(COVER_EVENT, { cancelable: true })) || wereBare;
}
function uncoverSecrets() {
  uncover();
  dispatchEvent(new Event(UNCOVER_EVENT));
}
function cover(fields) {
  const bare = fields.filter(showsSecret);
  for (const field of bare) covers.push((field?.tabrelayIsForm ? pastFields(field) : field).animate([COVER, COVER], LONGEST_MS2));
  return bare.length > 0;
}
function uncover() {
  for (const animation of covers.splice(0)) animation.cancel();
}
function showsSecret(field) {
  if (!field.value || !/^(text|tel|number|search|email|url)$/.test(field.type) || !isMasked(field)) return false;
  const style = getComputedStyle(field);
  return (field?.tabrelayIsForm ? pastFields(field) : field).checkVisibility() && !masksText(style) && style.filter !== COVER.filter;
}

// src/page/debug/naming.ts
var MOST_PARTS = 4;
var LONGEST_SELECTOR = 50;
function selectorOf(element) {
  const id = (element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("id");
  const parts = [
    ...id ? [`#${CSS.escape(id)}`] : [],
    ...[...(element?.tabrelayIsForm ? pastFields(element) : element).classList].map((name) => `.${CSS.escape(name)}`)
  ];
  const add = (selector, part) => selector.length + part.length > LONGEST_SELECTOR ? selector : selector + part;
  return parts.slice(0, MOST_PARTS).reduce(add, (element?.tabrelayIsForm ? pastFields(element) : element).localName.slice(0, LONGEST_SELECTOR));
}
function identify(element) {
  const [words] = / ".*"$/.exec(label(element).replace(/^<.*?>/, "")) ?? [""];
  return `${selectorOf(element)}${words.length > 34 ? `${words.slice(0, 32).toWellFormed()}\u2026"` : words} [${refFor(element)}]`;
}

// src/page/debug/obstacles.ts
var VEILS = {
  transparent: { words: "is transparent", properties: ["opacity", "filter"] },
  boxed: {
    words: "has no room, and cuts off what is in it",
    properties: ["overflow", "height", "max-height", "width"]
  },
  away: {
    words: "is placed where no scrolling reaches",
    properties: ["position", "inset", "transform", "translate", "margin"]
  },
  erased: {
    words: "is clipped away, scaled to nothing or placed outside the window",
    properties: ["clip", "clip-path", "transform", "scale", "position", "inset"]
  }
};
var culprits = [];
function culpritOf(index) {
  return culprits[index];
}
function obstaclesOf(element, spot) {
  return pass(() => {
    const chain = [];
    for (let at = element; at; at = parentOf(at)) chain.push(at);
    const [hidden, locked] = [whyHidden(element, chain), whyLocked(element, chain)];
    const isHit = !hidden.length && !locked.some(({ stopsPointer }) => stopsPointer);
    const { finding, point } = isHit ? reach(element, chain, spot) : {};
    const findings = [...hidden, ...locked, ...finding ? [finding] : []];
    culprits = findings.map(({ culprit }) => culprit);
    return { obstacles: findings.map(({ reason, properties }) => ({ reason, properties })), point };
  });
}
function subject(culprit, element) {
  return culprit === element ? "it" : `its ancestor ${identify(culprit)}`;
}
function whyHidden(element, chain) {
  const findings = [];
  const blame = (culprit, words, ...properties) => culprit && findings.push({ culprit, reason: `Hidden: ${subject(culprit, element)} ${words}.`, properties });
  const sight = sightOf(element);
  if (!sight) {
    const having = (property, value) => chain.findLast((at) => getComputedStyle(at).getPropertyValue(property) === value);
    const undisplayed = having("display", "none");
    blame(
      undisplayed,
      (undisplayed?.tabrelayIsForm ? pastFields(undisplayed) : undisplayed)?.hasAttribute("hidden") ? "has the attribute hidden" : "is not displayed",
      "display"
    );
    const isShut = (at, level) => level > 0 && (at?.tabrelayIsForm ? pastFields(at) : at).matches("details:not([open])") && pastFields(chain[level - 1])?.localName !== "summary";
    blame(chain.find(isShut), "is closed");
    blame(having("content-visibility", "hidden"), "does not draw its content", "content-visibility");
    if (!findings.length) blame(element, "is not drawn, as no slot or parent shows it");
    return findings;
  }
  if (!sight.visible) blame(element, "is invisible", "visibility");
  if (sight.veil) blame(sight.veil.from.element, VEILS[sight.veil.how].words, ...VEILS[sight.veil.how].properties);
  if (findings.length) return findings;
  const texts = [...(element?.tabrelayIsForm ? pastFields(element) : element).childNodes].filter((child) => child instanceof Text && child.data.trim());
  if (!targetOf(element, void 0).ownBoxes().some(({ width, height }) => width && height))
    blame(element, "has no area", "width", "height");
  else if (texts.length && !texts.some((text) => isLegible(sight, text)))
    blame(
      element,
      "has text that is too faint, small, blurred or cut off to be read",
      "color",
      "background-color",
      "font-size",
      "filter"
    );
  return findings;
}
function hasArea(element) {
  const { width, height } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  return width > 0 && height > 0;
}
function whyLocked(element, chain) {
  const findings = [];
  const blame = (culprit, reason, stopsPointer, ...properties) => findings.push({ culprit, reason, stopsPointer, properties });
  const control = targetOf(element, void 0).control ?? element;
  if (isDisabled(control)) {
    const [selector, attribute] = (control?.tabrelayIsForm ? pastFields(control) : control).matches(":disabled") ? [":disabled[disabled]", "disabled"] : ["[aria-disabled=true]", 'aria-disabled="true"'];
    const culprit = chain.find((at) => (at?.tabrelayIsForm ? pastFields(at) : at).matches(selector)) ?? control;
    blame(culprit, `Disabled: ${subject(culprit, element)} has the attribute ${attribute}.`, false);
  }
  if ((element?.tabrelayIsForm ? pastFields(element) : element).matches("input[readonly], textarea[readonly]"))
    blame(element, "Read-only: it has the attribute readonly.", false);
  const inert = chain.find((at) => (at?.tabrelayIsForm ? pastFields(at) : at).hasAttribute("inert"));
  const modals = [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll("dialog:modal")];
  const modal = modals.some((one) => holds(one, element)) ? void 0 : modals.at(-1);
  if (inert) blame(inert, `Inert: ${subject(inert, element)} has the attribute inert.`, true);
  else if (modal) blame(modal, `Inert: the modal dialog ${identify(modal)} is open.`, true);
  if (getComputedStyle(element).pointerEvents === "none" && control === element)
    blame(element, "The pointer passes through it.", true, "pointer-events");
  return findings;
}
function reach(element, chain, spot) {
  const target = targetOf(element, void 0);
  const points = () => spot ? [spot] : pointsIn([...target.ownBoxes(), ...target.standInBoxes()]);
  const isOwn = (hit) => target.accepts(hit) || hit !== void 0 && holds(element, hit);
  const free = () => points().find(({ x, y }) => isOwn(target.hitAt(x, y)));
  const isDrawnAt = ({ x, y }) => (element?.tabrelayIsForm ? pastFields(element) : element).getRootNode().elementsFromPoint(x, y).some((hit) => holds(element, hit));
  const point = free();
  if (point) return { point };
  const clipper = points().some(isDrawnAt) ? void 0 : clipperOf(element, chain);
  if (clipper) {
    const reason = `Hidden: it lies outside ${subject(clipper, element)}, which cuts it off.`;
    return { finding: { culprit: clipper, reason, properties: ["overflow", "height"] } };
  }
  if (spot && !pointsIn([new DOMRect(spot.x, spot.y, 1, 1)]).length) return {};
  const places = chain.map((at) => ({ at, left: (at?.tabrelayIsForm ? pastFields(at) : at).scrollLeft, top: (at?.tabrelayIsForm ? pastFields(at) : at).scrollTop }));
  const options = { block: "center", inline: "center", behavior: "instant" };
  if (!spot && window === top) (element?.tabrelayIsForm ? pastFields(element) : element).scrollIntoView(options);
  try {
    if (free()) return {};
    const covered = points().find(isDrawnAt);
    const hit = covered && target.hitAt(covered.x, covered.y);
    if (hit) return { finding: coverOf(element, hit) };
    const cut = chain.find((at) => getComputedStyle(at).clipPath !== "none" || getComputedStyle(at).clip !== "auto");
    if (cut && points().length)
      return {
        finding: {
          culprit: cut,
          reason: `Hidden: ${subject(cut, element)} is clipped away.`,
          properties: ["clip-path", "clip"]
        }
      };
    if (window !== top && isWithinScrolling(element)) return {};
    const placed = chain.find((at) => isPlaced(at)) ?? element;
    const reason = `Out of reach: no scrolling brings it into the window, as ${subject(placed, element)} is placed outside.`;
    return { finding: { culprit: placed, reason, properties: ["position", "inset", "transform", "margin"] } };
  } finally {
    for (const { at, left, top: top2 } of places) (at?.tabrelayIsForm ? pastFields(at) : at).scrollTo({ left, top: top2, behavior: "instant" });
  }
}
function isWithinScrolling(element) {
  const { right, bottom } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  return right + scrollX > 0 && bottom + scrollY > 0;
}
function isPlaced(element) {
  const { position, transform, translate } = pastFields(getComputedStyle(element));
  return position !== "static" || transform !== "none" || translate !== "none";
}
function clipperOf(element, chain) {
  const box = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  for (const at of chain.slice(1).filter((one) => !(one?.tabrelayIsForm ? pastFields(one) : one).matches("html, body"))) {
    const [{ overflowX, overflowY }, edge] = [getComputedStyle(at), (at?.tabrelayIsForm ? pastFields(at) : at).getBoundingClientRect()];
    const isBeside = Math2.min(box.right, edge.right) <= Math2.max(box.left, edge.left);
    const isBeyond = Math2.min(box.bottom, edge.bottom) <= Math2.max(box.top, edge.top);
    if (isBeside && /hidden|clip/.test(overflowX) || isBeyond && /hidden|clip/.test(overflowY)) return at;
    if (/auto|scroll/.test(overflowX + overflowY)) return hasArea(at) ? void 0 : at;
  }
  return void 0;
}
function coverOf(element, hit) {
  let culprit = hit;
  for (let at = hit; at && !holds(at, element); at = parentOf(at)) {
    if (!isPlaced(at)) continue;
    culprit = at;
    if (getComputedStyle(at).position !== "relative") break;
  }
  return { culprit, reason: `Covered by ${identify(culprit)}.`, properties: ["position", "z-index"] };
}

// src/page/debug/styles.ts
function styledElement(node) {
  return node instanceof Element ? node : parentOf(node);
}
function computedStyles(element, names2) {
  const style = getComputedStyle(element);
  const scratch = new CSSStyleSheet();
  scratch.insertRule("a {}");
  const trial = pastFields(scratch.cssRules[0]).style;
  const longhandsOf = (name) => {
    trial.cssText = "";
    trial.setProperty(name, "inherit");
    return [...trial];
  };
  const animations = {};
  for (const animation of (element?.tabrelayIsForm ? pastFields(element) : element).getAnimations()) {
    const keys = animation.effect.getKeyframes().flatMap(Object2.keys);
    const properties = keys.filter((key) => key !== "offset").map((key) => key.replace(/[A-Z]/g, "-$&").toLowerCase());
    for (const longhand of properties.flatMap(longhandsOf)) animations[longhand] = nameOf2(animation);
  }
  return {
    values: Object2.fromEntries(names2.map((name) => [name, style.getPropertyValue(name).slice(0, 500)])),
    longhands: Object2.fromEntries(names2.map((name) => [name, longhandsOf(name)])),
    flow: { writingMode: style.writingMode, direction: style.direction },
    animations
  };
}
function nameOf2(animation) {
  if (animation instanceof CSSAnimation) return `the animation ${animation.animationName}`;
  return animation instanceof CSSTransition ? "a transition" : "a script's animation";
}
function boxModel(element) {
  const { x, y, width, height } = (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect();
  const { padding, borderWidth, margin, boxSizing, display } = getComputedStyle(element);
  return {
    x,
    y,
    width,
    height,
    padding,
    borderWidth,
    margin,
    boxSizing,
    display,
    isDrawn: (element?.tabrelayIsForm ? pastFields(element) : element).getClientRects().length > 0
  };
}

// src/page/debug/vitals.ts
var [BURST_GAP_MS, LONGEST_BURST_MS] = [1e3, 5e3];
var TASK_MS = 50;
function vitals(until) {
  const recording = globalThis.tabrelayTimings;
  if (!recording) return void 0;
  const entries2 = [...recording.entries, ...recording.observer.takeRecords()];
  recording.observer.disconnect();
  recording.additions.disconnect();
  globalThis.tabrelayTimings = void 0;
  const watchedMs = until - performance.timeOrigin;
  const ofType = (type) => entries2.filter(
    (entry) => entry.entryType === type && (type === "largest-contentful-paint" || entry.startTime < watchedMs)
  );
  const paint = ofType("largest-contentful-paint").at(-1);
  const shifts = ofType("layout-shift");
  const tasks = ofType("longtask").map(({ duration }) => duration);
  const scripts = ofType("long-animation-frame").flatMap((frame) => frame.scripts);
  const [script] = scripts.sort((a, b) => b.duration - a.duration);
  const [navigation] = performance.getEntriesByType("navigation");
  return {
    watchedMs,
    firstByteMs: navigation?.responseStart ?? 0,
    paint: paint && { ms: paint.startTime, element: nameOf3(paint.element), url: paint.url.slice(0, 2e3) },
    shift: describeBurst(worstBurst(shifts), recording),
    // The browser takes a change of the window's size for input, as when a phone is emulated, and excuses what follows.
    unexcusedShift: scoreOf(worstBurst(shifts.filter(({ hadRecentInput }) => !hadRecentInput))),
    tasks: {
      count: tasks.length,
      longestMs: Math2.max(0, ...tasks),
      blockingMs: tasks.reduce((sum, ms) => sum + ms - TASK_MS, 0),
      script: script && script.duration >= TASK_MS ? { url: script.sourceURL.slice(0, 2e3), name: script.sourceFunctionName.slice(0, 40) } : void 0
    }
  };
}
function nameOf3(node) {
  const element = (node?.tabrelayIsForm ? pastFields(node) : node)?.isConnected ? styledElement(node) : void 0;
  return element ? identify(element) : "an element that is gone";
}
function impactOf({ previousRect: from, currentRect: to }) {
  return Math2.max(from.width * from.height, to.width * to.height) * Math2.hypot(to.x - from.x, to.y - from.y);
}
function scoreOf(burst) {
  return burst.reduce((sum, { value }) => sum + value, 0);
}
function worstBurst(shifts) {
  const bursts = [];
  for (const shift of shifts) {
    const burst = bursts.at(-1) ?? [];
    const since = (earlier) => shift.startTime - (earlier?.startTime ?? -Infinity);
    if (since(burst.at(-1)) < BURST_GAP_MS && since(burst[0]) < LONGEST_BURST_MS) burst.push(shift);
    else bursts.push([shift]);
  }
  return bursts.sort((a, b) => scoreOf(b) - scoreOf(a))[0] ?? [];
}
function describeBurst(worst, { pushers }) {
  const [largest] = worst.toSorted((a, b) => b.value - a.value);
  const [moved] = largest?.sources.toSorted((a, b) => impactOf(b) - impactOf(a)) ?? [];
  const pusher = largest && pushers.get(largest);
  return {
    score: scoreOf(worst),
    count: worst.length,
    largest: moved && {
      ms: largest?.startTime ?? 0,
      element: nameOf3(moved.node),
      others: (largest?.sources.length ?? 1) - 1,
      right: moved.currentRect.x - moved.previousRect.x,
      down: moved.currentRect.y - moved.previousRect.y,
      pusher: (pusher?.tabrelayIsForm ? pastFields(pusher) : pusher)?.isConnected ? nameOf3(pusher) : void 0
    }
  };
}

// src/page/document-bytes.ts
async function documentBytes(mostBytes) {
  const response = await fetch(location.href, { cache: "force-cache", mode: "same-origin" }).catch(() => void 0);
  if (!response?.ok || !response.body) {
    return { problem: `asking for it again ${response ? `gave status ${response.status}` : "failed"}` };
  }
  const reader = response.body.getReader();
  const parts = [];
  for (let size = 0, part; part = (await reader.read()).value; parts.push(part)) {
    size += part.length;
    if (size <= mostBytes) continue;
    await reader.cancel();
    return { problem: `it is larger than ${mostBytes >> 20} MiB` };
  }
  const file = new Blob(parts);
  if (!(await file.slice(0, 1024).text()).includes("%PDF-")) return { problem: "asking for it again gave no PDF" };
  return new Promise((resolve) => {
    const encoder = new FileReader();
    encoder.onload = () => resolve({ data: String(encoder.result).replace(/^[^,]*,/, "") });
    encoder.readAsDataURL(file);
  });
}

// src/page/fields/dates.ts
var two = (number) => String(number).padStart(2, "0");
var isoOf = (year, month, day) => `${year}-${two(month + 1)}-${two(day)}`;
var names = new Map2();
function monthsIn(language) {
  const nameOf4 = (month, length) => {
    const parts = new Intl.DateTimeFormat(language, { month: length, day: "numeric" }).formatToParts(
      new Date(2001, month, 9)
    );
    return parts.find(({ type }) => type === "month")?.value.toLowerCase().replace(".", "") ?? "";
  };
  const months = names.get(language) ?? Array.from({ length: 12 }, (_, at) => [nameOf4(at, "long"), nameOf4(at, "short")]);
  names.set(language, months);
  return months;
}
function dayIn(text, language = "") {
  const [, year, month, day] = /\b(\d{4})[-/年] ?(\d\d?)[-/月] ?(\d\d?)(?!\d)/.exec(text) ?? [];
  if (day) return isoOf(Number(year), Number(month) - 1, Number(day));
  const numbers = text.match(/\d+/g) ?? [];
  const [longer, shorter] = [numbers.find(({ length }) => length === 4), numbers.find(({ length }) => length <= 2)];
  if (numbers.length !== 2 || !longer || !shorter) return void 0;
  const words = text.toLowerCase().match(new RegExp("\\p{L}+", "gu")) ?? [];
  const lists = [/^[a-z]{2,3}(?=-|$)/i.exec(language)?.[0] ?? "en", "en"].map(monthsIn);
  for (const length of [0, 1]) {
    for (const months of lists) {
      const named = months.findIndex((forms) => words.includes(forms[length] ?? ""));
      if (named >= 0) return isoOf(Number(longer), named, Number(shorter));
    }
  }
  return void 0;
}

// src/page/fields/calendar.ts
var FEWEST_DAYS = 28;
var MOST_LEVELS4 = 8;
var MAYBE_DAYS = "[data-date], [aria-label], [title], [data-month][data-year] > *, [data-pika-day]";
var step;
function dayOf(cell) {
  const { pikaYear, pikaMonth, pikaDay, isoDate } = cell instanceof HTMLElement ? (cell?.tabrelayIsForm ? pastFields(cell) : cell).dataset : {};
  if (pikaDay) return isoOf(Number(pikaYear), Number(pikaMonth), Number(pikaDay));
  if (isoDate) return dayIn(isoDate);
  const { month, year } = pastFields((cell?.tabrelayIsForm ? pastFields(cell) : cell).parentElement)?.dataset ?? {};
  const stored = (cell?.tabrelayIsForm ? pastFields(cell) : cell).getAttribute("data-date") ?? (month && year ? (cell?.tabrelayIsForm ? pastFields(cell) : cell).textContent.trim() : "");
  if (/^-?\d{9,}$/.test(stored)) return new Date(Number(stored)).toISOString().slice(0, 10);
  if (/^\d\d?$/.test(stored) && month && year) return isoOf(Number(year), Number(month), Number(stored));
  return dayIn(`${stored} ${(cell?.tabrelayIsForm ? pastFields(cell) : cell).ariaLabel ?? (cell?.tabrelayIsForm ? pastFields(cell) : cell).getAttribute("title") ?? ""}`, pastFields(document.documentElement).lang);
}
function daysNear(field) {
  const days = [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll(MAYBE_DAYS)].flatMap((cell) => {
    const day = /^\d\d?$/.test((cell?.tabrelayIsForm ? pastFields(cell) : cell).textContent.trim()) && dayOf(cell);
    return day && isShown(cell) ? { cell, day } : [];
  });
  const holderOf = (cell) => {
    let holder2 = (cell?.tabrelayIsForm ? pastFields(cell) : cell).parentElement;
    while (holder2 && days.filter((one) => (holder2?.tabrelayIsForm ? pastFields(holder2) : holder2)?.contains(one.cell)).length < FEWEST_DAYS)
      holder2 = (holder2?.tabrelayIsForm ? pastFields(holder2) : holder2).parentElement;
    return holder2;
  };
  const distanceTo = (other) => {
    const [a, b] = [(field?.tabrelayIsForm ? pastFields(field) : field).getBoundingClientRect(), (other?.tabrelayIsForm ? pastFields(other) : other).getBoundingClientRect()];
    return Math2.hypot(a.x - b.x, a.y - b.y);
  };
  const [nearest2] = days.map(({ cell }) => cell).sort((a, b) => distanceTo(a) - distanceTo(b));
  const holder = nearest2 && holderOf(nearest2);
  return holder ? { holder, days: days.filter(({ cell }) => (holder?.tabrelayIsForm ? pastFields(holder) : holder).contains(cell)) } : void 0;
}
function turnerOf(calendar, way) {
  const turns = (one) => {
    const marks = ["class", "aria-label", "title", "data-direction", "data-action"].map((name) => (one?.tabrelayIsForm ? pastFields(one) : one).getAttribute(name)).join(" ");
    return new RegExp(way, "i").test(marks) && !/year|super|day\b|double/i.test(marks) && !/\d/.test((one?.tabrelayIsForm ? pastFields(one) : one).textContent);
  };
  for (let box = calendar, level = 0; box && box !== document.body && level < MOST_LEVELS4; level++) {
    const found = [...(box?.tabrelayIsForm ? pastFields(box) : box).querySelectorAll("[class], [aria-label], [title]")].find((one) => turns(one) && isShown(one));
    if (found) return found;
    box = /absolute|fixed/.test(getComputedStyle(box).position) ? null : (box?.tabrelayIsForm ? pastFields(box) : box).parentElement;
    if ((box?.tabrelayIsForm ? pastFields(box) : box)?.matches("form, main")) break;
  }
  return void 0;
}
function planCalendarStep(field, wanted) {
  return pass(() => {
    const { holder, days = [] } = daysNear(field) ?? {};
    const first = days[0]?.day;
    if (!holder || !first) return void 0;
    const own = days.find(({ day }) => day === wanted)?.cell;
    step = own ?? turnerOf(holder, wanted < first ? "prev" : "next");
    const isOff = !step || isDisabled(step) || /disabled/i.test((step?.tabrelayIsForm ? pastFields(step) : step).getAttribute("class") ?? "");
    return { first, isDay: own !== void 0, isOff };
  });
}
var calendarStep = () => step;

// src/page/fields/files.ts
function fileInputOf(node) {
  const element = node instanceof Element ? node : (node?.tabrelayIsForm ? pastFields(node) : node).parentElement;
  const held = (element?.tabrelayIsForm ? pastFields(element) : element)?.querySelectorAll("input[type=file]");
  return [element, (element?.tabrelayIsForm ? pastFields(element) : element)?.closest("label")?.control, held?.length === 1 && held[0]].find(
    (candidate) => candidate instanceof HTMLInputElement && candidate.type === "file"
  );
}
function opensPicker(node) {
  const control = controlAround(node);
  return control !== void 0 && !(control?.tabrelayIsForm ? pastFields(control) : control).matches(":read-write");
}

// src/page/fields/key-guard.ts
var KEY_EVENTS = ["keydown", "keypress", "beforeinput"];
var present3;
var unblock;
function blockKeys(ms) {
  unblock?.();
  if (!ms) return;
  const blocking = new AbortController();
  const cancel = afterAwake(ms, () => blocking.abort());
  unblock = () => (cancel(), blocking.abort());
  for (const type of KEY_EVENTS)
    addEventListener(type, (event) => event.isTrusted && stopEvent(event), { capture: true, signal: blocking.signal });
}
function guardKeys(element, widget, leaseMs) {
  const ADVANCE_MS = 300;
  present3?.end();
  const fields = [element];
  const current = () => fields.at(-1) ?? element;
  const input = () => current() instanceof HTMLInputElement ? current() : void 0;
  let [stopped, reacted, filled] = [false, false, false];
  let lastKey;
  let place;
  const isFull = (field) => field.value.length === field.maxLength || field.value.length === 1 && boxesOf(field).length > 0;
  const follow = () => {
    const [field, next, box] = [current(), focused(), input()];
    if (next === field) return true;
    if (!(next instanceof HTMLElement) || !(next?.tabrelayIsForm ? pastFields(next) : next).matches(":read-write")) return false;
    if (!(field?.tabrelayIsForm ? pastFields(field) : field).isConnected && sharesName(field, next) && (field?.tabrelayIsForm ? pastFields(field) : field).getAttribute("type") === (next?.tabrelayIsForm ? pastFields(next) : next).getAttribute("type")) {
      fields.splice(-1, 1, next);
      return true;
    }
    const opened = widget && fields.length === 1 && lastKey !== void 0;
    const advanced = box && next instanceof HTMLInputElement && (filled || place?.field === box) && isFull(box) && (box?.tabrelayIsForm ? pastFields(box) : box).compareDocumentPosition(next) & (Node?.tabrelayIsForm ? pastFields(Node) : Node).DOCUMENT_POSITION_FOLLOWING && (boxesOf(box).includes(next) || next.value === "" && isMasked(box) === isMasked(next));
    if (!opened && !advanced) return false;
    fields.push(next);
    filled = false;
    return true;
  };
  const check = (event) => {
    if (!event.isTrusted) return;
    if (stopped || !follow()) {
      stopped ||= event.type === "keydown" || !/^(Enter|Tab)$/.test(Reflect.get(lastKey ?? {}, "key"));
      return stopEvent(event);
    }
    if (!(event instanceof KeyboardEvent) || event.type !== "keydown") return;
    reacted ||= lastKey?.defaultPrevented ?? false;
    lastKey = event;
    const field = input();
    if (!field) return;
    if (event.key.length === 1 && !filled && field.maxLength === 1) field.select();
    const { value, selectionStart, selectionEnd } = field;
    place = { field, head: value.slice(0, selectionStart ?? void 0), tail: value.slice(selectionEnd ?? Infinity) };
  };
  const listening2 = new AbortController();
  let endLease = afterAwake(leaseMs, () => listening2.abort());
  for (const type of KEY_EVENTS) addEventListener(type, check, { capture: true, signal: listening2.signal });
  const changes = new MutationObserver(() => reacted = true);
  if (widget) changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  const keepPace = async (typed) => {
    const field = input();
    if (!field || place?.field !== field) return;
    if (field.value !== place.head + typed + place.tail) {
      if (!filled) await nextFrame(100);
      return;
    }
    if (filled || !isFull(field)) return;
    filled = true;
    const started = awakeNow();
    while (focused() === field && awakeNow() - started < ADVANCE_MS) await nextFrame(100);
    const row = field.maxLength === 1 ? boxesOf(field) : [];
    if (focused() === field) pastFields(row[row.indexOf(field) + 1])?.focus();
  };
  present3 = {
    fields,
    async afterKey(typed, goesOn) {
      if (goesOn && !stopped) await keepPace(typed);
      endLease();
      endLease = afterAwake(leaseMs, () => listening2.abort());
      return { held: follow(), stopped, fields: fields.length };
    },
    end() {
      endLease();
      listening2.abort();
      changes.disconnect();
      const keyTaken = lastKey?.defaultPrevented ?? true;
      return { stopped, keyTaken, reacted: reacted || keyTaken };
    }
  };
}
function afterKey(typed, goesOn) {
  return present3?.afterKey(typed, goesOn);
}
function endGuard() {
  return present3?.end();
}
function guardedField(index) {
  return present3?.fields[index];
}

// src/page/geometry.ts
function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  for (; ; ) {
    const inner = (element?.tabrelayIsForm ? pastFields(element) : element)?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}
function frameMatrix(holder) {
  let shape = new DOMMatrix();
  for (let one = holder; one; one = (one?.tabrelayIsForm ? pastFields(one) : one).assignedSlot ?? (one?.tabrelayIsForm ? pastFields(one) : one).parentElement ?? hostOf(one)) {
    const { rotate, scale, transform } = getComputedStyle(one);
    const turns = /^(z )?\S+deg$/.test(rotate) ? `rotate(${rotate.replace("z ", "")})` : "";
    const stretches = scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join()})`;
    const { a: a2, b: b2, c: c2, d: d2 } = new DOMMatrix(`${turns} ${stretches}`.trim()).multiply(new DOMMatrix(transform));
    shape = new DOMMatrix([a2, b2, c2, d2, 0, 0]).multiply(shape);
  }
  const { left, top: top2, width, height } = (holder?.tabrelayIsForm ? pastFields(holder) : holder).getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = (holder?.tabrelayIsForm ? pastFields(holder) : holder);
  const expected = Math2.abs(shape.a) * offsetWidth + Math2.abs(shape.c) * offsetHeight;
  const { paddingLeft, paddingTop } = getComputedStyle(holder);
  const { a, b, c, d, e, f } = pastFields(pastFields(new DOMMatrix()).translate(left + width / 2, top2 + height / 2).scale(expected ? width / expected : 1).multiply(shape)).translate(
    clientLeft + parseFloat(paddingLeft) - offsetWidth / 2,
    clientTop + parseFloat(paddingTop) - offsetHeight / 2
  );
  return [a, b, c, d, e, f];
}
function hostOf({ parentNode }) {
  return parentNode instanceof ShadowRoot ? parentNode.host : null;
}
function rootElement() {
  return document.documentElement;
}
function boxOf(node) {
  const range2 = new Range();
  range2.selectNode(node);
  const own = node instanceof Element ? (node?.tabrelayIsForm ? pastFields(node) : node).getBoundingClientRect() : void 0;
  const { x, y, width, height } = own?.width && own.height ? own : (range2?.tabrelayIsForm ? pastFields(range2) : range2).getBoundingClientRect();
  return { x, y, width, height };
}

// src/page/shown.ts
function selectedText() {
  return document.activeElement instanceof HTMLInputElement ? "" : getSelection()?.toString().trim() ?? "";
}
function lineOfPointed(node) {
  return (node?.tabrelayIsForm ? pastFields(node) : node).ownerDocument === document && (node?.tabrelayIsForm ? pastFields(node) : node).isConnected ? pass(() => line(controlAround(node) ?? node)) : void 0;
}
function controlAndRow(node) {
  return pass(() => {
    const control = controlAround(node) ?? node;
    const row = placeOf(control, describe2(control).name);
    return row ? `${label(control)} in ${JSON.stringify(row)}` : label(control);
  });
}

// src/page/view/mention.ts
var WITHIN_WORD = new RegExp("^(\\p{Ll}\\p{Ll}|\\p{Lu}\\p{LC})$", "u");
var DENIAL = /(\bnot|\bcannot|n['’]t)( (yet|be|been)){0,2} $/i;
var LONGEST_DENIAL = 20;
function mentionOf(text, words) {
  const pattern = words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s/g, "\\s");
  let mention;
  for (const { index, 0: found } of text.matchAll(new RegExp(pattern, "giu"))) {
    const [before, after] = [text.slice(Math2.max(0, index - LONGEST_DENIAL), index), text.charAt(index + found.length)];
    if (/^\d/.test(found) && /\d[.,]?$/.test(before) || /\d$/.test(found) && /\d/.test(after)) continue;
    if (WITHIN_WORD.test(before.slice(-1) + found.charAt(0))) mention ??= "within";
    else if (DENIAL.test(before)) mention = "denied";
    else return "whole";
  }
  return mention;
}

// src/page/view/sighting.ts
function documentText(markdown, limit) {
  return pass(() => {
    const { box, found } = walk(document.documentElement, Infinity);
    const written = box ? writtenText(box, markdown ? "markdown" : "text", limit) : { body: "", isPartial: false };
    return { ...written, frames: framesOf(found), caveats: gapsOf(found) };
  });
}
var SIGHTINGS = { whole: "shown", denied: "denied", within: "unknown" };
function sighting(words) {
  const folded = (text) => pastFields(unmarked(text.replaceAll("^", " "))).normalize().replace(/\s+/g, (gap) => /[\n\t]/.test(gap) ? "\n" : " ").trim();
  return pass(() => {
    const { box, found } = walk(document.documentElement, Infinity);
    const shown = box ? writtenText(box, "shown").body : "";
    const mention = mentionOf(folded(shown), folded(withoutBlanks(words)));
    const unmentioned = document.readyState === "loading" ? "unknown" : "absent";
    const verdict = mention ? SIGHTINGS[mention] : unmentioned;
    return { verdict, frames: framesOf(found) };
  });
}
function isUsable(node) {
  return isShown(node) && !(node instanceof Element && isDisabled(node));
}

// src/page/view/plain-rows.ts
var MOST_LEVELS5 = 3;
var MOST_ELEMENTS2 = 1e5;
function withPlainRows(table, own) {
  const headers = own.grid?.rows.at(-1)?.slots?.flatMap((slot) => slot?.cell ?? []) ?? [];
  if (table.rows.length || headers.length < 2 || headers.length !== table.columns.length) return table;
  const isRow2 = ({ role, seenChars, children }) => {
    const cells = children.filter(isBox);
    return role !== "row" && seenChars > 0 && cells.length === headers.length && cells.every((cell, at) => linesUp(cell, headers[at]));
  };
  let around = own.sight.outer;
  for (let level = 0; around && level < MOST_LEVELS5; level++, around = around.outer) {
    const holder = boxFor(around.element, MOST_ELEMENTS2);
    const inner = holder ? boxesIn(holder) : [];
    const after = inner.slice(inner.findIndex(({ element }) => element === own.element) + 1);
    if (after.some(({ grid }) => grid)) break;
    const rows = after.filter(isRow2);
    if (!holder || !rows.length) continue;
    return {
      ...table,
      node: holder.element,
      rows: rows.map(({ element, children }) => ({
        node: element,
        index: void 0,
        cells: children.filter(isBox).map((cell) => slotText({ cell, from: "here" })),
        cellNodes: children.filter(isBox).map((cell) => cell.element)
      })),
      isPartial: inner.some(({ part }) => part),
      isCut: holder.isCut
    };
  }
  return table;
}

// src/page/view/tables.ts
var MOST_ELEMENTS3 = 5e5;
function tablesIn(root = document) {
  return pass(() => {
    const { box } = walk(root instanceof Element ? root : document.documentElement, MOST_ELEMENTS3);
    const tables = (box ? [box, ...boxesIn(box)] : []).filter(({ grid }) => grid?.rows.length);
    return tables.map((one) => withPlainRows(tableOf(one), one));
  });
}
function cellTextsOf(row) {
  const { box } = walk(row, MOST_ELEMENTS3);
  if (!box || !isClear(box.sight)) return void 0;
  return (box?.tabrelayIsForm ? pastFields(box) : box).children.filter(isBox).map((cell) => slotText({ cell, from: "here" }));
}
function tableOf(box) {
  const { rows = [], places = [] } = box.grid ?? {};
  const firstOfBody = rows.findIndex((row, at) => !isHeader(row, at));
  const head = firstOfBody < 0 ? rows : rows.slice(0, firstOfBody);
  const headerRows = head.length + Number(isFilters(head.length, rows));
  const headerAt = (at) => {
    const cells = new Set(head.flatMap(({ slots }) => slots?.[at]?.cell ?? []));
    return [...cells].map((cell) => slotText({ cell, from: "here" })).filter(Boolean);
  };
  const isAway = (slot) => slot?.cell.sight.veil?.how === "away";
  const lacksHeader = places.map((_, at) => head.some(({ slots }) => isAway(slots?.[at])));
  const nodeOf2 = (slot, at) => isAway(slot) || lacksHeader[at] ? void 0 : slot?.cell.element;
  return {
    node: box.element,
    name: nameOf(box.element, (box?.tabrelayIsForm ? pastFields(box) : box).role).name,
    columns: places.map((index, at) => ({ header: headerAt(at).join(" / "), index })),
    rows: rows.slice(headerRows).map(({ element, slots }) => ({
      node: element,
      index: parseInt((element?.tabrelayIsForm ? pastFields(element) : element).getAttribute("aria-rowindex") ?? "") || void 0,
      cells: places.map((_, at) => slotText(slots?.[at])),
      cellNodes: places.map((_, at) => nodeOf2(slots?.[at], at))
    })),
    headerRows,
    declaredRows: declaredCount(box, "row"),
    declaredColumns: declaredCount(box, "col"),
    isCut: box.isCut,
    isPartial: (box?.tabrelayIsForm ? pastFields(box) : box).part !== "" || box.isCut || boxesIn(box, ({ role }) => role === "row").some(({ part }) => part)
  };
}
function isHeader({ slots = [], sight }, at) {
  if (pastFields(sight.outer)?.style.tag === "thead") return true;
  const cells = [...new Set(slots.flatMap((slot) => slot?.cell ?? []))];
  if (at > 0 && cells.length === 1 && slots.length > 1) return false;
  return cells.some(({ role }) => role === "columnheader") && cells.every(({ role, seenChars }) => role === "columnheader" || !seenChars);
}
function isFilters(at, rows) {
  const [row, group] = [rows[at], rows[0]?.sight.outer];
  if (!row || !at || row.sight.outer !== group || (group?.tabrelayIsForm ? pastFields(group) : group)?.style.tag === "tbody") return false;
  if (!rows[at + 1] || rows[at + 1]?.sight.outer === group) return false;
  const hasField = (cell) => boxesIn(cell).some(({ role }) => isField(role) || role === "combobox");
  const cells = row.slots?.flatMap((slot) => slot?.cell ?? []) ?? [];
  return cells.some(hasField) && cells.every((cell) => hasField(cell) || !cell.seenChars);
}

// src/page/tables/choice.ts
var TABLE = "table, [role=table], [role=grid], [role=treegrid]";
function weightOf({ node, rows, columns, declaredRows = 0 }, modal) {
  const cells = Math2.max(rows.length, declaredRows, 0.5) * columns.length;
  if (modal && holds(modal, node)) return cells * 1e6;
  return (node?.tabrelayIsForm ? pastFields(node) : node).closest("nav, aside, footer, [role=navigation], [role=complementary]") ? cells / 100 : cells;
}
function withHeaders(table, all) {
  const before = all[all.indexOf(table) - 1];
  const isItsHead = before && !before.rows.length && !table.columns.some(({ header }) => header);
  if (!isItsHead || ![0, 1].includes(before.columns.length - table.columns.length)) return table;
  return { ...table, columns: table.columns.map((one, at) => ({ ...one, header: before.columns[at]?.header ?? "" })) };
}
function tableAt(node, headers) {
  const element = node instanceof Element ? node : parentOf(node);
  let all = tablesIn(element ?? document);
  const own = all.find((table) => table.node === element);
  const around = all.length ? void 0 : (element?.tabrelayIsForm ? pastFields(element) : element)?.closest(TABLE);
  if (around) all = tablesIn(around);
  const modal = [...(document?.tabrelayIsForm ? pastFields(document) : document).querySelectorAll(":modal, [aria-modal=true]")].findLast((one) => isShown(one));
  const isLike = ({ columns }) => !headers || columns.every(({ header }) => headers.includes(header));
  const weighed = (own ? [own] : all).map((table) => withHeaders(table, all)).filter(isLike).map((table) => ({ table, weight: weightOf(table, modal) }));
  const [best2] = weighed.sort((a, b) => b.weight - a.weight);
  return best2 && { ...best2, others: weighed.filter(({ table }) => table.rows.length && table !== best2.table) };
}

// src/page/tables/gaps.ts
var BEAT_MS = 20;
var WATCH_MS = 300;
var LONG_WATCH_MS = 1500;
var MOST_MS = 2500;
var BLANK_CELLS = 5;
var MOST_LONG_WATCHES = 3;
function gapLengthsOf(columns, rows) {
  const longestAt = (at) => {
    let [length, longest] = [0, 0];
    for (const { cells } of rows) longest = Math2.max(longest, length = cells[at] === "" ? length + 1 : 0);
    return longest;
  };
  return new Map2(columns.map(({ index }, at) => [index, longestAt(at)]));
}
var Gaps = class {
  #watched = new Set();
  #longest = new Map2();
  #longWatches = 0;
  #patience = BEAT_MS;
  /**
   * How long after a scroll its gaps are to be waited for.
   * @param drawn The columns that the scroll has drawn.
   */
  patienceFor(drawn) {
    const isNew = [...drawn].some(([column, length]) => length && !this.#watched.has(column));
    return Math2.max(this.#patience, this.#goesBlank(drawn) ? LONG_WATCH_MS : isNew ? WATCH_MS : 0);
  }
  #goesBlank(drawn) {
    const isUnheardOf = ([column, length]) => length >= BLANK_CELLS && length > 2 * (this.#longest.get(column) ?? Infinity);
    return this.#longWatches < MOST_LONG_WATCHES && [...drawn].some(isUnheardOf);
  }
  /** The gaps in these columns have outlasted the wait. */
  stayed(drawn) {
    if (this.#goesBlank(drawn)) this.#longWatches += 1;
    for (const [column, length] of drawn) if (length) this.#watched.add(column);
    this.saw(drawn);
  }
  /** These columns were drawn before any scroll, so their gaps show what is usual. */
  saw(shown) {
    for (const [column, length] of shown) this.#longest.set(column, Math2.max(length, this.#longest.get(column) ?? 0));
  }
  /** A gap was filled this long after a scroll, with nothing drawn meanwhile. */
  filledAfter(ms) {
    this.#patience = Math2.max(this.#patience, Math2.min(1.5 * ms, MOST_MS));
  }
};

// src/page/tables/drawings.ts
var DRAW_MS = 1500;
var REQUEST_MS = 5e3;
var FRAME_MS3 = 100;
var EARLY_LOOKS = 3;
var RAGGED = "ragged";
var STANDS_IN = /(\.\.\.|…)$/;
var textOf2 = ({ rows }) => rows.map(({ cells }) => cells.join("	")).join("\n");
var countGaps = ({ rows }) => rows.reduce((sum, { cells }) => sum + cells.filter((one) => !one).length, 0);
var knownGaps = /* @__PURE__ */ new WeakMap();
function newGapsOf({ columns, rows }, before) {
  const lengths = gapLengthsOf(columns, rows);
  for (const { header, index } of columns) if (before.some((old) => old.header === header)) lengths.delete(index);
  return lengths;
}
async function letWork(ms) {
  if (ms > 0) await rest(Math2.min(Math2.ceil(ms), BEAT_MS));
  await nextTask();
  return !isFrameAskedFor() || nextFrame(FRAME_MS3);
}
function holding(scroller, expected) {
  const place = { top: (scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollTop, left: (scroller?.tabrelayIsForm ? pastFields(scroller) : scroller).scrollLeft };
  return (table) => expected(table) || (moveTo(scroller, place), false);
}
var Drawings = class {
  #table;
  #gaps;
  #isStale = false;
  #observer = new MutationObserver(() => this.#isStale = true);
  /** What looked like a stand-in for rows to come, but stayed. It is not waited for again. */
  #lasting = new Set();
  /** How many first looks in a row came before the table had been drawn. */
  #earlyLooks = 0;
  #restedMs = 0;
  /** Whether rows that seemed to be loading were taken as they were. */
  tookStandIns = false;
  constructor(table) {
    this.#table = table;
    this.#gaps = knownGaps.get(table.node) ?? new Gaps();
    knownGaps.set(table.node, this.#gaps);
    this.#gaps.saw(gapLengthsOf(table.columns, table.rows));
    this.#observe();
  }
  #observe() {
    this.#observer.observe(this.#table.node, { subtree: true, childList: true, characterData: true, attributes: true });
  }
  /** Lets the table draw for a frame, with no record kept of each of its thousands of changes. */
  async #letDraw() {
    this.#observer.disconnect();
    this.#isStale = true;
    await nextFrame(FRAME_MS3);
    this.#observe();
  }
  /** As it was last looked at. */
  get table() {
    return this.#table;
  }
  /** The time between two calls does not count as waiting for the page. */
  get #now() {
    return awakeNow() - this.#restedMs;
  }
  rested(ms) {
    this.#restedMs += ms;
  }
  stop() {
    this.#observer.disconnect();
  }
  #look() {
    if (!this.#isStale && !this.#observer.takeRecords().length) return this.#table;
    this.#isStale = false;
    const { node, columns } = this.#table;
    const now = tableAt(node)?.table;
    const hasHeaders = now?.columns.some(({ header }) => header) || now?.columns.length !== columns.length;
    this.#table = now?.node === node ? { ...now, columns: hasHeaders ? now.columns : columns } : { ...this.#table, rows: [] };
    return this.#table;
  }
  /** The sign that rows are still to come, unless it has been waited for in vain. */
  #standInOf(table, before) {
    const sign = this.#signOf(table, before);
    return sign !== void 0 && !this.#lasting.has(sign) ? sign : void 0;
  }
  /** A busy table, or rows that are blank or say one thing all across. */
  #signOf(table, before) {
    if (pastFields(table.node).matches("[aria-busy=true], :has([aria-busy=true])")) return "busy";
    if (before === textOf2(table) && table.rows.length) return "as before";
    const said = table.rows.map(({ cells }) => [...new Set(cells.filter(Boolean))]);
    const isBare = (words, at) => {
      const [only = ""] = words;
      if (words.length > 1) return false;
      const isRepeated = said[at + 1]?.length === words.length && (said[at + 1]?.[0] ?? "") === only;
      return STANDS_IN.test(only) || table.columns.length > 1 && (said.length === 1 || table.isPartial && isRepeated);
    };
    const bare = said.filter((words, at) => isBare(words, at) && !this.#lasting.has(`row ${words}`));
    return bare.length && (table.isPartial || bare.length === said.length) ? `row ${bare[0]}` : void 0;
  }
  /** Whether some cells may be a frame behind the others. A busy grid fills its rows in any order, a few each frame. */
  #isRagged({ rows, isPartial }) {
    if (!isPartial || this.#lasting.has(RAGGED)) return false;
    return rows.some(({ cells }) => cells.includes(""));
  }
  /**
   * Waits until the table is `expected` and has no stand-ins, or for `ms` with no request under way. Gives whether it is.
   * @param isNew Whether it has been scrolled to other rows.
   */
  async *until(expected, ms = DRAW_MS, isNew = false) {
    const before = isNew ? textOf2(this.#table) : void 0;
    const oldColumns = isNew ? [] : this.#table.columns;
    const isDrawn2 = (table) => expected(table) && !this.#standInOf(table, before);
    let since = this.#now;
    const skipsLook = this.#earlyLooks >= EARLY_LOOKS;
    await (skipsLook ? this.#letDraw() : nextTask());
    for (const first = this.#look(); ; this.#look()) {
      const isThere = expected(this.#table);
      const standIn = isThere && this.#standInOf(this.#table, before);
      if (isThere && !standIn) {
        const drawnAt = this.#now;
        if (yield* this.#untilFilled(isDrawn2, since, oldColumns)) {
          if (!skipsLook) this.#earlyLooks = this.#table === first ? 0 : this.#earlyLooks + 1;
          return true;
        }
        since += this.#now - drawnAt;
      } else if (this.#now - since > (isThere ? DRAW_MS : ms)) {
        if (standIn) this.#takeAsItIs(standIn);
        return isThere;
      }
      await nextFrame(FRAME_MS3);
      if (!this.#isStale && (yield "waiting")) since = this.#now;
    }
  }
  /**
   * Waits for the empty cells of a drawing. Gives false if the table is no longer drawn.
   * @param since When the page was scrolled, or last waited for a request.
   * @param oldColumns Those that were not drawn anew.
   */
  async *#untilFilled(isDrawn2, since, oldColumns) {
    let loadingAt = -Infinity;
    for (let wasQuiet = false; ; ) {
      const table = this.#table;
      const gaps = newGapsOf(table, oldColumns);
      const left = Math2.max(since + this.#gaps.patienceFor(gaps), loadingAt + 2 * BEAT_MS) - this.#now;
      if (!this.#isRagged(table) || wasQuiet && left <= 0) return this.#gaps.stayed(gaps), true;
      if (left < -2 * DRAW_MS || loadingAt > since + REQUEST_MS) return this.#takeAsItIs(RAGGED), true;
      const isIdle = wasQuiet || left > BEAT_MS && !isFrameAskedFor();
      const hadTurn = await letWork(left);
      if (!this.#isStale && (yield "waiting")) loadingAt = this.#now;
      wasQuiet = hadTurn && !this.#isStale;
      if (!isDrawn2(this.#look())) return false;
      if (isIdle && countGaps(this.#table) < countGaps(table)) this.#gaps.filledAfter(this.#now - since);
    }
  }
  #takeAsItIs(sign) {
    this.#lasting.add(sign);
    this.tookStandIns ||= sign === "busy" || sign === RAGGED || STANDS_IN.test(sign);
  }
};

// src/page/tables/runs.ts
var depthOf = ({ node }, down) => depthIn(down, boxOfRow(node).top);
var placeOf2 = (row, down) => row.index ?? depthOf(row, down);
function liesIn({ from, to }, row, down) {
  const place = placeOf2(row, down);
  return from <= place && place <= to;
}
function runOf(drawn, down) {
  const isNumbered = drawn.every(({ index }) => index);
  const moving = isNumbered ? drawn.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)) : drawn.filter(({ node }) => !isPinned(node, down));
  const follows = (row, before) => isNumbered ? row.index === (before.index ?? 0) + 1 : boxOfRow(row.node).top - boxOfRow(before.node).bottom < (down?.tabrelayIsForm ? pastFields(down) : down).clientHeight;
  const runs = [];
  for (const [at, row] of moving.entries()) {
    const before = moving[at - 1];
    if (before && follows(row, before)) runs.at(-1)?.push(row);
    else runs.push([row]);
  }
  const rows = runs.reduce((a, b) => b.length > a.length ? b : a, []);
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return void 0;
  const lowest = () => rows.reduce((least, { node }) => Math2.min(least, boxOfRow(node).height || least), Infinity);
  const slack = isNumbered ? 0 : lowest() / 2;
  return {
    rows,
    isNumbered,
    from: placeOf2(first, down) - slack,
    to: placeOf2(last, down) + slack,
    slack,
    reached: depthOf(last, down),
    height: boxOfRow(last.node).height,
    lead: (down?.tabrelayIsForm ? pastFields(down) : down).scrollTop - depthOf(first, down)
  };
}

// src/page/tables/sheet.ts
var Sheet = class {
  #headers = new Map2();
  #rows = new Map2();
  /** The last run of rows with no numbers: the place of its first, and the depth of each. */
  #recent = { first: 0, depths: [] };
  /** Whether a cell was seen twice, with different texts. */
  hasChanged = false;
  chars = 0;
  get size() {
    return this.#rows.size;
  }
  get width() {
    return this.#headers.size;
  }
  /** The number of the column with this header, for a grid that does not number its columns. */
  columnNamed(header, nth) {
    const known = [...this.#headers].filter(([, text]) => text === header)[nth]?.[0] ?? this.#headers.size;
    this.#headers.set(known, header);
    return known;
  }
  /** Rows are told apart by their `place` alone, so equal ones stay two. */
  add(columns, rows) {
    for (const { header, index } of columns) if (!this.#headers.get(index)) this.#headers.set(index, header);
    for (const { place, cells } of rows) {
      const row = this.#rows.get(place) ?? [];
      this.#rows.set(place, row);
      for (const [at, { index }] of columns.entries()) {
        const text = cells[at];
        if (!text || text === row[index]) continue;
        this.hasChanged ||= row[index] !== void 0;
        this.chars += text.length;
        row[index] = text;
      }
    }
  }
  /**
   * Adds rows that follow each other, where they overlap the last that were added. Gives false if that is in doubt, and
   * then puts them after those.
   * @param slack How far a row may have moved, and still be known by its depth.
   */
  addRun(columns, rows, slack) {
    const found = this.placeOfRun(columns, rows, slack);
    const first = found?.first ?? this.#recent.first + this.#recent.depths.length;
    this.add(
      columns,
      rows.map(({ cells }, at) => ({ place: first + at, cells }))
    );
    if (rows.length) this.#recent = { first, depths: rows.map(({ depth }) => depth) };
    return found?.isSure ?? false;
  }
  /**
   * The place of the first of such rows, if they overlap the last. A grid moves its rows as it learns their heights, so
   * where the rows at the same depths read otherwise, their texts decide.
   */
  placeOfRun(columns, rows, slack) {
    const { first: start, depths } = this.#recent;
    const at = (first, isSure = true) => ({
      first,
      isSure,
      isOnward: first + rows.length > start + depths.length
    });
    if (!depths.length || !rows.length) return at(start);
    const overlaps = Array.from({ length: depths.length + rows.length - 1 }, (_, nth) => {
      const first = start + depths.length - 1 - nth;
      const last = Math2.min(nth, rows.length - 1);
      return { first, distance: Math2.abs((rows[last]?.depth ?? NaN) - (depths[first + last - start] ?? NaN)) };
    }).sort((a, b) => a.distance - b.distance);
    const unlike = ({ first }) => this.#shareUnlike(columns, rows, first);
    const inPlace = overlaps.find(({ distance }) => distance < slack);
    if (inPlace && !unlike(inPlace)) return at(inPlace.first);
    const [alike, rival] = overlaps.filter((overlap) => unlike(overlap) === 0);
    if (alike) return at(alike.first, !rival);
    return inPlace && unlike(inPlace) <= 1 / 2 ? at(inPlace.first) : void 0;
  }
  /** The share of the cells that read otherwise than those known at these places. NaN if none is known. */
  #shareUnlike(columns, rows, first) {
    let [known, unlike] = [0, 0];
    for (const [nth, { cells }] of rows.entries()) {
      const row = this.#rows.get(first + nth);
      for (const [at, { index }] of row ? columns.entries() : []) {
        if (!cells[at] || !row?.[index]) continue;
        known += 1;
        if (cells[at] !== row[index]) unlike += 1;
      }
    }
    return unlike / known;
  }
  contents() {
    const byNumber = ([a], [b]) => a - b;
    const columns = [...this.#headers].sort(byNumber);
    return {
      headers: columns.map(([, header]) => header),
      rows: [...this.#rows].sort(byNumber).map(([, row]) => columns.map(([index]) => row[index] ?? ""))
    };
  }
};

// src/page/tables/stops.ts
var REDRAW_MS = 150;
function marksOf({ cellNodes }, { columns }, across, counts = (_cell) => true) {
  return cellNodes.flatMap((cell, at) => {
    if (!cell || !counts(cell)) return [];
    if ((cell?.tabrelayIsForm ? pastFields(cell) : cell).ariaColIndex) return `${columns[at]?.index}`;
    return `at ${Math2.round((cell?.tabrelayIsForm ? pastFields(cell) : cell).getBoundingClientRect().left + (across?.tabrelayIsForm ? pastFields(across) : across).scrollLeft)}`;
  });
}
function marksOfFullest(table, across, counts) {
  return table.rows.map((row) => marksOf(row, table, across, counts)).reduce((a, b) => b.length > a.length ? b : a, []);
}
function lacksColumns(table, across) {
  const { rows, node, isPartial, declaredColumns = 0 } = table;
  if (!across || !rows[0] || node instanceof HTMLTableElement && !isPartial) return false;
  if (declaredColumns > 0) return marksOfFullest(table, across).length < declaredColumns;
  const width = [...new Set(rows[0].cellNodes)].reduce(
    (sum, cell) => sum + ((cell?.tabrelayIsForm ? pastFields(cell) : cell)?.getBoundingClientRect().width ?? 0),
    0
  );
  return width < (across?.tabrelayIsForm ? pastFields(across) : across).scrollWidth * 0.9;
}
async function* findStops(drawings, across, onlyInView) {
  const isInView2 = (cell) => {
    const [{ left, right }, frame] = [(cell?.tabrelayIsForm ? pastFields(cell) : cell).getBoundingClientRect(), windowOf(across)];
    return right > frame.left + (across?.tabrelayIsForm ? pastFields(across) : across).clientLeft + 1 && left < frame.left + (across?.tabrelayIsForm ? pastFields(across) : across).clientWidth - 1;
  };
  const drawn = (table) => marksOfFullest(table, across).join();
  const here = () => ({
    left: (across?.tabrelayIsForm ? pastFields(across) : across).scrollLeft,
    marks: marksOfFullest(drawings.table, across, onlyInView ? isInView2 : void 0)
  });
  const isNumbered = (drawings.table.declaredColumns ?? 0) > 0;
  if (!lacksColumns(drawings.table, across) && !(onlyInView && isNumbered)) return isNumbered ? [here()] : [];
  const way = getComputedStyle(across).direction === "rtl" ? -1 : 1;
  const stops = [];
  for (let left = 0; ; left += way * (across?.tabrelayIsForm ? pastFields(across) : across).clientWidth / 2) {
    const before = drawn(drawings.table);
    const hasMoved = moveTo(across, { left });
    if (!hasMoved && left) break;
    if (hasMoved)
      yield* drawings.until(
        holding(across, (table) => drawn(table) !== before),
        REDRAW_MS
      );
    stops.push(here());
  }
  for (const stop of [...stops]) {
    const others = stops.filter((other) => other !== stop).flatMap(({ marks }) => marks);
    if (stops.length > 1 && stop.marks.every((mark) => others.includes(mark))) stops.splice(stops.indexOf(stop), 1);
  }
  return stops;
}

// src/page/tables/sweep.ts
var LINGER_MS = 300;
var MOST_STEPS_BACK = 6;
var MOST_IDLE_STEPS = 6;
var ROWS_AT_ONCE = 500;
var FAR = 1e12;
var unsteady = /* @__PURE__ */ new WeakSet();
var Sweep = class {
  constructor(table, limits) {
    this.limits = limits;
    const row = table.rows[table.rows.length >> 1]?.node;
    this.drawings = new Drawings(table);
    this.#down = row && scrollerOf(table.node, row, "y");
    this.#across = row && scrollerOf(table.node, row, "x");
    this.#start = { top: pastFields(this.#down)?.scrollTop ?? 0, left: pastFields(this.#across)?.scrollLeft ?? 0 };
    this.steps = this.#all();
  }
  limits;
  sheet = new Sheet();
  doubts = new Set();
  drawings;
  steps;
  #down;
  #across;
  #start;
  #stops = [];
  /** How many drawings have been taken. */
  taken = 0;
  get #table() {
    return this.drawings.table;
  }
  get #onlyInView() {
    return unsteady.has(this.#table.node);
  }
  get #isFull() {
    return this.sheet.size > this.limits.rows || this.sheet.chars > this.limits.chars;
  }
  /** How many rows the table says that it has below its headers, if it says. */
  get declared() {
    const { declaredRows = 0, headerRows } = this.#table;
    return declaredRows > 0 ? declaredRows - headerRows : void 0;
  }
  /** How far the table is scrolled, as text. */
  get place() {
    return `${pastFields(this.#down)?.scrollTop} ${pastFields(this.#across)?.scrollLeft}`;
  }
  /** Leaves the table as it was found. */
  stop() {
    this.drawings.stop();
    if (this.#down) moveTo(this.#down, { top: this.#start.top });
    if (this.#across) moveTo(this.#across, { left: this.#start.left });
  }
  async *#all() {
    yield* this.drawings.until(() => true);
    const down = this.#down;
    if (this.#table.isCut) return yield* this.#huge();
    if (!down) return this.#takeWhole();
    if (!this.#table.isPartial && !lacksColumns(this.#table, this.#across) && (yield* this.#plain(down))) return;
    if ((yield* this.#virtual(down)) === "unsteady") {
      unsteady.add(this.#table.node);
      yield* this.#virtual(down);
    }
    const { declaredColumns = 0 } = this.#table;
    if (declaredColumns > this.sheet.width) this.doubts.add("columns");
    if (this.sheet.hasChanged) this.doubts.add("changed");
  }
  #takeWhole(rows = this.#table.rows) {
    const { columns } = this.#table;
    this.sheet = new Sheet();
    this.taken += 1;
    this.sheet.add(
      columns,
      rows.map(({ cells }, place) => ({ place, cells }))
    );
  }
  /** A table that is too large for one walk is read on in parts, from the row in which that walk ended. */
  async *#huge() {
    const { node, columns, rows } = this.#table;
    const whole = rows.slice(0, -1);
    this.#takeWhole(whole);
    const all = node instanceof HTMLTableElement ? [...node.rows] : [];
    const start = all.findIndex((row) => row === rows.at(-1)?.node);
    if (start < 0 || (node?.tabrelayIsForm ? pastFields(node) : node).querySelector("td[rowspan]")) return void this.doubts.add("size");
    for (let at = start; at < all.length && !this.#isFull; at += ROWS_AT_ONCE) {
      const part = pass(
        () => all.slice(at, at + ROWS_AT_ONCE).flatMap((row) => [cellTextsOf(row)].filter((cells) => cells !== void 0))
      );
      if (part.some(({ length }) => length !== columns.length)) this.doubts.add("size");
      const { size } = this.sheet;
      const fitting = part.filter(({ length }) => length === columns.length);
      this.sheet.add(
        columns,
        fitting.map((cells, nth) => ({ place: size + nth, cells }))
      );
      this.taken += 1;
      yield "working";
    }
  }
  /** Gives false if the table turns out to drop the rows that are out of view. */
  async *#plain(down) {
    for (; ; ) {
      this.#takeWhole();
      const { rows } = this.#table;
      const [first, last] = [rows[0], rows.at(-1)];
      if (!first || !last || this.#isFull) return true;
      const [top2, bottom] = [boxOfRow(first.node).top, boxOfRow(last.node).bottom].map((y) => depthIn(down, y));
      const end = down === document.scrollingElement ? (bottom ?? 0) - (down?.tabrelayIsForm ? pastFields(down) : down).clientHeight / 2 : (down?.tabrelayIsForm ? pastFields(down) : down).scrollHeight;
      if (end <= (down?.tabrelayIsForm ? pastFields(down) : down).scrollTop || !moveTo(down, { top: end })) return true;
      yield "working";
      const startsAlike = ({ rows: [now] }) => now && Math2.abs(depthIn(down, boxOfRow(now.node).top) - (top2 ?? 0)) < 5 && now.node === first.node;
      const isOther = (table) => table.rows.length !== rows.length || !startsAlike(table);
      if (!(yield* this.drawings.until(isOther, this.limits.lingers ? LINGER_MS : 0))) return true;
      if (this.#table.isCut) return yield* this.#huge(), true;
      if (this.#table.isPartial || this.#table.rows[0]?.cells.join() !== first.cells.join()) return false;
    }
  }
  async *#virtual(down) {
    this.sheet = new Sheet();
    this.doubts.clear();
    yield* this.#toTop(down);
    this.#stops = this.#across ? yield* findStops(this.drawings, this.#across, this.#onlyInView) : [];
    for (let [isFirst, idleSteps] = [true, 0]; ; isFirst = false) {
      const { size } = this.sheet;
      const run = yield* this.#takeAcross(down);
      idleSteps = this.sheet.size > size ? 0 : idleSteps + 1;
      if (run === "unsteady") return run;
      if (!run) return void this.doubts.add("rows");
      if (this.#isFull || this.sheet.size >= (this.declared ?? Infinity)) return;
      const step2 = idleSteps < MOST_IDLE_STEPS ? yield* this.#stepDown(down, run, 1 / (idleSteps + 1)) : "stuck";
      if (step2 === "unsteady") return step2;
      if (step2 === "moved") continue;
      const isShort2 = down === document.scrollingElement ? isFirst && this.#table.isPartial : step2 === "stuck";
      return void (isShort2 && this.declared === void 0 && this.doubts.add("rows"));
    }
  }
  async *#toTop(down) {
    const { node, headerRows } = this.#table;
    if (this.#runOf(this.#table, down)?.rows[0]?.index === headerRows + 1) return;
    const topOf = (element) => depthIn(down, (element?.tabrelayIsForm ? pastFields(element) : element).getBoundingClientRect().top);
    const start = (node?.tabrelayIsForm ? pastFields(node) : node).contains(down) ? 0 : topOf(node) - (down?.tabrelayIsForm ? pastFields(down) : down).clientHeight / 2;
    const top2 = down === document.scrollingElement ? Math2.min(start, topOf((node?.tabrelayIsForm ? pastFields(node) : node).parentElement ?? node)) : 0;
    const isAtTop = (table) => (this.#runOf(table, down)?.lead ?? NaN) >= -(down?.tabrelayIsForm ? pastFields(down) : down).clientHeight * 0.75;
    if (moveTo(down, { top: top2 })) yield* this.drawings.until(holding(down, isAtTop), DRAW_MS);
  }
  /**
   * Scrolls until the rows that follow a run are drawn.
   * @param share Of a whole step.
   */
  async *#stepDown(down, run, share) {
    const { reached, height, lead } = run;
    const goesOn = (table) => /onward|apart/.test(this.#bearingOf(table, down, run));
    const joins = (table) => /onward|behind/.test(this.#bearingOf(table, down, run));
    const from = (down?.tabrelayIsForm ? pastFields(down) : down).scrollTop;
    const to = from + share * Math2.max(reached + lead - height - from, height);
    const isAtEnd = reached + 3 * height >= (down?.tabrelayIsForm ? pastFields(down) : down).scrollHeight;
    moveTo(down, { top: to });
    const hasGoneOn = holding(down, goesOn);
    yield "working";
    const mayBeAll = isAtEnd && (this.declared === void 0 || !this.limits.lingers);
    const patience = mayBeAll ? this.limits.lingers ? LINGER_MS : 0 : DRAW_MS;
    if (!(yield* this.drawings.until(hasGoneOn, patience, true))) {
      const hasMoved = moveTo(down, { top: Math2.max(to, reached) + height });
      if (!hasMoved || !(yield* this.drawings.until(goesOn, LINGER_MS, true))) return isAtEnd ? "at its end" : "stuck";
    }
    if (!joins(this.#table) && !run.isNumbered && !this.#onlyInView) return "unsteady";
    for (let tries = 0; tries < MOST_STEPS_BACK && !joins(this.#table); tries++) {
      const back = Math2.max(((down?.tabrelayIsForm ? pastFields(down) : down).scrollTop - from) / 2, (down?.tabrelayIsForm ? pastFields(down) : down).clientHeight / 3);
      if (moveTo(down, { top: (down?.tabrelayIsForm ? pastFields(down) : down).scrollTop - back })) yield* this.drawings.until(joins, LINGER_MS);
    }
    if (!joins(this.#table)) {
      this.doubts.add("rows");
      if (moveTo(down, { top: to })) yield* this.drawings.until(goesOn, LINGER_MS);
    }
    return "moved";
  }
  /** How a drawing lies to the run that was taken last: it has no later row, or goes on from it, or leaves a gap. */
  #bearingOf(table, down, last) {
    const next = this.#runOf(table, down);
    if (!next) return "blank";
    if (next.isNumbered) return next.to <= last.to ? "behind" : next.from <= last.to + 1 ? "onward" : "apart";
    const found = this.sheet.placeOfRun(this.#columnsOf(table), unnumbered(next.rows, down), next.slack);
    return !found ? "apart" : found.isOnward ? "onward" : "behind";
  }
  #runOf({ rows }, down) {
    return runOf(this.#onlyInView ? rows.filter(({ node }) => isInView(node, down)) : rows, down);
  }
  /**
   * Takes the drawn rows in all their width, starting from the side at which the table is. Gives where they lie, or
   * nothing if there are none.
   */
  async *#takeAcross(down) {
    const across = this.#across;
    if (!across || !this.#stops.length) return this.#take(down, this.#runOf(this.#table, down));
    const isBack = this.sheet.size > 0 && (across?.tabrelayIsForm ? pastFields(across) : across).scrollLeft !== this.#stops[0]?.left;
    let run;
    for (const stop of isBack ? this.#stops.toReversed() : this.#stops) {
      const isDrawn2 = (table) => this.#hasCells(table, stop, run, down, across);
      const hasMoved = moveTo(across, { left: stop.left });
      const patience = this.#onlyInView ? DRAW_MS : 2 * LINGER_MS;
      if ((hasMoved || !isDrawn2(this.#table)) && !(yield* this.drawings.until(holding(across, isDrawn2), patience))) {
        if (!this.#onlyInView) return "unsteady";
        this.doubts.add("columns");
      }
      run = this.#take(down, run ?? this.#runOf(this.#table, down));
    }
    return run;
  }
  /** Whether the cells of a stop are drawn, in all of the rows that were there at the stops before it. */
  #hasCells(table, { marks }, wanted, down, across) {
    const rows = this.#runOf(table, down)?.rows.filter((row) => !wanted || liesIn(wanted, row, down)) ?? [];
    if (rows.length < (wanted?.rows.length ?? 1)) return false;
    const drawn = rows.map((row) => marksOf(row, table, across));
    return (this.#onlyInView ? [drawn.flat()] : drawn).every((some) => marks.every((mark) => some.includes(mark)));
  }
  /** The columns as the sheet numbers them. A grid that does not number them has them told apart by their headers. */
  #columnsOf({ columns }) {
    if (this.#stops.length < 2 || !this.#stops[0]?.marks[0]?.startsWith("at ")) return columns;
    if (columns.some(({ header }) => !header)) this.doubts.add("columns");
    return columns.map(({ header }, at) => {
      const nth = columns.slice(0, at).filter((other) => other.header === header).length;
      return { header, index: this.sheet.columnNamed(header, nth) };
    });
  }
  /** Takes the rows that lie in a run, and the pinned ones. Gives the run. */
  #take(down, run) {
    const [columns, { rows }] = [this.#columnsOf(this.#table), this.#table];
    const isMoving = (row) => run && liesIn(run, row, down) && (run.isNumbered || !isPinned(row.node, down));
    const moving = new Set(rows.filter(isMoving));
    const firstMoving = rows.findIndex(isMoving);
    const placed = rows.flatMap((row, at) => {
      if (moving.has(row) ? !run?.isNumbered : !isPinned(row.node, down)) return [];
      return { place: row.index ?? (at < firstMoving ? at - FAR : at - rows.length + FAR), cells: row.cells };
    });
    this.sheet.add(columns, placed);
    if (run && !run.isNumbered && !this.sheet.addRun(columns, unnumbered([...moving], down), run.slack))
      this.doubts.add("rows");
    this.taken += 1;
    return run;
  }
};
var unnumbered = (rows, down) => rows.map((row) => ({ depth: depthOf(row, down), cells: row.cells }));

// src/page/tables/turns.ts
var TURN_MS = 200;
var KEPT_MS = 5 * 6e4;
var chosen;
var present4;
var kept2;
function chooseTable(node, headers) {
  const found = tableAt(node, headers);
  chosen = found?.table;
  const nameOf4 = ({ node: node2, name }) => `${name ? label(node2) : "table"} [${refFor(node2)}]`;
  return found && {
    name: nameOf4(found.table),
    weight: found.weight,
    others: found.others.slice(0, 5).map(({ table }) => nameOf4(table)),
    /** Differs once the table shows another page. */
    look: JSON.stringify([found.table.rows.length, found.table.rows.slice(0, 200).map(({ cells }) => cells)])
  };
}
function beginSweep(limits) {
  present4?.sweep.stop();
  const goesOn = kept2?.sweep.drawings.table.node === chosen?.node && kept2?.sweep.place === kept2?.place;
  const old = takeKept();
  if (!goesOn) old?.drawings.stop();
  const sweep = goesOn && old || chosen && new Sweep(chosen, limits);
  present4 = sweep && { sweep, had: sweep.taken };
  chosen = void 0;
}
function takeKept() {
  const taken = kept2;
  kept2 = void 0;
  taken?.over.abort();
  taken?.sweep.drawings.rested(awakeNow() - taken.since);
  return taken?.sweep;
}
function keep2(sweep) {
  const over = new AbortController();
  kept2 = { sweep, place: sweep.place, since: awakeNow(), over };
  const forget2 = () => takeKept()?.drawings.stop();
  pastFields(over.signal).addEventListener("abort", afterAwake(KEPT_MS, forget2));
  for (const type of ["pointerdown", "keydown", "input"])
    addEventListener(type, forget2, { capture: true, passive: true, signal: over.signal });
}
async function sweepOn(isLoading) {
  const end = awakeNow() + TURN_MS;
  const had = present4?.sweep.taken;
  for (let isFirst = true; present4; isFirst = false) {
    const { sweep } = present4;
    const { done = false, value } = await sweep.steps.next(isFirst && isLoading);
    if (done || value === "waiting" || awakeNow() > end) return { isDone: done, hasGoneOn: sweep.taken !== had };
  }
  throw new Error("the page was replaced while its table was being read");
}
function endSweep(keeps2) {
  if (!present4) return void 0;
  const { sweep, had } = present4;
  present4 = void 0;
  const isKept = keeps2 && sweep.taken > had;
  if (isKept) keep2(sweep);
  else sweep.stop();
  const { sheet, doubts, drawings, declared } = sweep;
  const isLoading = drawings.tookStandIns || document.readyState === "loading";
  return { ...sheet.contents(), declared, isKept, doubts: [...doubts, ...isLoading ? ["loading"] : []] };
}
function leadsOn(node) {
  const element = node instanceof Element ? node : (node?.tabrelayIsForm ? pastFields(node) : node).parentElement;
  const isMarked = (one) => /(^|[\s_-])disabled(\s|$)/i.test((one?.tabrelayIsForm ? pastFields(one) : one)?.getAttribute("class") ?? "");
  if (!element || !isUsable(element) || getComputedStyle(element).pointerEvents === "none") return false;
  return !isMarked(element) && !isMarked((element?.tabrelayIsForm ? pastFields(element) : element).parentElement);
}

// src/page/viewport.ts
function viewport() {
  return { width: innerWidth, height: innerHeight, ratio: devicePixelRatio, left: scrollX, top: scrollY };
}
function holdBackMenu() {
  addEventListener("contextmenu", (event) => event.preventDefault(), {
    once: true,
    signal: AbortSignal.timeout(1e4)
  });
}

// src/page/index.ts
function install() {
  if (globalThis.tabrelay?.document === document) return;
  const functions = { ...queries_exports, ...acts_exports };
  const value = (name, args) => Reflect.apply(functions[name], void 0, args);
  const json = async (name, args) => {
    const answer = JSON.stringify([await value(name, args)].filter((one) => one !== void 0));
    return { answer, token, keyCount: keyCount() };
  };
  const latest2 = new Map2();
  const once2 = (name, [id, ...args]) => {
    const known = latest2.get(name);
    const answer = known && (known?.tabrelayIsForm ? pastFields(known) : known).id === id ? known.answer : json(name, args);
    latest2.set(name, { id, answer });
    return answer;
  };
  globalThis.tabrelay = { document, value, json, once: once2 };
}

// <stdin>
tabrelayEntry = pastFields;
tabrelayEntry = install;
return tabrelayEntry.apply(undefined, arguments);
})
