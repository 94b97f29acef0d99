// A log of a tab as text: the newest entries that the session may see, by page load, with the present page first.

import type { PageLoad } from "../driver/logs.ts";
import type { Ring } from "../driver/ring.ts";
import { placeOf } from "../places.ts";
import { clip, pieceFor, text } from "../result.ts";
import { allowsAll, verdict } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";

export type Row = { line: string; load: PageLoad; sources: string[]; url?: string };

export type Paging = { limit?: number; clear?: boolean; offset?: number };

const DEFAULT_LIMIT = 100;
/** Unless the call gives a limit, no more than this many entries come from earlier pages. */
const EARLIER_LIMIT = 20;

/** A log grows between two calls, so the later pieces of a reading come from the entries that its first had. */
const lastReadings: WeakMap<object, { query: string; rows: Row[]; dropped: string; present: PageLoad }> = new WeakMap();

/** An allowed page may call on sites that nobody has decided on; only a refused one is left out. */
export function maySee({ call: { session } }: Page, { sources, url = "" }: { sources: string[]; url?: string }) {
  return allowsAll(session, sources) && (placeOf(url).kind === "blank" || verdict(session, url) !== "refused");
}

/** @param query What the rows are chosen by. */
export async function listLog(
  page: Page,
  ring: Ring<unknown>,
  args: Paging,
  noun: string,
  query: string,
  choose: () => Promise<Row[]>,
) {
  const [limit, clear, offset] = [args.limit, args.clear, args.offset];
  let reading = lastReadings.get(ring);
  if (!offset || reading?.query !== query) {
    reading = { query, rows: await choose(), dropped: droppedFrom(ring), present: page.tab.logs.load };
    lastReadings.set(ring, reading);
    if (clear) ring.clear();
  }
  const { dropped, present } = reading;
  const rows = reading.rows.filter((row) => maySee(page, row));
  if (!rows.length) {
    const advice = "They are recorded while the tab is in use, so act or reload, then read again.";
    return [text(`No ${noun} match${dropped}. ${advice}`)];
  }

  const most = Math.floor(Math.max(1, limit ?? DEFAULT_LIMIT));
  const own = rows.filter(({ load }) => load === present).slice(-most);
  const earlier = rows.filter(({ load }) => load !== present);
  const room = Math.min(most - own.length, limit === undefined ? EARLIER_LIMIT : Infinity);
  const shown = [...earlier.slice(Math.max(0, earlier.length - room)), ...own];
  const loads = [...new Set([present, ...shown.map(({ load }) => load)])].sort((a, b) => b.number - a.number);
  const lines = loads.flatMap((load) => {
    const under = shown.filter((row) => row.load === load).map(({ line }) => indented(line));
    return [headingOf(page, load, load === present), ...(under.length ? under : ["(none)"])];
  });
  const body = `The last ${shown.length} of ${rows.length} ${noun}${dropped}:\n${lines.join("\n")}`;
  return [text(pieceFor(page.call, body, { offset }))];
}

/** An entry's later lines are the page's text, and are indented so that none can pass for an entry or a heading. */
function indented(entry: string) {
  return entry.replace(/\r\n|[\n\v\f\r\x85\u2028\u2029]/g, "\n  ");
}

function droppedFrom({ overflowed, shed, interrupted }: Ring<unknown>) {
  const reasons = [
    shed && "the page made them too fast to record, so some were dropped",
    interrupted && "the browser broke off the recording for a moment, so some may be missing",
    overflowed && "older ones were dropped",
  ];
  return reasons.flatMap((reason) => (reason ? `; ${reason}` : [])).join("");
}

function headingOf({ call, tab }: Page, { number, url }: PageLoad, isPresent: boolean) {
  const address = verdict(call.session, url) === "allowed" ? `, ${clip(tab.masker.request(url), 200)}` : "";
  return `${isPresent ? "The present page" : "An earlier page"} (load ${number}${address}):`;
}
