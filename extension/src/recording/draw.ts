// Draws a recording's frames, with their overlays, as the PNGs that the host encodes.

import { fromBase64, toBase64 } from "../bytes.ts";
import { canvas } from "../reading/capture.ts";
import type { Still } from "./film.ts";

export type Overlays = { clicks: boolean; drags: boolean; labels: boolean; progress: boolean; watermark: boolean };

const ACCENT = "#f2600c";

/**
 * @param size Every frame of a GIF has the same; a still is fitted to it.
 * @param share How much of the recording has been shown with this frame.
 */
export async function drawFrame(
  { picture, label, pointer }: Still,
  { width, height }: { width: number; height: number },
  share: number,
  overlays: Overlays,
) {
  const pen = canvas(width, height);
  const fit = Math.min(width / picture.width, height / picture.height);
  const bitmap = await createImageBitmap(new Blob([fromBase64(picture.data)]));
  pen.drawImage(bitmap, 0, 0, picture.width * fit, picture.height * fit);
  bitmap.close();

  const [from, to] = pointer.map(({ x, y }) => ({ x: x * picture.scale * fit, y: y * picture.scale * fit }));
  Object.assign(pen, {
    strokeStyle: ACCENT,
    fillStyle: ACCENT,
    lineWidth: 4,
    font: "14px sans-serif",
    textBaseline: "middle",
  });
  if (from && (to ? overlays.drags : overlays.clicks)) {
    const end = to ?? from;
    pen.moveTo(from.x, from.y);
    pen.lineTo(end.x, end.y);
    pen.moveTo(end.x + 12, end.y);
    pen.arc(end.x, end.y, 12, 0, 2 * Math.PI);
    pen.stroke();
  }
  if (overlays.progress) pen.fillRect(0, height - 5, width * share, 5);
  if (overlays.labels) caption(pen, label, () => 8, height - 38);
  if (overlays.watermark) caption(pen, "tabrelay", (span) => width - span - 8, height - 38);
  return toBase64(await pen.canvas.convertToBlob({ type: "image/png" }));
}

function caption(
  pen: OffscreenCanvasRenderingContext2D,
  words: string,
  leftFor: (span: number) => number,
  top: number,
) {
  const span = pen.measureText(words).width + 16;
  pen.fillStyle = "#000c";
  pen.fillRect(leftFor(span), top, span, 24);
  pen.fillStyle = "#fff";
  pen.fillText(words, leftFor(span) + 8, top + 12);
}
