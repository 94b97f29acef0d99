// The files that each session may fetch: what its tabs downloaded, and the PDFs that it made. This list alone
// grants access to them.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import { originsOf } from "../places.ts";
import { clip } from "../result.ts";
import { record } from "../state/history.ts";
import { ownerOf, sessions } from "../state/sessions.ts";
import { load, store } from "../state/store.ts";
import { Claims } from "./claims.ts";
import type { Debuggee } from "./debuggee.ts";

export interface SessionFile {
  id: string;
  sessionId: string;
  /** Empty until the browser has chosen one. */
  name: string;
  sources: string[];
  /** The browser's number for a download, once it has made one. */
  itemId?: number;
  /** The bytes of a PDF, which lasts only as long as the worker. */
  blob?: Blob;
}

const MOST_DOWNLOADS = 100;
const MOST_PDFS = 5;
const MOST_FILES = 2000;
const NAME_MS = 2000;

let files: SessionFile[] = [];
const claims: Claims<{ file: SessionFile; tab: Debuggee }> = new Claims();

export async function restoreDownloads() {
  files = (await load<SessionFile[]>("session", "downloads")) ?? [];
}

export function filesOf(sessionId: string) {
  return files.filter((file) => file.sessionId === sessionId);
}

export function forgetFiles(sessionId: string) {
  if (!filesOf(sessionId).length) return;
  files = files.filter((file) => file.sessionId !== sessionId);
  save();
}

export function keepPdf(sessionId: string, name: string, sources: string[], blob: Blob) {
  return keep({ id: newId("pdf"), sessionId, name, sources: originsOf(sources), blob });
}

/** The debugger says that a download begins in this tab. */
export function downloadBegins(
  tab: Debuggee,
  { url, suggestedFilename, frameId }: Protocol.Page.DownloadWillBeginEvent,
) {
  const { frames } = tab.toldOfDownloads;
  const owner = claimFor(tab, [url, ...frames.sources(frames.has(frameId) ? frameId : frames.mainId)]);
  claims.add({ url, tabId: tab.tabId, owner, certain: true }, performance.now());
  if (!owner) return;
  owner.file.name = suggestedFilename;
  report(owner.tab, keep(owner.file));
}

/**
 * A navigation ended with no page, as one does that turns into a download.
 * @param tab None for a tab of the person's.
 */
export function navigationAborted({ tabId, url }: { tabId: number; url: string }, tab: Debuggee | undefined) {
  claims.add({ url, tabId, owner: tab && claimFor(tab, [url]), certain: false }, performance.now());
}

export async function downloadCreated(item: chrome.downloads.DownloadItem) {
  const owner = claims.match(item.finalUrl, performance.now());
  if (!owner) return;
  const { file, tab } = owner;
  file.itemId = item.id;
  if (files.includes(file)) return save();
  keep(file);
  for (const end = performance.now() + NAME_MS; !file.name && performance.now() < end;) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    const [now] = await chrome.downloads.search({ id: item.id });
    if (now?.filename) file.name = await nameSent(now.filename);
  }
  save();
  report(tab, file);
}

/** The name of a saved file, without the number that the browser adds where a name is taken. */
export async function nameSent(path: string) {
  const plain = path.replace(/ \(\d+\)(?=(\.[^.\s/\\]+){0,2}$)/, "");
  const wasTaken = plain !== path && (await chrome.downloads.search({ filename: plain, limit: 1 })).length > 0;
  return (wasTaken ? plain : path).replace(/.*[/\\]/s, "");
}

function claimFor(source: Debuggee, sources: string[]) {
  const tab = source.toldOfDownloads;
  const sessionId = (ownerOf(source.tabId) ?? ownerOf(tab.tabId))?.session.id;
  if (sessionId === undefined) return undefined;
  const file: SessionFile = { id: newId("dl"), sessionId, name: "", sources: originsOf(sources) };
  return { tab, file };
}

function report(tab: Debuggee, { id, sessionId, name, sources }: SessionFile) {
  const what = name ? ` of ${JSON.stringify(clip(name, 200))}` : "";
  tab.expectedDownload = undefined;
  record(sessions.get(sessionId), { action: "download", address: sources[0], files: [name], outcome: "started" });
  tab.note(
    `A download${what} started; the browser saves it on its own machine. save_download with id ${id} brings it to yours.`,
    sources,
    {
      otherwise: `A download started from a site that the person has not allowed. save_download with id ${id} asks them.`,
    },
  );
}

function keep(file: SessionFile) {
  const alike = filesOf(file.sessionId).filter(({ blob }) => !blob === !file.blob);
  const oldest = alike.length >= (file.blob ? MOST_PDFS : MOST_DOWNLOADS) ? alike[0] : undefined;
  files = [...files.filter((one) => one !== oldest), file].slice(-MOST_FILES);
  save();
  return file;
}

function save() {
  const downloads = files.filter(({ blob }) => !blob);
  void store("session", "downloads", downloads).catch(ignore);
}

function newId(kind: string) {
  return `${kind}_${crypto.randomUUID().slice(0, 8)}`;
}
