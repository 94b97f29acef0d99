// Reads a table through all of its pages. `page/tables/` reads one page of it.
//
// A page is taken only once it differs from the one before, so a press that has not worked yet doubles no row.

import { awakeNow } from "../clock.ts";
import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import type { Frame } from "../driver/frames.ts";
import { survey } from "../driver/survey.ts";
import { Failure, failureOf } from "../failure.ts";
import type { Queries } from "../page/index.ts";
import type { Doubt } from "../page/tables/sweep.ts";
import type { Page } from "../tabs/page.ts";
import { perform } from "./perform.ts";
import { clickOn } from "./pointer.ts";
import { READY_MS } from "./ready.ts";
import { NoSingleMatch, followingTargets, isRef, resolve } from "./resolve.ts";

export const MOST_ROWS = 200_000;
/** Well within what the browser lets one message to the host hold, in any script. */
const MOST_CHARS = 15_000_000;
/** How long the next page may take to show, once the page has settled. */
const TURN_MS = 5000;
/** A pager may be switched off for a moment longer than its page takes to show. */
const PAGER_MS = 300;
/** With less time than this left for waiting, the call gives what it has. */
const RESERVE_MS = 2000;
const LOOK_REST_MS = 60;

/** For a script or the shell, the relay does so by itself, and knows these words (`session/verb.rs`). */
const GO_ON = "Call again to go on from here, which gives these rows too";

const DOUBTS: Record<Doubt, string> = {
  rows: "some rows were not drawn when they were scrolled to",
  columns: "some columns were not drawn when they were scrolled to",
  changed: "cells changed while they were being read",
  size: "the table is too large for all of its rows to be laid out in columns. Have the page show fewer rows, and use next",
  loading: "some rows seemed to be still loading",
};

type Chosen = NonNullable<ReturnType<Queries["chooseTable"]>> & { frame: Frame };

export class TableReading {
  headers: string[] = [];
  readonly rows: string[][] = [];
  /** Why it may be incomplete. */
  readonly doubts = new Set<string>();
  readonly notes: string[] = [];
  name = "";
  pages = 0;
  #declared = 0;
  #chars = 0;
  #lastPage: string[] = [];
  readonly #seenPages = new Set<string>();

  constructor(
    readonly page: Page,
    private ref: string | undefined,
    private next: string | undefined,
  ) {}

  async read() {
    const { page } = this;
    let table = await page.read("text", async () => {
      const hasRows = (found: Chosen | undefined) => found && !found.look.startsWith("[0,");
      const found = await page.call.poll(READY_MS, () => this.#choose(), hasRows, LOOK_REST_MS);
      if (found) return found;
      throw new Failure(
        `${this.ref ? `${this.ref} is no table and holds none` : "The page shows no table or grid"}. Use get_page_text or read_page.`,
      );
    });
    this.name = table.name;
    if (!this.ref && table.others.length)
      this.notes.push(`For another table, give its ref: ${table.others.join(", ")}.`);
    while ((await this.#sweep(table)) && this.next) {
      const following = await this.#turn(this.next, table).catch((error) => this.#stopAt(error));
      if (!following) break;
      table = following;
    }
    if (this.#declared > this.rows.length) this.doubts.add(`the table says that it has ${this.#declared} rows`);
  }

  get #hasTime() {
    return this.page.call.atMost(RESERVE_MS) === RESERVE_MS;
  }

  /** Once a page has been turned, what was read is worth more than an error. */
  #stopAt(error: unknown) {
    this.page.check();
    if (this.pages === 1 && error instanceof NoSingleMatch) throw error;
    this.doubts.add(`it stopped after page ${this.pages}. ${failureOf(error).message.trim().replace(/\.$/, "")}`);
    return undefined;
  }

  async #choose(): Promise<Chosen | undefined> {
    const { page, ref, pages } = this;
    const headers = pages ? this.headers : undefined;
    const named =
      ref &&
      (await resolve(page, ref, "table", pages ? 0 : READY_MS).catch((error) => {
        // A ref ends with its page. The table with the same headers is then meant.
        if (!pages) throw error;
      }));
    const frames = named ? [named.frame] : page.frames.filter((frame) => page.mayRead(frame));
    const found = await inEach(frames, async (frame) => {
      const isHidden = frame.parentId && !(await (await PageElement.holding(page, frame)).ask("isShown"));
      const root = named || (!isHidden && (await PageElement.from(page, frame, "rootElement")));
      if (!root) return undefined;
      await survey(page, frame);
      const table = await root.ask("chooseTable", headers);
      return table && { ...table, frame };
    });
    page.check();
    return found.flatMap((one) => one ?? []).sort((a, b) => b.weight - a.weight)[0];
  }

  /** Reads the page of the table that is shown. Gives whether to go on. */
  async #sweep({ frame }: Chosen) {
    const { page } = this;
    const { traffic } = page.tab;
    const limits = { rows: MOST_ROWS - this.rows.length, chars: MOST_CHARS - this.#chars, lingers: !this.next };
    let isDone: boolean;
    let keeps = false;
    let read: ReturnType<Queries["endSweep"]>;
    traffic.begin(() => true);
    try {
      await page.ask(frame, "beginSweep", limits);
      do {
        const turn = await page.ask(frame, "sweepOn", traffic.pending(awakeNow()).length > 0);
        if (turn.hasGoneOn) traffic.actedAgain();
        isDone = turn.isDone;
      } while (!isDone && this.#hasTime);
      keeps = !isDone && !this.next;
    } finally {
      traffic.end();
      read = await page.tidy(frame, "endSweep", keeps);
    }
    if (!read || !page.mayRead(frame))
      throw new Failure("The page was replaced while its table was being read. Call again.");

    for (const doubt of read.doubts) this.doubts.add(DOUBTS[doubt]);
    this.#declared = Math.max(this.#declared, read.declared ?? 0);
    if (read.headers.length >= this.headers.length) this.headers = read.headers;
    if (!this.#add(read.rows)) return false;
    const advice = read.isKept ? GO_ON : "Filter the table, or raise BRIDGE_CALL_TIMEOUT";
    if (!isDone) this.doubts.add(`the call's time ran out. ${advice}`);
    return isDone;
  }

  /** Gives whether there is room for more. */
  #add(rows: string[][]) {
    const lines = rows.map((row) => row.join("\t"));
    const whole = lines.join("\n");
    if (this.#seenPages.has(whole)) {
      this.doubts.add(`${this.next} led to a page with the same rows as an earlier one, which was left out`);
      return false;
    }
    this.#seenPages.add(whole);
    // A button that loads more keeps the rows that were there.
    const isLonger = lines.length > this.#lastPage.length && this.#lastPage.every((line, at) => line === lines[at]);
    const fresh = rows.slice(isLonger ? this.#lastPage.length : 0);
    this.#lastPage = lines;
    this.pages += 1;
    for (const row of fresh) {
      this.#chars += row.reduce((sum, cell) => sum + cell.length + 4, 0);
      if (this.rows.length === MOST_ROWS || this.#chars > MOST_CHARS) {
        this.doubts.add(`one call reads at most ${MOST_ROWS} rows and ${MOST_CHARS} characters. Filter the table`);
        return false;
      }
      this.rows.push(row);
    }
    return true;
  }

  /** Presses `next`, and gives the table once it shows another page. Nothing at the last page. */
  async #turn(next: string, shown: Chosen) {
    const { page } = this;
    const { call } = page;
    await page.admit("all");
    const find = async () => {
      const control = await resolve(page, next, "press", 0).catch((error) => {
        if (!(error instanceof NoSingleMatch) || error.count) throw error;
        return error;
      });
      return control instanceof NoSingleMatch ? control : (await control.ask("leadsOn")) && control;
    };
    const control = await call.poll(PAGER_MS, find, (found) => found instanceof PageElement, LOOK_REST_MS);
    if (control instanceof NoSingleMatch && this.pages === 1)
      this.doubts.add(`only one page was read. ${control.message.trim().replace(/\.$/, "")}`);
    if (!(control instanceof PageElement)) return undefined;
    // A ref ends with its page, and its name does not.
    if (isRef(next)) this.next = call.targets.get(next);

    const before = (await this.#choose()) ?? shown;
    let first: typeof control | undefined = control;
    const press = async () => {
      const element = first ?? (await resolve(page, this.next ?? next));
      first = undefined;
      return clickOn(element, element.name);
    };
    await perform(page, { changes: false }, () => followingTargets(page, press));
    [page.summary, call.effect] = [undefined, undefined];
    const isOther = (table: Chosen | undefined) => table && table.look !== before.look && !table.look.startsWith("[0,");
    const look = () => page.read("text", () => this.#choose());
    const table = await call.poll(TURN_MS, look, isOther, LOOK_REST_MS);
    if (isOther(table) && this.#hasTime) return table;
    this.doubts.add(
      isOther(table)
        ? `the call's time ran out. The tab shows page ${this.pages + 1}, so call again for the rest`
        : `${next} was pressed on page ${this.pages}, and no other rows came`,
    );
    return undefined;
  }
}
