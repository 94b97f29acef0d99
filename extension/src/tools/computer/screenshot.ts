// The actions that picture a page, and the session's latest images, which `upload_image` can use.

import { reveal } from "../../action/aim.ts";
import { resolve } from "../../action/resolve.ts";
import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import { boxOutOfFrame } from "../../page/geometry.ts";
import { type Picture, capture, capturePage, toPoint } from "../../reading/capture.ts";
import { type Block, text } from "../../result.ts";
import { type Session, saveSessions } from "../../state/sessions.ts";
import type { Page } from "../../tabs/page.ts";
import { needed } from "../args.ts";
import { savePdf } from "./save-pdf.ts";

const KEPT_IMAGES = 10;
const COVERED = "Fields that hold a secret are drawn as grey boxes.";

export const PICTURE_ACTIONS = { screenshot, zoom, save_pdf: savePdf };

const images: WeakMap<Session, { id: string; data: string }[]> = new WeakMap();

async function screenshot(page: Page, args: ToolArguments["computer"]): Promise<Block[]> {
  const shrink = args.scale ?? 1;
  if (args.ref) return elementShot(page, args.ref, shrink);
  if (args.full_page) return pageShot(page, shrink);
  const { data, width, height, scale, isCovered } = await page.read("all", () => capture(page, shrink));
  if (scale !== (page.member.shotScale ?? 1)) {
    page.member.shotScale = scale;
    await saveSessions();
  }
  const id = keep(page.call.session, data);
  const said = `Screenshot of tab ${page.tab.tabId}, ${width}x${height}, imageId ${id}. Give coordinates in its pixels.`;
  return pictureResult(said, { data, isCovered });
}

async function pageShot(page: Page, shrink: number) {
  const picture = await page.read("all", () => capturePage(page, shrink));
  return partResult(page, `the whole page in tab ${page.tab.tabId}`, picture);
}

async function elementShot(page: Page, ref: string, shrink: number) {
  const picture = await page.read("all", async () => {
    const element = await resolve(page, ref, "look");
    await reveal(element);
    const [box, view] = [await boxOf(element), await page.ask(page.top, "viewport")];
    if (box.width < 1 || box.height < 1)
      throw new Failure(`${ref} takes up no room on the page. Choose an element that is shown.`);
    // Going beyond the viewport makes the page lay itself out again, which closes some menus.
    const inView =
      box.x > -1 && box.y > -1 && box.x + box.width < view.width + 1 && box.y + box.height < view.height + 1;
    return inView ? capture(page, shrink, box, 1) : capturePage(page, shrink, box);
  });
  return partResult(page, `${ref} in tab ${page.tab.tabId}`, picture);
}

/** An element's box in the tab's viewport, through every frame around it. */
async function boxOf(element: PageElement) {
  let box = await element.ask("boxOf");
  for (let { frame } = element; frame.parentId !== undefined;) {
    const owner = await PageElement.holding(element.page, frame);
    box = boxOutOfFrame(box, await owner.ask("frameMatrix"));
    frame = owner.frame;
  }
  return box;
}

function partResult(
  page: Page,
  subject: string,
  {
    data,
    width,
    height,
    scale,
    isCovered,
    wholeHeight = 0,
    shownHeight = 0,
  }: Picture & { wholeHeight?: number; shownHeight?: number },
): Block[] {
  const sentences = [
    `Screenshot of ${subject}, ${width}x${height}, imageId ${keep(page.call.session, data)}.`,
    shownHeight < wholeHeight && `It shows the first ${shownHeight} of ${wholeHeight} pixels; scroll for the rest.`,
    scale < 1 && `It is shrunk to ${Math.round(scale * 100)}%.`,
    "Coordinates still refer to a screenshot of the viewport.",
  ];
  return pictureResult(sentences.filter(Boolean).join(" "), { data, isCovered });
}

function pictureResult(said: string, { data, isCovered }: Pick<Picture, "data" | "isCovered">): Block[] {
  return [text(isCovered ? `${said} ${COVERED}` : said), { type: "image", mimeType: "image/jpeg", data }];
}

async function zoom(page: Page, args: ToolArguments["computer"]): Promise<Block[]> {
  const shrink = args.scale ?? 1;
  const region = needed(args, "region");
  const { data, width, height, isCovered } = await page.read("all", async () => {
    const [from, to] = [
      await toPoint(page, region.slice(0, 2)),
      await toPoint(page, region.slice(2), { corner: true }),
    ];
    if (to.x <= from.x || to.y <= from.y)
      throw new Failure("The region must be x0, y0, x1, y1, with x0 < x1 and y0 < y1.");
    return capture(page, shrink, { ...from, width: to.x - from.x, height: to.y - from.y });
  });
  const id = keep(page.call.session, data);
  const said = `Region ${region.join(", ")} at ${width}x${height}, imageId ${id}. Coordinates still refer to the whole screenshot.`;
  return pictureResult(said, { data, isCovered });
}

export function keptImage(session: Session, id: string) {
  const image = images.get(session)?.find((kept) => kept.id === id);
  if (image) return image.data;
  throw new Failure(
    `This session has no image with that imageId; its last ${KEPT_IMAGES} are kept. Take a new screenshot.`,
  );
}

function keep(session: Session, data: string) {
  const id = `img_${crypto.randomUUID().slice(0, 8)}`;
  images.set(session, [...(images.get(session) ?? []), { id, data }].slice(-KEPT_IMAGES));
  return id;
}
