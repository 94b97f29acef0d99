// `measure_page`: loads the page again as on a first visit, watches it until it is quiet, and says how that went.

import { awakeNow } from "../clock.ts";
import { measuring } from "../driver/measuring.ts";
import { Failure } from "../failure.ts";
import { maySee } from "../reading/logs.ts";
import { shortAddress } from "../reading/source-maps.ts";
import { wordVitals } from "../reading/vitals.ts";
import { type Block, text } from "../result.ts";
import type { Page } from "../tabs/page.ts";
import { reload } from "./navigate.ts";

/** A page is quiet once no request has begun or ended for this long. One that never is gets `LONGEST_MS`. */
const QUIET_MS = 1500;
const LONGEST_MS = 10_000;
const ENDLESS = /^(EventSource|WebSocket|Media|Ping)$/;

export async function measurePage(page: Page, args: ToolArguments["measure_page"]): Promise<Block[]> {
  const { call, tab } = page;
  await page.admit("top", { errorPage: true });
  if (!/^https?:/.test(page.top.unreachableUrl ?? page.top.url))
    throw new Failure("The tab shows no web page to measure. Use navigate first.");
  const before = tab.logs.load;
  let isQuiet = false;
  const sizes = await measuring(page, async () => {
    if (!(await reload(page, args.force))) return;
    call.effect = "The page was loaded again.";
    isQuiet = await awaitQuiet(page);
  });
  const until = Date.now();
  const vitals = tab.logs.load !== before && (await page.read("top", () => page.ask(page.top, "vitals", until)));
  if (!vitals) throw new Failure("The load could not be measured, as the tab shows no new HTML page. Read the page.");

  const { load, requests } = tab.logs;
  const own = requests.ring.entries.filter((entry) => entry.load === load && maySee(page, entry));
  const weighed = own
    .filter(({ end }) => end !== "redirected")
    .map(({ name, id, url }) => ({ name, address: url, bytes: sizes.get(id) ?? 0 }));
  const mocked = own.filter(({ isMocked }) => isMocked).length;
  const watched = `Loaded with the cache off, and watched for ${(vitals.watchedMs / 1000).toFixed(1)} s`;
  const caveats = [
    !isQuiet && "the page was still making requests",
    load.number > before.number + 1 && "the page went on to another, and these figures are that one's",
    mocked && `${mocked} of its replies were mocked`,
  ];
  const lines = wordVitals(vitals, weighed, (url) => page.tab.masker.request(shortAddress(page, url)));
  return [text([...lines, `${[watched, ...caveats].filter(Boolean).join("; ")}.`].join("\n"))];
}

/** Gives whether the page became quiet. */
async function awaitQuiet({ call, tab }: Page) {
  const { requests } = tab.logs;
  let last = { state: "", at: 0 };
  const isQuiet = () => {
    // A reply that the page does not read is never reported as finished, so only its parts count as activity.
    const open = requests.open().filter(({ type, isOfDocument }) => isOfDocument && !ENDLESS.test(type));
    const state = `${requests.ring.entries.at(-1)?.name} ${open.map(({ heardAt }) => heardAt)}`;
    if (state !== last.state || tab.main.loading || open.some(({ status }) => !status))
      last = { state, at: awakeNow() };
    return awakeNow() - last.at >= QUIET_MS;
  };
  return call.poll(LONGEST_MS, isQuiet, Boolean);
}
