// `file_upload`. Files arrive as bytes: no upload reads the browser's disk.

import { resolve } from "../action/resolve.ts";
import { sizeOf, uploadTo } from "../action/upload.ts";
import { Failure } from "../failure.ts";
import type { Block } from "../result.ts";
import type { Page } from "../tabs/page.ts";
import { needed } from "./args.ts";

const MOST_BYTES = 10 * 1024 * 1024;

export async function fileUpload(page: Page, args: ToolArguments["file_upload"]): Promise<Block[]> {
  const ref = args.ref;
  const files = needed(args, "files").map((file) => ({ mimeType: "application/octet-stream", ...file }));
  if (files.some(({ data }) => /[^A-Za-z0-9+/=]/.test(data))) throw new Failure("Each file's data must be base64.");
  if (files.reduce((sum, file) => sum + sizeOf(file), 0) > MOST_BYTES)
    throw new Failure("An upload can hold 10 MB in all. Send fewer or smaller files.");
  await page.admit("top");
  return uploadTo(await resolve(page, ref), files, args);
}
