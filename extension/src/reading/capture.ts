// Pictures of a tab. A screenshot has one pixel per CSS pixel whatever the screen's ratio, unless it is
// scaled down; coordinates are pixels of the tab's latest screenshot.

import { fromBase64, toBase64 } from "../bytes.ts";
import { layoutOf, pictureOfPart, pictureOfViewport } from "../driver/pictures.ts";
import { Failure } from "../failure.ts";
import type { Box } from "../page/geometry.ts";
import type { viewport } from "../page/viewport.ts";
import type { Page } from "../tabs/page.ts";
import { withSecretsCovered } from "./covering.ts";

export type View = ReturnType<typeof viewport>;

/** `data` is a JPEG in base64, and `scale` its pixels per CSS pixel. `isCovered`: some of the page's fields are. */
export type Picture = { data: string; width: number; height: number; scale: number; isCovered: boolean };

/** Models shrink larger images, and would then give coordinates that match nothing. */
const LONGEST_EDGE = 1568;
const MOST_PIXELS = 1_150_000;
const MOST_MAGNIFICATION = 4;
const QUALITY = 80;
/** A whole page may be longer, as nobody takes coordinates from it; some models refuse a longer one still. */
const LONGEST_PAGE_EDGE = 2000;
/** Of a page that is longer than this, in CSS pixels, a picture would show nothing that can be made out. */
const LONGEST_PAGE = 16_000;

/**
 * Each tab's viewport at its last picture. It decides the quality to ask for, so that the next picture need not wait
 * until the viewport has been measured again.
 */
const lastViews: WeakMap<Page["tab"], View> = new WeakMap();

/**
 * @param shrink From 0 to 1.
 * @param region In CSS pixels.
 * @param magnification The most that the region is enlarged by.
 */
export async function capture(
  page: Page,
  shrink: number,
  region?: Box,
  magnification: number = MOST_MAGNIFICATION,
): Promise<Picture> {
  const plan = (view: View) => {
    const box = region ?? { x: 0, y: 0, width: view.width, height: view.height };
    const fit = Math.min(
      LONGEST_EDGE / Math.max(box.width, box.height),
      Math.sqrt(MOST_PIXELS / (box.width * box.height)),
    );
    const scale = Math.min(fit, region ? magnification : 1) * shrink;
    return { box, scale, asIs: !region && scale === 1 && view.ratio === 1 };
  };
  const measuring = page.ask(page.top, "viewport");
  const quality = plan(lastViews.get(page.tab) ?? (await measuring)).asIs ? QUALITY : 95;
  const drawing = withSecretsCovered(page, () => pictureOfViewport(page, region ? undefined : quality));
  const [view, { drawing: data, isCovered }] = await Promise.all([measuring, drawing]);
  lastViews.set(page.tab, view);
  const { box, scale, asIs } = plan(view);
  const [width, height] = [Math.max(1, Math.round(box.width * scale)), Math.max(1, Math.round(box.height * scale))];
  if (asIs) return { data, width, height, scale, isCovered };

  const bitmap = await createImageBitmap(new Blob([fromBase64(data)]));
  const ratio = bitmap.width / view.width;
  const pen = canvas(width, height);
  pen.drawImage(bitmap, box.x * ratio, box.y * ratio, box.width * ratio, box.height * ratio, 0, 0, width, height);
  bitmap.close();
  return { data: await toJpeg(pen), width, height, scale, isCovered };
}

/**
 * A picture of the whole page, or of a box on it, also where that lies outside the viewport.
 * @param shrink From 0 to 1.
 * @param part In CSS pixels from the corner of the viewport.
 * @returns With its heights in CSS pixels.
 */
export async function capturePage(
  page: Page,
  shrink: number,
  part?: Box,
): Promise<Picture & { wholeHeight: number; shownHeight: number }> {
  const [view, { content, visual }] = await Promise.all([page.ask(page.top, "viewport"), layoutOf(page)]);
  const whole = part ? { ...part, x: part.x + visual.pageX, y: part.y + visual.pageY } : { ...content, x: 0, y: 0 };
  const box = { ...whole, width: Math.min(whole.width, LONGEST_PAGE), height: Math.min(whole.height, LONGEST_PAGE) };
  const scale = Math.min(1, LONGEST_PAGE_EDGE / Math.max(box.width, box.height)) * shrink;
  const [width, height] = [Math.max(1, Math.round(box.width * scale)), Math.max(1, Math.round(box.height * scale))];
  const zoom = visual.zoom ?? 1;
  const clip = {
    x: box.x * zoom,
    y: box.y * zoom,
    width: box.width * zoom,
    height: box.height * zoom,
    scale: scale / view.ratio,
  };
  const { drawing: data, isCovered } = await withSecretsCovered(page, () => pictureOfPart(page, clip));
  const bitmap = await createImageBitmap(new Blob([fromBase64(data)]));
  const pen = canvas(width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const heights = { wholeHeight: Math.round(whole.height), shownHeight: Math.round(box.height) };
  return { data: await toJpeg(pen), width, height, scale, isCovered, ...heights };
}

async function toJpeg(pen: OffscreenCanvasRenderingContext2D) {
  return toBase64(await pen.canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY / 100 }));
}

/**
 * The place in the viewport that a coordinate names.
 * @param options A region's corner may lie on the far edge.
 */
export async function toPoint(page: Page, [x = 0, y = 0]: number[], { corner = false }: { corner?: boolean } = {}) {
  const view = await page.ask(page.top, "viewport");
  const scale = page.member.shotScale ?? 1;
  const [width, height] = [Math.round(view.width * scale), Math.round(view.height * scale)];
  if (x < 0 || y < 0 || (corner ? x > width || y > height : x >= width || y >= height)) {
    throw new Failure(
      `(${x}, ${y}) is outside the screenshot, which is ${width}x${height}. Scroll first, or use a ref.`,
    );
  }
  return { x: x / scale, y: y / scale };
}

export function canvas(width: number, height: number) {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { alpha: false, willReadFrequently: true });
  if (!pen) throw new Error("no canvas is available");
  pen.imageSmoothingQuality = "high";
  return pen;
}
