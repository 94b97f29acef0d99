// Waits for what an action started, and for nothing that was going on before it. An action that starts nothing
// waits for one frame.

import { awakeNow } from "../clock.ts";
import { inEach } from "../driver/driver.ts";
import type { Frame } from "../driver/frames.ts";
import { ignore } from "../failure.ts";
import type { Page } from "../tabs/page.ts";
import { type Changes, briefRequest } from "./changes.ts";

const SETTLE_MS = 5000;
/** Nothing tells a new page's long poll from a request for its content, so these get less time. */
const NEW_PAGE_MS = 1500;
/** A load that the page has asked for begins within this time, or never: a link may open another program. */
const LOAD_BEGINS_MS = 500;
const NEW_TAB_MS = 1000;
const RECHECK_MS = 100;

export class Settling {
  #page;
  #changes;
  #before;
  #answersSeen;

  /** To be made before the input is sent. */
  constructor(page: Page, changes: Changes) {
    const { tab } = page;
    this.#page = page;
    this.#changes = changes;
    this.#before = { ...tab.main, load: tab.logs.load, joining: tab.joining, note: tab.notes.at(-1) };
    this.#answersSeen = changes.traffic.ended;
  }

  /** Whether a load that the action began is under way. */
  get loading() {
    const { main } = this.#page.tab;
    return main.loading && (!this.#before.loading || main.commits > this.#before.commits);
  }

  /** Whether a page that the action loaded is still fetching its parts. */
  get #starting() {
    return this.#changes.navigated && this.#page.tab.traffic.isStarting(this.#page.tab.logs.load, awakeNow());
  }

  /** Whether the tab's address has changed. */
  get moved() {
    return this.#page.tab.main.commits > this.#before.commits;
  }

  /** Whether a dialog, a download or a new tab will be told of after the report. */
  get noted() {
    const { tab } = this.#page;
    return tab.notes.at(-1) !== this.#before.note || tab.expectsNote;
  }

  /**
   * Gives a sentence about what is still going on when the time is up, or nothing.
   * @param patience How long to wait for a request that has not begun yet.
   */
  async wait(patience = 0) {
    const { call, tab } = this.#page;
    const { traffic } = this.#changes;
    const start = awakeNow();
    const latestEnd = start + call.atMost(SETTLE_MS);
    let end = latestEnd;
    let { load } = this.#before;
    const left = () => end - awakeNow();
    const requests = () => traffic.pending(awakeNow());
    const leaving = () => this.loading || awakeNow() - tab.main.loadAskedAt < LOAD_BEGINS_MS;
    const isBusy = () => leaving() || requests().length > 0 || this.#starting;
    // What another process does in answer to a message from this one takes a frame longer to show.
    let looksLeft = tab.targets.size ? 2 : 1;
    let unrest: string | undefined;
    while (left() > 0) {
      if (leaving()) end = latestEnd;
      else if (load !== tab.logs.load) [load, end] = [tab.logs.load, Math.min(latestEnd, awakeNow() + NEW_PAGE_MS)];
      if (isBusy()) {
        unrest = undefined;
        await call.until(tab.changed, () => !isBusy(), Math.min(RECHECK_MS, left()));
        continue;
      }
      const answers = traffic.ended;
      unrest = await this.#look(left(), answers > this.#answersSeen);
      this.#answersSeen = answers;

      const isPatient = awakeNow() - start < patience && !traffic.made().length;
      const isQuiet = !unrest && !isBusy() && traffic.ended === answers;
      if (--looksLeft <= 0 && isQuiet && !isPatient) break;
    }
    if (tab.main.windowsOpened > this.#before.windowsOpened)
      await call.until(tab.changed, () => tab.joining !== this.#before.joining, NEW_TAB_MS);
    await call.race(Promise.resolve(tab.joining));
    return this.#pending(unrest);
  }

  /**
   * What is going on in the frames once the next has been drawn. A page that is being left answers nothing until
   * the next has come, so a load ends the look, as does a frame that goes.
   */
  async #look(ms: number, answered: boolean) {
    const page = this.#page;
    const isThere = ({ target }: Frame) => target === undefined || page.tab.targets.has(target);
    const frames = this.#changes.navigated ? [] : this.#changes.frames.filter(isThere);
    let found: (string | undefined)[] | undefined;
    const looking = frames.length
      ? inEach(frames, (frame) => page.ask(frame, "unrestAfterFrame", answered))
      : inEach(page.tab.frames.all().slice(0, 1), (top) => this.#changes.awaitDrawn(top).then(ignore));
    void looking
      .catch(() => [])
      .then((unrests) => {
        found = unrests;
        page.tab.changed.raise();
      });
    await page.call.until(page.tab.changed, () => found !== undefined || this.loading || !frames.every(isThere), ms);
    return found ? found.find(Boolean) : "silence";
  }

  #pending(unrest: string | undefined) {
    if (this.loading) return "The tab is loading a page.";
    const requests = this.#changes.traffic.pending(awakeNow());
    const [named] = requests.filter((request) => this.#changes.mayShow(request));
    if (requests.length) {
      const others = named && requests.length > 1 ? ` and ${requests.length - 1} more` : "";
      return `The page is still waiting for ${named ? briefRequest(this.#page.tab.masker, named) : "a request"}${others}; use wait_for to see the end.`;
    }
    if (this.#starting) return "The page is still fetching its parts; use wait_for to see the end.";
    if (unrest === "animation") return "An animation is still running.";
    return unrest === "script" ? "The page is still at work; use wait_for to see the end." : undefined;
  }
}
