// Follows a load that `navigate` began to its end, through instant redirects and routes within the page, and says
// where the tab has arrived.

import { expectListeners } from "../driver/listeners.ts";
import { ignore } from "../failure.ts";
import { describeTab } from "../sites/describe.ts";
import { permit } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";
import { type Changes, SHOWS_PDF, watchChanges } from "./changes.ts";
import { Settling } from "./settle.ts";

/** How long a page may take to load once its server has answered. */
export const LOAD_MS = 10_000;
/** A page that sends the tab on more often than this may do so for ever. */
const MOST_HOPS = 5;

export class Arrival {
  #page;
  #watch: { changes: Changes; settling: Settling } | undefined;

  /** @param givesContent Whether the report is to have the start of the page. */
  constructor(
    page: Page,
    readonly givesContent: boolean,
  ) {
    this.#page = page;
  }

  /**
   * To be called just before the load is asked for. The caller must `stop` it.
   * @param mayStay Whether the present document may take the new address itself. Otherwise nothing is asked of it.
   */
  async watch(mayStay: boolean) {
    const page = this.#page;
    if (mayStay) page.frames = await page.listFrames().catch(() => []);
    const changes = await watchChanges(page, { causes: "presses", isReported: this.givesContent });
    this.#watch = { changes, settling: new Settling(page, changes) };
  }

  /** What is asked of the new document now is answered while it loads. */
  committed() {
    const page = this.#page;
    const [top] = page.tab.frames.all();
    if (!top) return;
    page.tab.worldOf(top).catch(ignore);
    if (this.#watch?.changes.willList(top)) expectListeners(page, top);
  }

  stop() {
    this.#watch?.changes.stop();
  }

  /** Returns only if the session may use the site at which the tab has landed. */
  async permit() {
    const { call, tab } = this.#page;
    await this.#page.followWaitingLoad();
    const [landed = ""] = tab.frames.sources(tab.frames.mainId);
    call.effect = "The navigation ran, and was redirected to a site that has not been read.";
    await permit(call, landed);
    call.effect = undefined;
  }

  /** Waits for what a page that has loaded does next. Gives a sentence about what is still going on, or nothing. */
  async follow() {
    const { call, tab } = this.#page;
    for (let hop = 0; this.#watch && hop < MOST_HOPS; hop++) {
      if (tab.main.loading) return "The page is still loading; what has arrived can be used.";
      if (this.#isPdf) return SHOWS_PDF;
      const pending = await this.#watch.settling.wait();
      const isSentOn = tab.main.loading;
      if (isSentOn) await call.until(tab.changed, () => !tab.main.loading && !tab.regaining, LOAD_MS);
      await this.permit();
      if (!isSentOn) return pending;
    }
    return "The page keeps sending the tab on to another.";
  }

  /** @param pending From `follow`. */
  async report(pending: string | undefined) {
    const page = this.#page;
    const { call, tab } = page;
    // A page that is being left does not answer.
    const isReadable = this.givesContent && !this.#isPdf && !(tab.main.loading && (await page.info()).pendingUrl);
    const [changes, info] = await Promise.all([
      isReadable && this.#watch?.changes.report("", { toldStatus: true }).catch(ignore),
      page.info(),
    ]);
    page.check();
    const { title, url } = describeTab(call.session, info);
    const { status } = tab.logs.load;
    const lines = [
      `Navigated tab ${tab.tabId} to ${url}`,
      `Title: ${title}`,
      Number(status) >= 400 && `Status: ${status}`,
    ];
    return [...lines, pending, changes].filter(Boolean).join("\n");
  }

  get #isPdf() {
    const { frames } = this.#page.tab;
    return frames.get(frames.mainId)?.mimeType === "application/pdf";
  }
}
