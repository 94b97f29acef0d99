// What the browser draws of a tab: pictures, and PDFs.

import { fromBase64 } from "../bytes.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { Box } from "../page/geometry.ts";
import type { Driver } from "./driver.ts";

const READ_BYTES = 1024 * 1024;

/** The viewport in base64: a JPEG of this quality, or with none a PNG. */
export async function pictureOfViewport(page: Driver, quality?: number) {
  return (await page.send("Page.captureScreenshot", quality ? { format: "jpeg", quality } : { format: "png" })).data;
}

/** A part of the page as a PNG in base64, also where it lies outside the viewport. */
export async function pictureOfPart(page: Driver, clip: Box & { scale: number }) {
  return (await page.send("Page.captureScreenshot", { format: "png", clip, captureBeyondViewport: true })).data;
}

/** The size of the whole page and the viewport's place on it, in CSS pixels. */
export async function layoutOf(page: Driver) {
  const { cssContentSize: content, cssVisualViewport: visual } = await page.send("Page.getLayoutMetrics");
  return { content, visual };
}

export async function printToPdf(page: Driver) {
  const options = { transferMode: "ReturnAsStream", printBackground: true, preferCSSPageSize: true } as const;
  const { stream: handle = "" } = await page.send("Page.printToPDF", options).catch((error) => {
    page.check();
    throw new Failure(`The browser could not print the page (${messageOf(error)}). Take a screenshot instead.`);
  });
  try {
    const parts = [];
    for (let ended = false; !ended;) {
      const { data, base64Encoded, eof } = await page.send("IO.read", { handle, size: READ_BYTES });
      parts.push(new Blob([base64Encoded ? fromBase64(data) : data]));
      ended = eof;
    }
    return new Blob(parts);
  } finally {
    void page.tab.send("IO.close", { handle }).catch(ignore);
  }
}
