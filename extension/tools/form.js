// `form_input`, `file_upload` and `upload_image`. Files arrive as bytes: no tool reads the browser's disk.

import { Failure } from "../failure.js";
import { giveFiles, setControl } from "../injected/form.js";
import { settled } from "../input/settle.js";
import { toPoint } from "../reading/capture.js";
import { PageElement } from "../tabs/element.js";
import { keptImage } from "./screenshot.js";

/** @import {PageTool} from "./index.js" */

const MOST_BYTES = 10 * 1024 * 1024;

/** @type {PageTool} */
export async function formInput(page, args) {
  const [ref, value] = [args.string("ref"), args.raw("value")];
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") {
    throw new Failure("The argument value must be a string, a number, or true or false.");
  }
  await page.admit("top");
  const element = await PageElement.byRef(page, ref);
  return settled(page, () => element.change(setControl, value));
}

/** @type {PageTool} */
export async function fileUpload(page, args) {
  const ref = args.string("ref");
  const files = args.objects("files").map((file) => ({
    name: file.string("name"),
    mimeType: file.string("mimeType", "application/octet-stream"),
    data: file.string("data"),
  }));
  if (files.some(({ data }) => /[^A-Za-z0-9+/=]/.test(data))) throw new Failure("Each file's data must be base64.");
  const bytes = files.reduce((sum, { data }) => sum + Math.floor(((data + "=").indexOf("=") * 3) / 4), 0);
  if (bytes > MOST_BYTES) throw new Failure("An upload can hold 10 MB in all. Send fewer or smaller files.");
  await page.admit("top");
  const element = await PageElement.byRef(page, ref);
  return settled(page, () => element.change(giveFiles, files));
}

/** @type {PageTool} */
export async function uploadImage(page, args) {
  const data = keptImage(page.call.session, args.string("imageId"));
  const file = { name: args.string("filename", "screenshot.jpg"), mimeType: "image/jpeg", data };
  if (args.has("ref") === args.has("coordinate")) throw new Failure("Give either a ref or a coordinate.");
  await page.admit(args.has("ref") ? "top" : "all");
  const element = args.has("ref")
    ? await PageElement.byRef(page, args.string("ref"))
    : await PageElement.at(page, await toPoint(page, args.numbers("coordinate", 2)));
  return settled(page, () => element.change(giveFiles, [file]));
}
