// What the worker asks in order to read a table: it chooses one, and lets its sweep go on in short turns. A sweep that
// outlasts a call is kept for the next.

import { afterAwake, awakeNow } from "../../clock.ts";
import { refFor } from "../refs/keys.ts";
import { label } from "../view/outline.ts";
import { isUsable } from "../view/sighting.ts";
import type { Table } from "../view/tables.ts";
import { tableAt } from "./choice.ts";
import { type Limits, Sweep } from "./sweep.ts";

/** The worker can end the sweep this often. */
const TURN_MS = 200;
const KEPT_MS = 5 * 60_000;

let chosen: Table | undefined;
/** `had`: how many drawings it had taken before this call. */
let present: { sweep: Sweep; had: number } | undefined;
/** A sweep that ran out of time. Input may sort or filter its table, and so ends it. */
let kept: { sweep: Sweep; place: string; since: number; over: AbortController } | undefined;

/**
 * Chooses the table to sweep, and describes it. Nothing if there is none.
 * @param headers Those that it must have.
 */
export function chooseTable(node: Node, headers: string[] | undefined) {
  const found = tableAt(node, headers);
  chosen = found?.table;
  const nameOf = ({ node, name }: Table) => `${name ? label(node) : "table"} [${refFor(node)}]`;
  return (
    found && {
      name: nameOf(found.table),
      weight: found.weight,
      others: found.others.slice(0, 5).map(({ table }) => nameOf(table)),
      /** Differs once the table shows another page. */
      look: JSON.stringify([found.table.rows.length, found.table.rows.slice(0, 200).map(({ cells }) => cells)]),
    }
  );
}

export function beginSweep(limits: Limits) {
  present?.sweep.stop();
  const goesOn = kept?.sweep.drawings.table.node === chosen?.node && kept?.sweep.place === kept?.place;
  const old = takeKept();
  if (!goesOn) old?.drawings.stop();
  const sweep = (goesOn && old) || (chosen && new Sweep(chosen, limits));
  present = sweep && { sweep, had: sweep.taken };
  chosen = undefined;
}

function takeKept() {
  const taken = kept;
  kept = undefined;
  taken?.over.abort();
  taken?.sweep.drawings.rested(awakeNow() - taken.since);
  return taken?.sweep;
}

function keep(sweep: Sweep) {
  const over = new AbortController();
  kept = { sweep, place: sweep.place, since: awakeNow(), over };
  const forget = () => takeKept()?.drawings.stop();
  over.signal.addEventListener("abort", afterAwake(KEPT_MS, forget));
  for (const type of ["pointerdown", "keydown", "input"])
    addEventListener(type, forget, { capture: true, passive: true, signal: over.signal });
}

/**
 * Goes on for a moment. Gives whether the sweep is done, and whether it has taken more.
 * @param isLoading Whether a request of the page is under way.
 */
export async function sweepOn(isLoading: boolean) {
  const end = awakeNow() + TURN_MS;
  const had = present?.sweep.taken;
  for (let isFirst = true; present; isFirst = false) {
    const { sweep } = present;
    const { done = false, value } = await sweep.steps.next(isFirst && isLoading);
    if (done || value === "waiting" || awakeNow() > end) return { isDone: done, hasGoneOn: sweep.taken !== had };
  }
  throw new Error("the page was replaced while its table was being read");
}

/**
 * What has been read, whether or not that is all.
 * @param keeps Whether the next call is to go on from here, if this one has got any further.
 */
export function endSweep(keeps: boolean) {
  if (!present) return undefined;
  const { sweep, had } = present;
  present = undefined;
  const isKept = keeps && sweep.taken > had;
  if (isKept) keep(sweep);
  else sweep.stop();
  const { sheet, doubts, drawings, declared } = sweep;
  const isLoading = drawings.tookStandIns || document.readyState === "loading";
  return { ...sheet.contents(), declared, isKept, doubts: [...doubts, ...(isLoading ? ["loading" as const] : [])] };
}

/** Whether a pager's control can still be pressed. Many mark their end only by a class, on the link or around it. */
export function leadsOn(node: Node) {
  const element = node instanceof Element ? node : node.parentElement;
  const isMarked = (one: Element | null) => /(^|[\s_-])disabled(\s|$)/i.test(one?.getAttribute("class") ?? "");
  if (!element || !isUsable(element) || getComputedStyle(element).pointerEvents === "none") return false;
  return !isMarked(element) && !isMarked(element.parentElement);
}
