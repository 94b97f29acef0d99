// `file_upload`. Files arrive as bytes: no upload reads the browser's disk. The relay marks those that are not the
// agent's own, and the person is asked about them here, where the site is known.

import { resolve } from "../action/resolve.ts";
import { sizeOf, uploadTo } from "../action/upload.ts";
import { Failure } from "../failure.ts";
import type { Block } from "../result.ts";
import { requireConsent } from "../sites/consent.ts";
import { siteOfFrame } from "../sites/describe.ts";
import { host } from "../state/settings.ts";
import type { Page } from "../tabs/page.ts";
import { needed } from "./args.ts";

const MOST_BYTES = 10 * 1024 * 1024;

export async function fileUpload(page: Page, args: ToolArguments["file_upload"]): Promise<Block[]> {
  const ref = args.ref;
  const given = needed(args, "files");
  const files = given.map(({ name, mimeType = "application/octet-stream", data, path }) => ({
    name,
    mimeType,
    data,
    path,
  }));
  if (files.some(({ data }) => /[^A-Za-z0-9+/=]/.test(data))) throw new Failure("Each file's data must be base64.");
  if (files.reduce((sum, file) => sum + sizeOf(file), 0) > MOST_BYTES)
    throw new Failure("An upload can hold 10 MB in all. Send fewer or smaller files.");
  const marked = given.flatMap(({ ask }) => ask ?? []);
  const hidden = marked.find((file) => file.hidden);
  if (host.allowsUnlisted && hidden) {
    throw new Failure(
      `${hidden.path} is hidden or among a program's settings, and this browser has nobody to ask about it. The person ` +
        "can copy it into the working folder, or launch the browser with BRIDGE_SITES=ask.",
    );
  }
  let agreedSite: string | undefined;
  for (;;) {
    await page.admit("top");
    const element = await resolve(page, ref, "upload");
    const site = siteOfFrame(page.tab.frames.sources(element.frame.id));
    if (host.allowsUnlisted || !marked.length || site === agreedSite) return uploadTo(element, files, args);
    await requireConsent(page.call, {
      wants: `wants to upload ${marked.length > 1 ? `${marked.length} files` : "a file"} to`,
      site,
      items: marked.map(({ path }) => path),
      logged: { files: marked.map(({ path }) => path) },
      note: hidden
        ? "Programs keep passwords and tokens in hidden files and settings."
        : "You are asked about files from outside the agent's working folder.",
    });
    agreedSite = site;
  }
}
