// `upload_image`: gives a page one of the session's screenshots.

import { resolve } from "../action/resolve.ts";
import { uploadTo } from "../action/upload.ts";
import { PageElement } from "../driver/element.ts";
import { Failure } from "../failure.ts";
import { toPoint } from "../reading/capture.ts";
import type { Block } from "../result.ts";
import type { Page } from "../tabs/page.ts";
import { needed } from "./args.ts";
import { keptImage } from "./computer/screenshot.ts";

export async function uploadImage(page: Page, args: ToolArguments["upload_image"]): Promise<Block[]> {
  const data = keptImage(page.call.session, args.imageId);
  const file = { name: args.filename ?? "screenshot.jpg", mimeType: "image/jpeg", data };
  if (!args.ref === !args.coordinate) throw new Failure("Give either a ref or a coordinate.");
  await page.admit(args.ref ? "top" : "all");
  const element = args.ref
    ? await resolve(page, args.ref, "upload")
    : await PageElement.at(page, await toPoint(page, needed(args, "coordinate")));
  return uploadTo(element, [file], args);
}
