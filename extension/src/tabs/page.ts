// One call's use of one tab. Tools reach a page only through this, and it lets them only where the tab is
// the session's own and the person allows what it shows.
//
// A page can move at any moment, so the sites are checked again after reading and before each input.
// Text can leave out a refused frame; pixels and input cannot, so they are refused while one is loaded.

import type { Debuggee } from "../driver/debuggee.ts";
import { debuggeeFor } from "../driver/debuggees.ts";
import { dismissDialog } from "../driver/dialogs.ts";
import { Driver } from "../driver/driver.ts";
import type { Frame } from "../driver/frames.ts";
import { CRASHED, DISCARDED, HUNG, HUNG_MS, barrierOf, refusalOf, replacedBy } from "../driver/trouble.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { Point } from "../page/geometry.ts";
import { placeOf } from "../places.ts";
import { type Block, text } from "../result.ts";
import { applyBlocking } from "../sites/blocker.ts";
import { allowsAll, decide, nameOf, permit, verdict } from "../sites/permission.ts";
import type { Call } from "../state/call.ts";
import { type Member, ownerOf } from "../state/sessions.ts";
import { changed } from "../state/store.ts";
import { within } from "../waiting.ts";
import { successorOf } from "./membership.ts";
import { watchForStalls } from "./stalls.ts";

/** What a tool touches: the top frame, the frames that it may read, or every frame. */
export type Reach = "top" | "text" | "all";

const READ_ATTEMPTS = 3;
/** How long a download may take to begin, and the viewer of a PDF to load. */
const DOWNLOAD_MS = 3000;
const VIEWER_MS = 5000;
/** How long a load may take once the person has allowed it. */
const ALLOWED_LOAD_MS = 10_000;

/** Runs `work` in the tab's turn, and adds to its result what else has happened in the tab. */
export async function withPage(
  call: Call,
  tabId: number,
  work: (page: Page) => Promise<Block[]>,
  { needsPage = true } = {},
) {
  memberOf(call, tabId);
  const tab = debuggeeFor(tabId);
  const turn = tab.turns.take(async () => {
    call.check();
    const page = new Page(call, tab, memberOf(call, tabId));
    tab.beginCall((reason) => call.stop(reason));
    const stopWatching = watchForStalls(page, needsPage);
    const stopListening = changed.listen(() => page.stopIfWithdrawn());
    try {
      await call.race(Promise.all([applyBlocking(), needsPage && dismissDialog(tab, "as this call needed the page")]));
      const blocks = await call.race(work(page), call.signal);
      await awaitDownload(page);
      await call.until(tab.changed, () => !tab.prompts.doubtMs, tab.prompts.doubtMs);
      const mask = (said: string) =>
        page.givesOwnValue ? tab.passwords.maskPasswords(said) : tab.passwords.mask(said);
      return [...blocks, ...takeNotes(page).map(text)].map((block) =>
        block.type === "text" ? text(mask(block.text)) : block,
      );
    } catch (error) {
      if (error instanceof Failure) error.after.push(...takeNotes(page).map((note) => tab.passwords.mask(note)));
      if (error instanceof Error) error.message = tab.passwords.mask(error.message);
      throw error;
    } finally {
      stopWatching();
      stopListening();
      page.end();
      tab.endCall();
    }
  });
  return call.race(turn, call.signal);
}

/** A download is reported a moment after the action that causes it, and belongs in that action's result. */
async function awaitDownload({ call, tab }: Page) {
  if (await call.until(tab.changed, () => !tab.expectedDownload, DOWNLOAD_MS)) return;
  if (tab.expectedDownload !== "link") return;
  tab.note(
    "The page asked for a download, which has not begun. Its server may be slow, or the browser may be asking the person whether the site may download several files.",
  );
}

function takeNotes({ call, tab }: Page) {
  const notes = tab.notes.splice(0).map((note) => (allowsAll(call.session, note.sources) ? note.text : note.otherwise));
  return notes.flatMap((note) => note ?? []);
}

/**
 * Such a frame needs no permission. The browser keeps the debugger out of any tab that has one, but for its own PDF
 * viewer, which is judged by the frame around it.
 */
function isOfOtherExtension(url: string) {
  return url.startsWith("chrome-extension://") && !url.startsWith(chrome.runtime.getURL(""));
}

/** Another session's tab gets the same answer as one that does not exist. */
export function memberOf(call: Call, tabId: number) {
  const owner = ownerOf(tabId);
  if (owner?.session === call.session) return owner.member;
  const successor = successorOf(call.session, tabId);
  if (successor !== undefined) throw new Failure(replacedBy(tabId, successor));
  throw new Failure(
    `Tab ${tabId} is not one of this session's tabs; it may have been closed. Call tabs_context_mcp to list them.`,
  );
}

export class Page extends Driver {
  /** The addresses that the call has been admitted to. */
  #admitted = new Set<string>();
  /** Where the call has put the pointer, for a recording to show. */
  pointer: Point[] = [];
  /** The words for what the step has done, once its last input is on its way. A dialog or a closing tab may end it then. */
  summary: string | undefined;
  /** Whether the result is what the agent's own code returned, in which a token from the address is not masked. */
  givesOwnValue = false;

  constructor(
    call: Call,
    tab: Debuggee,
    readonly member: Member,
  ) {
    super(call, tab);
  }

  /** Throws unless the session may still use all that the call has been admitted to, or else this destination. */
  requireAllowed(destination?: string) {
    memberOf(this.call, this.tab.tabId);
    const withdrawal = this.#withdrawalOf(destination === undefined ? [...this.#admitted] : [destination]);
    if (withdrawal) throw new Failure(withdrawal);
    if (destination === undefined && !this.#stayedAllowed())
      throw new Failure(
        "The page moved to a site that the person has not allowed. Take a screenshot to have them asked.",
      );
  }

  /** Ends the call at once if the person has taken back a site that it uses, whatever it is waiting for. */
  stopIfWithdrawn() {
    const withdrawal = this.#withdrawalOf([...this.#admitted]);
    if (withdrawal) this.call.stop(withdrawal);
  }

  #withdrawalOf(urls: string[]) {
    const withdrawn = urls.find((url) => verdict(this.call.session, url) !== "allowed");
    if (withdrawn === undefined) return undefined;
    return `The person has just taken ${nameOf(withdrawn)} back from agents. Ask them before you go on.`;
  }

  /** Returns only if the session may use a frame. Gives whether the person had to be asked. */
  async permitFrame(frame: Frame) {
    let asked = false;
    for (const source of this.tab.frames.sources(frame.id)) {
      asked = (await permit(this.call, source)) || asked;
      this.#admitted.add(source);
    }
    return asked;
  }

  /** The browser's view of the tab, which needs no answer from the page. */
  async info() {
    const info = await this.call.race(chrome.tabs.get(this.tab.tabId));
    this.tab.passwords.learn(info.url);
    return info;
  }

  /**
   * Returns once the page answers and the session may use as much of it as `reach` says.
   * @param options Whether the tool can do its work on a page that failed to load.
   */
  async admit(reach: Reach, { errorPage = false }: { errorPage?: boolean } = {}) {
    for (let asked = true; asked;) {
      await this.followWaitingLoad();
      this.tab.visits = [];
      // A page that the debugger holds already is asked for its frames while the browser is asked for its address.
      const waking = this.tab.isHeld ? this.#wake() : undefined;
      const browsersFrames = waking && reach !== "top" ? this.#browsersFrames() : undefined;
      for (const early of [waking, browsersFrames]) early?.catch(ignore);
      const { url = "", discarded } = await this.info();
      asked = await permit(this.call, url);
      if (asked) continue;
      if (discarded) throw new Failure(DISCARDED);
      const isBlank = placeOf(url).kind === "blank";
      this.tab.fence.bypassesWorkers ||= this.givesOwnValue && isBlank;
      await waking;
      if (!waking || isBlank) await this.#wake();
      await this.#awaitViewers();
      asked = await this.permitFrame(this.top);
      if (this.top.unreachableUrl && !errorPage)
        throw new Failure(
          barrierOf(this.tab.loadError, this.tab.proxyAsked) ??
            "The tab shows the browser's error page, as its page failed to load. Use navigate.",
        );
      if (asked || reach === "top") continue;
      const urls = await this.#frameUrls(browsersFrames);
      const refused = urls.find((frameUrl) => verdict(this.call.session, frameUrl) === "refused");
      if (reach === "all" && refused !== undefined) {
        throw new Failure(
          `The page holds a frame from ${nameOf(refused)}, which is refused to agents. Use navigate to load the page without it.`,
        );
      }
      asked = await decide(this.call, urls, url);
      if (!asked && reach === "all") for (const one of urls) this.#admitted.add(one);
    }
  }

  /** If the tab is waiting to go to a site that the person is being asked about, waits for the answer and the load. */
  async followWaitingLoad() {
    const { call, tab } = this;
    for (let load; (load = tab.fence.waiting);) {
      await decide(call, [load.url]);
      const isOver = () => tab.fence.waiting !== load && (tab.fence.waiting !== undefined || !tab.main.loading);
      await call.until(tab.changed, isOver, ALLOWED_LOAD_MS);
      if (tab.fence.waiting === load) tab.fence.endWait();
    }
  }

  /** Gives what `work` reads, if the page showed only allowed sites all the while. */
  async read<T>(reach: Reach, work: () => Promise<T>): Promise<T> {
    for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
      await this.admit(reach);
      const [{ commits }, { losses }] = [this.tab.main, this.tab];
      try {
        const result = await work();
        // Text comes from a document, whose coming the debugger has told of by then. A picture can be of a later one.
        const isAsAdmitted = reach === "text" && commits === this.tab.main.commits && !this.tab.main.loading;
        const isAllowed = isAsAdmitted ? this.#stayedAllowed() : await this.#showsOnlyAllowed(reach);
        if (isAllowed && losses === this.tab.losses) return result;
      } catch (error) {
        this.call.check();
        const moved = commits !== this.tab.main.commits || this.tab.main.loading || losses !== this.tab.losses;
        if (this.#stayedAllowed() && !moved) throw error;
      }
    }
    throw new Failure("The page kept changing while it was being read. Wait a moment, then try again.");
  }

  /** Like `read` of every frame, but asks the person nothing: where it would have to, it gives nothing. */
  async glance<T>(work: () => Promise<T>) {
    this.tab.visits = [];
    await this.#wake();
    if (!(await this.#showsOnlyAllowed("all"))) return undefined;
    const result = await work();
    return (await this.#showsOnlyAllowed("all")) ? result : undefined;
  }

  mayRead(frame: Frame) {
    return !frame.unreachableUrl && allowsAll(this.call.session, this.tab.frames.sources(frame.id));
  }

  async #showsOnlyAllowed(reach: Reach) {
    const [{ url = "" }, frameUrls] = await Promise.all([this.info(), reach === "all" ? this.#frameUrls() : []]);
    return this.#stayedAllowed() && allowsAll(this.call.session, [url, ...frameUrls]);
  }

  #stayedAllowed() {
    return allowsAll(this.call.session, [
      ...(this.tab.visits ?? []).filter((url) => !isOfOtherExtension(url)),
      ...this.tab.frames.sources(this.tab.frames.mainId),
    ]);
  }

  async #wake() {
    if (this.tab.crashed) throw new Failure(CRASHED);
    const listing = this.attach().then(() => this.listFrames());
    const answered = await within(this.call.atMost(HUNG_MS), listing).catch((error) => {
      if (error instanceof Failure) throw error;
      throw new Failure(refusalOf(messageOf(error), this.tab.loadError));
    });
    if (!answered) {
      throw new Failure(
        (await this.info()).pendingUrl
          ? "The tab is still waiting for a server to send its next page. Try again later, or navigate elsewhere."
          : HUNG,
      );
    }
    this.frames = await listing;
  }

  /** A PDF's viewer ends the debugger's hold as it loads, so that is let happen before the call goes on. */
  async #awaitViewers() {
    const { call, tab } = this;
    const pdfs = this.frames.filter(({ mimeType }) => mimeType === "application/pdf");
    if (pdfs.every(({ loaderId }) => tab.awaitedPdfs.has(loaderId))) return;
    await call.until(tab.changed, () => tab.viewers.size >= pdfs.length && !tab.regaining, VIEWER_MS);
    for (const { loaderId } of pdfs) tab.awaitedPdfs.add(loaderId);
    await this.#wake();
  }

  #browsersFrames() {
    return this.call.race(chrome.webNavigation.getAllFrames({ tabId: this.tab.tabId }));
  }

  /** The URLs of the frames that have content. The browser knows of a new one before the debugger does. */
  async #frameUrls(browsersFrames = this.#browsersFrames()) {
    const known = (await browsersFrames) ?? [];
    const failed = new Set(this.frames.map(({ unreachableUrl }) => unreachableUrl));
    return [
      ...known
        .filter((frame) => frame.documentLifecycle === "active" && !(frame.errorOccurred && failed.has(frame.url)))
        .map(({ url }) => url),
      // One that has gone since it was listed shows nothing.
      ...this.frames
        .filter(({ id, unreachableUrl }) => !unreachableUrl && this.tab.frames.isInPage(id))
        .flatMap(({ id }) => this.tab.frames.sources(id)),
    ].filter((url) => !isOfOtherExtension(url));
  }
}
