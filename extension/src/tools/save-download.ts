// `save_download`. It gives one piece of a file; the relay asks for the rest, and
// writes them on the agent's machine. So no more than a piece is ever in memory here.

import { toBase64 } from "../bytes.ts";
import { type SessionFile, filesOf, nameSent } from "../driver/downloads.ts";
import { Failure } from "../failure.ts";
import type { Block, FilePiece } from "../result.ts";
import { permit } from "../sites/permission.ts";
import type { Call } from "../state/call.ts";

/** A multiple of 3, so that it is whole in base64. */
const PIECE_BYTES = 1024 * 1023;
const LOOK_MS = 100;
const PROGRESS_MS = 1000;
/** How long a download may take to show up in the browser's list, and the session's first in its own. */
const LISTED_MS = 5000;
const FIRST_MS = 2000;
const HARMLESS = ["safe", "accepted", "allowlistedByPolicy", "deepScannedSafe"];

export async function saveDownload(call: Call, args: ToolArguments["save_download"]): Promise<Block[]> {
  const offset = args.offset ?? 0;
  if (!Number.isSafeInteger(offset) || offset < 0) throw new Failure("The argument offset must be a whole number.");
  const file = await fileNamed(call, args.id);
  for (const source of file.sources) await permit(call, source);
  return [await (file.blob ? pieceOfPdf(file, file.blob, offset) : pieceOfDownload(call, file, offset))];
}

/** Another session's file gets the same answer as one that does not exist. */
async function fileNamed(call: Call, id: string | undefined) {
  const downloads = () => filesOf(call.session.id).filter(({ blob }) => !blob);
  if (!id) await call.poll(FIRST_MS, downloads, ({ length }) => length);
  const file = id ? filesOf(call.session.id).find((one) => one.id === id) : downloads().at(-1);
  if (file) return file;
  const known = downloads()
    .slice(-10)
    .map((one) => one.id);
  throw new Failure(
    known.length
      ? `This session has no download with that id. Its latest are ${known.join(", ")}.`
      : "This session has no download. Click the link or button that starts one, or navigate to the file.",
  );
}

export async function pieceOfPdf({ id, name }: SessionFile, blob: Blob, offset: number): Promise<FilePiece> {
  const data = offset < blob.size ? await toBase64(blob.slice(offset, offset + PIECE_BYTES)) : "";
  return { type: "file", id, name, size: blob.size, offset, data };
}

async function pieceOfDownload(call: Call, file: SessionFile, offset: number): Promise<FilePiece> {
  const { id: itemId, filename: path, fileSize: size } = await finished(call, file);
  const samePlace = await call.race(chrome.downloads.search({ filename: path }));
  if (samePlace.some((other) => other.id > itemId && other.filename === path && other.state === "complete"))
    throw new Failure("Another download has replaced that file. Download it again.");
  const { data } = await call.race(call.host.ask("read_download", { path, size, offset, length: PIECE_BYTES }));
  const name = (file.name || (await nameSent(path))).toWellFormed();
  return { type: "file", id: file.id, name, size, offset, data };
}

/** The browser's record of a download, once it is complete. */
async function finished(call: Call, file: SessionFile) {
  const began = performance.now();
  for (let told = -Infinity; ; await call.sleep(LOOK_MS)) {
    if (file.itemId === undefined && performance.now() - began < LISTED_MS) continue;
    const [item] = file.itemId === undefined ? [] : await call.race(chrome.downloads.search({ id: file.itemId }));
    if (!item) throw new Failure("The browser no longer lists that download. Download it again.");
    if (item.state === "complete") {
      call.holdup = undefined;
      return item;
    }
    if (item.state === "interrupted") throw new Failure(interruption(item.error), { complete: true });
    const state = stateOf(item);
    call.holdup = `Still ${state}. Call save_download again to keep waiting.`;
    if (performance.now() - told < PROGRESS_MS) continue;
    told = performance.now();
    call.progress(state);
  }
}

function stateOf({ filename, danger, paused, bytesReceived, totalBytes }: chrome.downloads.DownloadItem) {
  if (!HARMLESS.includes(danger)) return "waiting for the person to keep a download that the browser holds as unsafe";
  if (paused) return "waiting for the person to resume the download";
  const progress = `downloading, with ${bytesReceived}${totalBytes > 0 ? ` of ${totalBytes}` : ""} bytes`;
  return filename ? progress : `${progress}; the browser may be asking the person whether or where to save it`;
}

function interruption(error: string | undefined) {
  if (error === "USER_CANCELED")
    return "The download was cancelled in the browser. Ask the person before starting it again.";
  if (error === "FILE_BLOCKED") return "The browser blocked the download as unsafe. Use ask_person.";
  return `The download failed (${error}). Start it again.`;
}
