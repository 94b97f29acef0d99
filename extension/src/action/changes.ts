// Watches a tab over a stretch of time, in every frame that the session may read, and reports what changed.

import { awaitsAgent } from "../driver/dialogs.ts";
import { inEach } from "../driver/driver.ts";
import { followCausesIn } from "../driver/evaluate.ts";
import { type Exchange, faultOfRequest } from "../driver/requests.ts";
import { clip } from "../result.ts";
import { allowsAll, verdict } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";
import { hasActed } from "./gate.ts";
import { type Entry, NOTHING, wordReport } from "./report.ts";

const REPORT_MS = 3000;

/**
 * Begins to watch. The caller must `stop` it.
 * @param options `causes`, for an action: follow what its input sets going in the page's scripts, with `moves` also what the
 * pointer's movement does.
 */
export async function watchChanges(
  page: Page,
  { causes, resumes }: { causes?: "presses" | "moves"; resumes?: string } = {},
) {
  const changes = new Changes(page, causes !== undefined, resumes);
  try {
    if (resumes === undefined) await changes.start(causes);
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
  #isStopped = false;

  /** @param ofAction Requests then count only once input has been sent. */
  constructor(page: Page, ofAction: boolean, id: string = crypto.randomUUID()) {
    this.#id = id;
    this.#page = page;
    this.frames = page.frames.filter((frame) => page.mayRead(frame));
    this.#loaders = new Map(page.frames.map(({ id, loaderId }) => [id, loaderId]));
    this.traffic = page.tab.traffic;
    this.traffic.begin(() => !ofAction || hasActed(page.call));
  }

  /** Whether the tab shows another document than it did. */
  get navigated() {
    return this.#isReplaced(this.#page.tab.frames.mainId);
  }

  #isReplaced(frameId: string) {
    return this.#page.tab.frames.get(frameId)?.loaderId !== this.#loaders.get(frameId);
  }

  async start(causes: "presses" | "moves" | undefined) {
    const page = this.#page;
    await inEach(this.frames, (frame) =>
      Promise.all([page.ask(frame, "startWatch", this.#id), causes && followCausesIn(page, frame, causes === "moves")]),
    );
    page.check();
  }

  /** What has changed so far, or `otherwise` if nothing has. */
  async report(otherwise: string = NOTHING) {
    const listing = this.#list();
    if (!(await within(this.#page.call.atMost(REPORT_MS), listing)))
      return "The page is too busy to say what changed. Call read_page to see it.";
    const { entries, whole } = await listing;
    const unknown = otherwise && "What changed could not be seen. Call read_page to see the page.";
    return wordReport([...this.failures(), ...entries]) || (whole ? otherwise : unknown);
  }

  failures(): Entry[] {
    return this.traffic.made().flatMap((request) => {
      const fault = faultOfRequest(request);
      return fault && this.mayShow(request)
        ? { kind: "failed", lines: [`${briefRequest(request)}: ${fault} (${request.name})`] }
        : [];
    });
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
    else for (const frame of this.frames) void this.#page.tidy(frame, "stopWatch", this.#id);
  }

  async #list() {
    const page = this.#page;
    if (page.tab.frames.all().some(({ id }) => this.#isReplaced(id)))
      page.frames = await page.listFrames().catch(() => page.frames);
    const frames = page.frames.filter((frame) => page.mayRead(frame));
    const lists = await inEach(frames, async (frame) => {
      const entries = this.#isReplaced(frame.id)
        ? await page.ask(frame, "listDocument")
        : await page.ask(frame, "listChanges", this.#id);
      // The frame may have moved to another site while it was being read.
      return page.mayRead(frame) ? entries : [];
    });
    page.check();
    return { entries: lists.flatMap((list) => list ?? []), whole: lists[0] !== undefined };
  }
}

/** A request in a few words. The query is left out, as it may hold what was typed into a password field. */
export function briefRequest({ method, url }: Exchange) {
  const { origin, pathname } = new URL(url);
  return `${method} ${clip(origin + pathname, 150)}`;
}
