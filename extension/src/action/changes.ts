// Watches a tab over a stretch of time, in every frame that the session may read, and reports what changed.

import { awaitsAgent } from "../driver/dialogs.ts";
import type { Debuggee } from "../driver/debuggee.ts";
import { inEach } from "../driver/driver.ts";
import { followCausesIn } from "../driver/evaluate.ts";
import type { Frame } from "../driver/frames.ts";
import { refreshInternals } from "../driver/internals.ts";
import { hasManyListeners } from "../driver/listeners.ts";
import { type Exchange, faultOfRequest } from "../driver/requests.ts";
import { surveyForText, surveyIfSmall, surveyListeners } from "../driver/survey.ts";
import { mapStacks, sourceText } from "../reading/stacks.ts";
import { ignore } from "../failure.ts";
import { clip } from "../result.ts";
import type { Masker } from "../secrets.ts";
import { allowsAll, verdict } from "../sites/permission.ts";
import { isLoopback } from "../sites/rules.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";
import { deedsOf, hasActed } from "./gate.ts";
import { type Entry, NOTHING, NOTHING_SEEN, withoutEchoes, wordReport } from "./report.ts";

export const SHOWS_PDF = "The tab shows a PDF, which get_page_text reads.";
/** Stands for the listing of a new page in a script's step. The relay knows this line (`session/runs/record.rs`). */
const UNLISTED = "[read() gives the new page.]";
const REPORT_MS = 3000;
const MOST_ERRORS = 3;
const MOST_MAPPED = 20;
/** A larger page is listed without what only the debugger can see, as asking for that would slow every load. */
const MOST_SURVEYED = 2000;
/** A new page's frames are listed only if it has fewer lines of its own than this, as they are mostly adverts. */
const FEW_LINES = 8;

/** The keys of the lines of each tab's latest listed document, by which the next one's listing leaves repeats out. */
const lastListings: WeakMap<Debuggee, { loaderId: string; url: string; keys: number[] }> = new WeakMap();

/** Whose effects are followed in the page's scripts: those of presses and keys, or those of the pointer's moves too. */
type Causes = "presses" | "moves";

interface Purpose {
  /** Requests then count only once input has been sent. */
  ofAction?: boolean;
  /** Whether the caller will ask for a report. */
  isReported?: boolean;
  /** The id of a watch that the page has already, to go on with. */
  resumes?: string;
}

/**
 * Begins to watch. The caller must `stop` it.
 * @param options `causes`: as for `start`.
 */
export async function watchChanges(
  page: Page,
  { causes, ...purpose }: Omit<Purpose, "ofAction"> & { causes?: Causes } = {},
) {
  const changes = new Changes(page, { ...purpose, ofAction: causes !== undefined });
  try {
    if (purpose.resumes === undefined) await changes.start(causes);
    return changes;
  } catch (error) {
    changes.stop();
    throw error;
  }
}

export class Changes {
  readonly frames;
  readonly traffic;
  #id;
  #page;
  /** The document that each frame showed at the start. */
  #loaders;
  #messagesBefore;
  #isStopped = false;
  /** A script's next step would make a new page's listing worthless, and it takes as long as the rest of the action. */
  #listsPages;
  /** The loader of a new page that has been surveyed as it is now. */
  #surveyed: string | undefined;

  constructor(page: Page, { ofAction = false, isReported = true, resumes = crypto.randomUUID() }: Purpose = {}) {
    this.#id = resumes;
    this.#page = page;
    this.#listsPages = isReported && !page.call.isScriptStep;
    this.frames = page.frames.filter((frame) => page.mayRead(frame));
    this.#loaders = new Map(page.tab.frames.all().map(({ id, loaderId }) => [id, loaderId]));
    this.#messagesBefore = page.tab.logs.count;
    this.traffic = page.tab.traffic;
    this.traffic.begin(() => !ofAction || hasActed(page.call));
  }

  /** What the step that loaded the tab's page has left out of its report, for a script that ended with that step. */
  static async listing(page: Page) {
    const changes = new Changes(page);
    changes.#loaders.clear();
    changes.#listsPages = true;
    try {
      return wordReport((await changes.#list()).entries.filter(({ kind }) => kind !== "alert"));
    } finally {
      changes.stop();
    }
  }

  /** Whether the tab shows another document than it did. */
  get navigated() {
    return this.#isReplaced(this.#page.tab.frames.mainId);
  }

  #isReplaced(frameId: string) {
    return this.#page.tab.frames.get(frameId)?.loaderId !== this.#loaders.get(frameId);
  }

  async start(causes: Causes | undefined) {
    const page = this.#page;
    await inEach(this.frames, (frame) =>
      Promise.all([page.ask(frame, "startWatch", this.#id), causes && followCausesIn(page, frame, causes === "moves")]),
    );
    page.check();
  }

  /**
   * What has changed so far, or `otherwise` if nothing has.
   * @param options `toldStatus`: the caller gives the status of the tab's document itself.
   */
  async report(otherwise: string = NOTHING, { toldStatus = false } = {}) {
    const listing = this.#list();
    if (!(await within(this.#page.call.atMost(REPORT_MS), listing)))
      return "The page is too busy to say what changed. Call read_page to see it.";
    const { entries, whole } = await listing;
    await this.#mapErrors();
    const unknown = otherwise && "What changed could not be seen. Call read_page to see the page.";
    const news = withoutEchoes(entries, this.#page.summary ?? "");
    const report = wordReport([...this.failures(toldStatus), ...news]);
    // Where the action's own sentence has told the only change, there is nothing to add.
    if (report || news.length < entries.length) return report;
    if (!whole) return unknown;
    return otherwise === NOTHING && entries.some(({ kind }) => kind === "unwatched") ? NOTHING_SEEN : otherwise;
  }

  /** The requests that failed and the exceptions that nothing caught. They need no answer from the page. */
  failures(toldStatus = false): Entry[] {
    const { tab } = this.#page;
    const failed = this.traffic.made().flatMap((request) => {
      const fault = faultOfRequest(request);
      const isTold = toldStatus && request.id === tab.logs.load.loaderId;
      return fault && !isTold && this.mayShow(request)
        ? `${briefRequest(this.#page.tab.masker, request)}: ${fault} (${request.name})`
        : [];
    });
    const thrown = this.#uncaught().map((message) => briefError(tab.masker, sourceText(message)));
    const errors = [...new Set(thrown)];
    if (errors.length > MOST_ERRORS) errors.splice(MOST_ERRORS, Infinity, "read_console_messages has the others.");
    return [
      { kind: "failed", lines: failed },
      { kind: "thrown", lines: errors },
    ];
  }

  #uncaught() {
    const { call, tab } = this.#page;
    return tab.logs.messages.entries.filter(
      (one) => one.number > this.#messagesBefore && one.isUncaught && allowsAll(call.session, one.sources),
    );
  }

  /** Source maps take time to read, so a report uses them only on a developer's own machine. */
  async #mapErrors() {
    if (isLoopback(URL.parse(this.#page.tab.logs.load.url)?.host ?? ""))
      await mapStacks(this.#page, this.#uncaught().slice(0, MOST_MAPPED), { frames: 1 });
  }

  mayShow({ url, frameId, type }: Exchange) {
    const { call, tab } = this.#page;
    if (type === "Document") return verdict(call.session, url) === "allowed";
    return verdict(call.session, url) !== "refused" && allowsAll(call.session, tab.frames.sources(frameId));
  }

  stop() {
    if (this.#isStopped) return;
    this.#isStopped = true;
    this.traffic.end();
    const { tab } = this.#page;
    if (tab.dialog && awaitsAgent(tab)) tab.dialog.watch = { id: this.#id, frames: this.frames };
    else for (const frame of this.frames) tab.afterReply(() => this.#page.tidy(frame, "stopWatch", this.#id));
  }

  /** Whether the report is to list this top document. */
  willList(top: Frame) {
    return this.#listsPages && this.navigated && this.#page.mayRead(top);
  }

  /** Waits until a page that has loaded is drawn. What its listing needs is asked meanwhile. */
  async awaitDrawn(top: Frame) {
    const page = this.#page;
    const mayBeListed = this.willList(top) && page.tab.frames.all().length === 1;
    this.#surveyed = undefined;
    if (mayBeListed) page.frames = [top];
    const [stayedStill, isSurveyed] = await Promise.all([
      page.ask(top, "drawnAfterLoad"),
      mayBeListed && surveyIfSmall(page, top, MOST_SURVEYED).then(() => true, ignore),
    ]);
    if (stayedStill && isSurveyed) this.#surveyed = top.loaderId;
  }

  async #list() {
    const page = this.#page;
    const known = page.tab.frames.all();
    const isSurveyed = known.length === 1 && known[0]?.loaderId === this.#surveyed;
    this.#surveyed = undefined;
    if (!isSurveyed && (!page.frames.length || known.some(({ id }) => this.#isReplaced(id))))
      page.frames = await page.listFrames().catch(() => page.frames);
    const frames = page.frames.filter((frame) => page.mayRead(frame));
    const lists = await inEach(frames, async (frame) => {
      const entries = this.#isReplaced(frame.id)
        ? await this.#listDocument(frame, isSurveyed)
        : await this.#listChanges(frame);
      // The frame may have moved to another site while it was being read.
      return page.mayRead(frame) ? entries : [];
    });
    page.check();
    const ownLines = lists[0]?.reduce((sum, { lines, more = 0 }) => sum + lines.length + more, 0) ?? 0;
    const entries = lists.flatMap((list = [], at) =>
      at && this.navigated && ownLines >= FEW_LINES ? list.filter(({ kind }) => kind !== "framed") : list,
    );
    return { entries, whole: lists[0] !== undefined };
  }

  /** What has appeared may be a control only by its listener. A script's next target looks for those itself. */
  async #listChanges(frame: Frame) {
    const page = this.#page;
    await refreshInternals(page, frame);
    const wantsListeners = !page.call.isScriptStep && !hasManyListeners(page, frame);
    const changes = await page.ask(frame, "listChangesUnlessNew", this.#id, wantsListeners);
    if (typeof changes !== "string") return changes;
    if (changes === "roots") await surveyForText(page, frame);
    if (wantsListeners) await surveyListeners(page, frame, MOST_SURVEYED);
    return page.ask(frame, "listChanges", this.#id);
  }

  async #listDocument(frame: Frame, isSurveyed: boolean): Promise<Entry[]> {
    const page = this.#page;
    if (frame.mimeType === "application/pdf") return [{ kind: "note", lines: [SHOWS_PDF] }];
    if (!this.#listsPages && this.navigated) {
      const messages = await page.ask(frame, "listMessages");
      return frame.parentId === undefined ? [...messages, { kind: "note", lines: [UNLISTED] }] : messages;
    }
    if (!isSurveyed) await surveyIfSmall(page, frame, MOST_SURVEYED);
    if (frame.parentId !== undefined) return (await page.ask(frame, "listDocument", [])).changes;
    const last = lastListings.get(page.tab);
    const isLast = last && last.loaderId === this.#loaders.get(frame.id);
    const isComparable = isLast && URL.parse(last.url)?.origin === URL.parse(frame.url)?.origin;
    // Whoever asks for the same page again wants it as it was, and not only what differs.
    const isAskedAgain = last?.url === frame.url && deedsOf(page.call).includes("load");
    const { changes, keys } = await page.ask(frame, "listDocument", isComparable && !isAskedAgain ? last.keys : []);
    lastListings.set(page.tab, { loaderId: frame.loaderId, url: frame.url, keys });
    return changes;
  }
}

/** An exception on one line, with the place where it was thrown. */
function briefError(masker: Masker, text: string) {
  const [message = "", place] = masker.text(text).split(/\n {4}at /);
  const said = JSON.stringify(clip(message.replace(/^Uncaught (\(in promise\) )?/, ""), 200));
  return place ? `${said} at ${clip(place.replace(/\s+/g, " "), 150)}` : said;
}

/** A request in a few words. The query is left out, as it may hold what was typed into a password field. */
export function briefRequest(masker: Masker, { method, url }: Exchange) {
  const { origin, pathname } = new URL(url);
  return `${method} ${clip(masker.request(origin + pathname), 150)}`;
}
