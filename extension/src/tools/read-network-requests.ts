// `read_network_requests`: a tab's requests as a list, or one of them in full.

import { listLog, maySee } from "../reading/logs.ts";
import { describeRequest, requestLine } from "../reading/request.ts";
import { type Block, pieceFor, text } from "../result.ts";
import type { Page } from "../tabs/page.ts";

export async function readNetwork(page: Page, args: ToolArguments["read_network_requests"]): Promise<Block[]> {
  await page.admit("top", { errorPage: true });
  const { ring } = page.tab.logs.requests;
  const name = args.request_id;
  if (name) {
    const entry = ring.entries.find((one) => [name, `req_${name}`].includes(one.name) && maySee(page, one));
    return [text(pieceFor(page.call, await describeRequest(page, entry), { offset: args.offset }))];
  }
  const part = args.urlPattern ?? "";
  return listLog(page, ring, args, "requests", part, async () =>
    ring.entries
      .filter((entry) => maySee(page, entry) && page.tab.masker.request(entry.url).includes(part))
      .map((entry) => ({ line: requestLine(page, entry), load: entry.load, sources: entry.sources, url: entry.url })),
  );
}
