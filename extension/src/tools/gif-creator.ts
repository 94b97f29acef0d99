// `gif_creator`. The frames are drawn here and encoded by the host.

import { commitToBrowser } from "../action/gate.ts";
import { Failure } from "../failure.ts";
import { drawFrame } from "../recording/draw.ts";
import { type Film, MOST_STILLS, films, recordStill } from "../recording/film.ts";
import { type Block, text } from "../result.ts";
import type { Session } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";
import { between } from "./args.ts";

const FRAME_MS = 900;
const LAST_FRAME_MS = 2000;
const MOST_BYTES = 32 * 1024 * 1024;

export async function gifCreator(page: Page, args: ToolArguments["gif_creator"]): Promise<Block[]> {
  const { session } = page.call;
  const action = args.action;
  if (action === "export") return exportFilm(page, args);
  if (action === "clear") {
    films.delete(session);
    return [text("The recording was discarded.")];
  }
  if (action === "stop_recording") {
    const film = filmOf(session);
    film.recording = false;
    return [text(`Stopped with ${count(film)}. Use export to get the GIF.`)];
  }
  await page.admit("all");
  films.set(session, { stills: [], recording: true });
  await recordStill(page, "start");
  return [text(`Recording. Each action of this session adds a frame, up to ${MOST_STILLS}.`)];
}

async function exportFilm({ call }: Page, args: ToolArguments["gif_creator"]): Promise<Block[]> {
  const film = filmOf(call.session);
  const [download, filename, options] = [args.download, filenameOf(args), args.options ?? {}];
  const quality = Math.round(between({ quality: 10, ...options }, "quality", 1, 30));
  const overlays = {
    clicks: options.showClickIndicators ?? true,
    drags: options.showDragPaths ?? true,
    labels: options.showActionLabels ?? true,
    progress: options.showProgressBar ?? true,
    watermark: options.showWatermark ?? true,
  };
  call.holdup = "The GIF was not ready in time. Export again with a higher options.quality, which is faster.";
  const { stills } = film;
  const size = {
    width: Math.max(...stills.map(({ picture }) => picture.width)),
    height: Math.max(...stills.map(({ picture }) => picture.height)),
  };
  const frames = [];
  for (const [index, still] of stills.entries()) {
    const png = await call.race(drawFrame(still, size, (index + 1) / stills.length, overlays));
    frames.push({ png, delay_ms: index + 1 < stills.length ? FRAME_MS : LAST_FRAME_MS });
  }
  if (frames.reduce((sum, { png }) => sum + png.length, 0) > MOST_BYTES) {
    throw new Failure("The recording is too large to encode. Record fewer steps, or a smaller viewport.");
  }
  const { gif } = await call.race(call.host.ask("encode_gif", { frames, quality }));
  call.holdup = undefined;
  const summary = `${count(film)} at ${size.width}x${size.height}`;
  if (!download) return [text(`A GIF of ${summary}.`), { type: "image", mimeType: "image/gif", data: gif }];

  const id = await commitToBrowser(call, "save", () =>
    chrome.downloads.download({ url: `data:image/gif;base64,${gif}`, filename, saveAs: false }),
  );
  for (;;) {
    const [item] = await call.race(chrome.downloads.search({ id }));
    if (item?.state === "complete")
      return [text(`Saved a GIF of ${summary} on the browser's machine, as ${item.filename}`)];
    if (item?.state !== "in_progress")
      throw new Failure(`The browser did not save the GIF (${item?.error}). Export it without download.`, {
        complete: true,
      });
    await call.sleep(50);
  }
}

function filmOf(session: Session) {
  const film = films.get(session);
  if (film?.stills.length) return film;
  throw new Failure("This session has no recording. Use start_recording first.");
}

function count({ stills: { length } }: Film) {
  return `${length} frame${length === 1 ? "" : "s"}${length >= MOST_STILLS ? " (the limit; later actions are left out)" : ""}`;
}

function filenameOf(args: ToolArguments["gif_creator"]) {
  const name = args.filename ?? "recording.gif";
  if (!/^[^./\\:*?"<>|\p{C}][^/\\:*?"<>|\p{C}]*$/u.test(name))
    throw new Failure("The argument filename must be a plain file name, with no folder.");
  return /\.gif$/i.test(name) ? name : `${name}.gif`;
}
