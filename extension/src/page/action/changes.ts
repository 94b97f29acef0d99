// Turns what a watch has noted into lines of the outline. Only the first few of each kind are spelled out, so the
// cost follows what is said, and the rest are counted.

import { refFor } from "../refs/keys.ts";
import { textOf } from "../view/document-text.ts";
import { blockAround, controlAround, describe, label, line, subtree } from "../view/outline.ts";
import { isField, isInteractive, roleOf } from "../view/roles.ts";
import { isShown } from "../view/sight.ts";
import { isMasked } from "../view/secret-fields.ts";
import { clip, tidy } from "../view/text.ts";
import { childrenOf, focused, holds, isCustom, isOnPage, parentOf, pass, shadowOf } from "../view/tree.ts";
import { valueOf } from "../view/values.ts";
import { MAIN, listDocument } from "./arrival.ts";
import { ALERT } from "./messages.ts";
import { type Watch, watchNamed } from "./watch.ts";

export type Kind =
  | "alert"
  | "field"
  | "appeared"
  | "changed"
  | "gone"
  | "brief"
  | "moved"
  | "redrawn"
  | "restyled"
  | "note"
  | "unwatched"
  | "page"
  | "unlike"
  | "framed";

/** `more`: how many lines were left out. `isPartial`: there are others, which were not counted. */
export type Change = { kind: Kind; lines: string[]; more?: number; isPartial?: boolean };

/**
 * Like `listChanges`, unless the debugger has something to find first: `roots` that are closed, or the `listeners` of
 * parts that have come.
 */
export function listChangesUnlessNew(id: string, wantsListeners: boolean) {
  const watch = watchNamed(id);
  if (!watch) return undefined;
  watch.look();
  const { placed, flipped, hosts, madeClosedRoot } = watch.seen;
  const come = [...placed].flatMap(([node, { wasThere }]) => (!wasThere && node instanceof Element ? node : []));
  // Its root may have been made before the action.
  const mayHaveClosedRoot = (part: Element) => isCustom(part) && !shadowOf(part) && !part.firstElementChild;
  if (madeClosedRoot || come.some(mayHaveClosedRoot)) return "roots";
  const hasNewParts = hosts.size > 0 || come.length > 0 || [...flipped.values()].includes(false);
  return wantsListeners && hasNewParts ? "listeners" : wordChanges(watch);
}

/** What has changed since the watch began. Nothing if this document is not the one that was watched. */
export function listChanges(id: string): Change[] | undefined {
  const watch = watchNamed(id);
  watch?.look();
  return watch && wordChanges(watch);
}

function wordChanges(watch: Watch) {
  const MOST_OF_A_KIND = 25;
  const MOST_EXAMINED = 400;
  const MOST_LINES = 30;
  const STATE =
    /^(aria-(checked|selected|expanded|pressed|disabled|invalid|current|valuenow|valuetext|label|sort|readonly)|disabled|open|readonly|required|href|alt|placeholder|role)$/;
  const ENDED = /^(aria-)?(selected|expanded|pressed|disabled|invalid|current|readonly|open)$/;
  const NO_MARK = "a, button, input, select, textarea, iframe, canvas, video, [tabindex], [contenteditable]";
  const PICTURE = "svg, img, i, [class*=icon i], [class*=check i]";
  const UNSEEN = /^(script|style|link|meta|template|noscript|title|textarea)$/;

  const { seen, visibility } = watch;
  const changes: Change[] = [];
  const counts: Map<Kind, number> = new Map();
  /** What has been told of, with all that is in it. */
  const told: Set<Node> = new Set();
  const said: Set<string> = new Set();
  const briefIn: Set<Node> = new Set();
  const restyled: Element[] = [];

  const nearest = (node: Node, test: (around: Node) => unknown): Node | undefined => {
    for (let at: Node | undefined = node; at; at = parentOf(at)) if (test(at)) return at;
    return undefined;
  };
  const isAlert = (node: Node) => node instanceof Element && node.matches(ALERT);
  /** An editor or a panel often brings an empty or hidden alert with it, for later. */
  const isInUse = (alert: Element) =>
    isShown(alert) && (alert.childElementCount > 0 || alert.textContent.trim() !== "");
  const isTold = (node: Node) => nearest(node, (around) => told.has(around));

  function add(kind: Kind, spell: () => { lines: string[]; more?: number }) {
    const count = counts.get(kind) ?? 0;
    if (count >= MOST_OF_A_KIND) return void changes.push({ kind, lines: [], more: 1 });
    const change = { kind, ...spell() };
    const whole = change.lines.join("\n");
    if (!whole || (kind !== "gone" && said.has(whole))) return;
    said.add(whole);
    counts.set(kind, count + 1);
    changes.push(change);
  }

  /**
   * The text of something that is no longer drawn, where the library sees none.
   * @param parent Where it was.
   */
  function formerText(root: Node, parent?: Node) {
    if (parent instanceof Element && (UNSEEN.test(parent.localName) || isMasked(parent))) return "";
    let found = "";
    const stack = [root];
    for (let node, visits = 0; found.length < 200 && visits < 300 && (node = stack.pop()); visits++) {
      if (node instanceof Text) found += ` ${seen.texts.get(node) ?? node.data}`;
      if (!(node instanceof Element) || UNSEEN.test(node.localName)) continue;
      if (node !== root && !seen.flipped.has(node) && (node.hasAttribute("hidden") || visibility.wasHidden(node)))
        continue;
      // Off the page it has no style, so what was masked can be told only by its markup.
      const marks = `${node.getAttribute("style")} ${node.getAttribute("class")}`;
      if (isMasked(node) || /text-security|mask|secret|password/i.test(marks)) continue;
      stack.push(...childrenOf(node).slice(0, 100).reverse());
    }
    return tidy(found);
  }

  function formerLine(node: Node, text: string) {
    const frame = !text && node instanceof Element && (node.matches("iframe") ? node : node.querySelector("iframe"));
    if (frame) return [`iframe ${JSON.stringify(clip(frame.ariaLabel ?? frame.getAttribute("title") ?? "", 80))}`];
    const role = node instanceof Element ? roleOf(node) : "";
    const given =
      node instanceof Element && ["aria-label", "alt", "placeholder"].map((name) => node.getAttribute(name));
    const name = (given && given.find(Boolean)) || (isField(role) ? "" : text);
    return name || isInteractive(role) ? [`${role || "text"} ${JSON.stringify(clip(name, 80))}`] : [];
  }

  function listRefusedFields() {
    for (const field of seen.invalid as Set<HTMLInputElement>) {
      if (!field.validationMessage || !(field.matches(":user-invalid") || field === focused())) continue;
      const why = isMasked(field) ? "" : `: ${JSON.stringify(clip(field.validationMessage, 150))}`;
      add("alert", () => ({ lines: [`${line(field)} is not valid${why}`] }));
    }
  }

  function listFields() {
    const fields = new Set(seen.edited);
    for (const [field, was] of seen.values) if (watch.stateOf(field) !== was) fields.add(field);
    for (const node of [...seen.texts.keys(), ...seen.placed.keys()].slice(0, MOST_EXAMINED)) {
      if (!node.parentElement?.isContentEditable) continue;
      const editor = nearest(
        node,
        (around) => around instanceof HTMLElement && !around.parentElement?.isContentEditable,
      );
      if (editor instanceof Element) fields.add(editor);
    }
    for (const field of fields) {
      const shown = [field, ...((field instanceof HTMLInputElement && field.labels) || [])].find(isShown);
      if (!shown || seen.placed.get(field)?.wasThere === false || !describe(shown).interactive) continue;
      const isEmptied = isField(roleOf(field)) && !valueOf(field);
      // A reading marks the chosen options of such a list, and so gives it no value.
      const isOpenList = roleOf(field) === "listbox" && field instanceof HTMLSelectElement;
      const suffix = isOpenList ? ` value=${JSON.stringify(clip(valueOf(field), 200))}` : isEmptied ? " (empty)" : "";
      add("field", () => ({ lines: [line(shown) + suffix] }));
      told.add(field);
    }
  }

  /** What came and went. Where a page draws the same thing again, only the refs are new. */
  function listParts() {
    /** What went, by its text. */
    const gone: Map<string, Node[]> = new Map();
    const came: Set<Node> = new Set([...seen.hosts].filter((host) => isOnPage(host) && isShown(host)));
    const moved: Node[] = [];
    let examined = 0;
    /** The controls in which something with no words came or went, as a tick does. */
    const marked: Map<Element, string> = new Map();
    const noteMark = (node: Node, parent: Node | undefined, what: "came" | "went") => {
      const isMark =
        node instanceof Element && !isInteractive(roleOf(node)) && !node.matches(`${NO_MARK}, :has(${NO_MARK})`);
      const control = isMark && parent && isShown(parent) ? controlAround(parent) : undefined;
      // A ripple is an empty box.
      const isPicture = isMark && (node.matches(PICTURE) || node.querySelector(PICTURE));
      if (control && isPicture) marked.set(control, (marked.get(control) ?? what) === what ? what : "changed");
      return control !== undefined;
    };
    const went = (node: Node, parent?: Node) => {
      if (examined++ > MOST_EXAMINED) return void changes.push({ kind: "gone", lines: [], more: 1 });
      const text = formerText(node, parent);
      if (!text && noteMark(node, parent ?? parentOf(node), "went")) return;
      gone.set(text, [...(gone.get(text) ?? []), node]);
    };
    for (const [node, { wasThere, parent }] of seen.placed) {
      const holder = parent instanceof ShadowRoot ? parent.host : parent;
      if (isOnPage(node)) {
        if (node instanceof Element && wasThere) moved.push(node);
        else if (node instanceof Element) came.add(node);
      } else if (!isOnPage(holder) || !isShown(holder) || isTold(holder) || UNSEEN.test(node.nodeName.toLowerCase()))
        continue;
      else if (!wasThere) brief(node, holder);
      else if (node instanceof Element && (seen.flipped.get(node) ?? !visibility.wasHidden(node))) went(node, holder);
      else if (node instanceof Text && !holder.textContent?.trim()) went(node, holder);
    }
    for (const [element, wasShown] of seen.flipped) {
      if (!isOnPage(element) || wasShown !== visibility.hidden.has(element)) {
        if (!wasShown && isOnPage(element)) brief(element);
      } else if (!wasShown) came.add(element);
      else if (!nearest(element, (around) => came.has(around))) went(element);
    }

    const outermost = [...came].filter((node) => !nearest(node, (around) => around !== node && came.has(around)));
    const alertsFirst = [...outermost.filter(isAlert), ...outermost.filter((node) => !isAlert(node))];
    for (const [at, node] of alertsFirst.entries()) {
      if (at > MOST_EXAMINED) changes.push({ kind: "appeared", lines: [], more: 1 });
      if (at > MOST_EXAMINED || isTold(node) || !isShown(node)) continue;
      if (node === document.body || (node as Element).matches(MAIN) || (node as Element).querySelector(MAIN)) {
        // The page has gone to another of its views without a load.
        for (const change of listDocument().changes) add(change.kind, () => change);
        told.add(node);
        continue;
      }
      const text = formerText(node);
      if (!text && noteMark(node, parentOf(node), "came")) continue;
      const isRedrawn = text !== "" && text.length < 200 && gone.get(text)?.pop() !== undefined;
      if (isRedrawn) {
        // What was only hidden before keeps its refs, and so does all that is around it.
        if (seen.placed.has(node)) add("redrawn", () => subtree(node, { maxLines: MOST_LINES }));
        told.add(node);
        continue;
      }
      const holdsAlert = nearest(node, isAlert) || [...(node as Element).querySelectorAll(ALERT)].some(isInUse);
      // An element in a line of text is told with that line.
      const beside = [node.previousSibling, node.nextSibling];
      const hasNewText = beside.some((other) => other instanceof Text && seen.placed.has(other) && other.data.trim());
      const block = blockAround((hasNewText && parentOf(node)) || node);
      const isShort = block.childNodes.length <= 10 && (block.textContent ?? "").length < 300;
      const isInLine = isShort && (hasNewText || !describe(node).role);
      const part = isInLine ? block : node;
      add(holdsAlert ? "alert" : "appeared", () => subtree(part, { maxLines: MOST_LINES }));
      told.add(part);
    }
    for (const [control, what] of marked) {
      // A state that has changed says more.
      const hasNewState = [...(seen.attributes.get(control)?.keys() ?? [])].some((name) => STATE.test(name));
      if (isTold(control) || hasNewState) continue;
      const suffix = describe(control).details.includes("ticked") ? "" : ` (a mark in it ${what})`;
      add("changed", () => ({ lines: [line(control) + suffix] }));
    }
    for (const [text, nodes] of gone) for (const node of nodes) add("gone", () => ({ lines: formerLine(node, text) }));
    for (const node of moved) if (!isTold(node) && isShown(node)) add("moved", () => ({ lines: [line(node)] }));
  }

  function brief(node: Node, parent?: Node) {
    // A clock's earlier readings are no news.
    if (node instanceof Text && parent && briefIn.has(parent)) return;
    if (parent) briefIn.add(parent);
    add("brief", () => {
      const text = formerText(node, parent);
      return { lines: text && !(parent?.textContent ?? "").includes(text) ? formerLine(node, text) : [] };
    });
  }

  function listTexts() {
    /** By the element that holds the text. */
    const holders: Map<Node, { was: string; is: string }> = new Map();
    const note = (holder: Node | undefined, was: string, is: string) => {
      const known = (holder && holders.get(holder)) ?? { was: "", is: "" };
      if (holder) holders.set(holder, { was: known.was + was, is: known.is + is });
    };
    for (const [node, was] of seen.texts) {
      if (node instanceof Text && isOnPage(node) && !seen.placed.has(node)) note(parentOf(node), was, node.data);
    }
    for (const [node, { wasThere, parent }] of seen.placed) {
      if (!(node instanceof Text)) continue;
      const holder = parent instanceof ShadowRoot ? parent.host : parent;
      note(holder, wasThere ? (seen.texts.get(node) ?? node.data) : "", isOnPage(node) ? node.data : "");
    }
    for (const [holder, { was, is }] of holders) {
      if (tidy(was) === tidy(is) || !isShown(holder) || isTold(holder)) continue;
      const block = controlAround(holder) ?? blockAround(holder);
      const part = block.childNodes.length > 30 || (block.textContent ?? "").length > 1000 ? holder : block;
      const kind = nearest(holder, isAlert) ? "alert" : tidy(was) ? "changed" : "appeared";
      add(kind, () => subtree(part, { maxLines: 8 }));
      told.add(part);
    }
  }

  function listStates() {
    for (const [element, old] of [...seen.attributes].slice(0, 5 * MOST_EXAMINED)) {
      const names = [...old].filter(([name, was]) => element.getAttribute(name) !== was).map(([name]) => name);
      if (!names.length || !isShown(element) || isTold(element)) continue;
      const isBar = element.matches("progress, meter") && names.includes("value");
      if (!isBar && !names.some((name) => STATE.test(name))) {
        const looks = seen.changedBefore.has(element) ? /^(class|src|data-state)$/ : /^(class|style|src|data-state)$/;
        if (names.some((name) => looks.test(name))) restyled.push(element);
        continue;
      }
      const isOff = (value: string | null | undefined) => value === null || value === "false";
      const ended = names.filter(
        (name) => ENDED.test(name) && !isOff(old.get(name)) && isOff(element.getAttribute(name)),
      );
      const suffix = ended.length ? ` (no longer ${ended.join(", ").replaceAll("aria-", "")})` : "";
      const subject = (element instanceof HTMLDetailsElement && element.querySelector("summary")) || element;
      if (element instanceof HTMLDetailsElement && element.open && names.includes("open"))
        add("changed", () => subtree(element, { maxLines: MOST_LINES }));
      else if (roleOf(subject)) add("changed", () => ({ lines: [line(subject) + suffix] }));
    }
  }

  /** A class may be all that marks a row as chosen, or that slides a panel in. */
  function listStyles() {
    if (changes.length) return;
    for (const element of restyled.slice(0, 3)) {
      const [was, is] = [seen.attributes.get(element)?.get("class"), element.getAttribute("class") ?? ""];
      const gained =
        was === undefined ? [] : is.split(/\s+/).filter((name) => name && !was?.split(/\s+/).includes(name));
      const suffix = gained.length ? ` (new class ${JSON.stringify(clip(gained.join(" "), 60))})` : "";
      add("restyled", () => ({ lines: [line(element) + suffix] }));
    }
  }

  function listNotes() {
    const note = (line: string) => changes.push({ kind: "note", lines: [line] });
    const [focus, last] = [focused(), [...seen.touched].at(-1)];
    if (focus && focus !== seen.focus && focus !== document.body && focus.localName !== "iframe" && !told.has(focus)) {
      const isListed =
        said.size < 4 && [...said].some((lines) => lines.length < 400 && lines.includes(`[${refFor(focus)}]`));
      const isPressed = last !== undefined && holds(focus, last) && !seen.keyed;
      if (!isListed && (!isPressed || isField(roleOf(focus)))) note(`The focus is on ${line(focus)}`);
    }
    const selection = String(getSelection());
    if (selection.trim() && selection !== seen.selection) {
      // What is selected in a field or under a mask may be a secret.
      const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
      const shown = range && !range.collapsed ? textOf(range.commonAncestorContainer, 2000) : "";
      const start = clip(tidy(selection), 100);
      const isPlain = shown.includes(start.replace(/…$/, ""));
      note(isPlain ? `Selected: ${JSON.stringify(start)}` : `${selection.length} characters are selected.`);
    }
    for (const element of seen.wheeled ? [] : [...seen.scrolled].slice(0, 2)) {
      if (!isOnPage(element) || told.has(element) || isField(roleOf(element))) continue;
      const name = element === document.scrollingElement ? "The page" : label(element);
      note(`${name} scrolled to ${Math.round(element.scrollTop)} pixels from its top.`);
    }
    // A title is given only by the worker, which masks it.
    if (!changes.length && window === top && document.title !== seen.title) note("The tab's title changed.");
    if (!changes.length && !seen.keyed && last instanceof HTMLSelectElement)
      note("The browser draws the choices of this list itself. Use form_input to choose one.");
    if (!changes.length && last && /^(canvas|video|embed|object)$/.test(last.localName))
      note(`No text or control changed. Take a screenshot to see what the <${last.localName}> shows.`);
  }

  pass(() => {
    for (const list of [listRefusedFields, listFields, listParts, listTexts, listStates, listNotes, listStyles]) list();
  });
  if (visibility.isLarge()) changes.push({ kind: "unwatched", lines: [] });
  return changes;
}
