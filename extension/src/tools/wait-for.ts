// `wait_for`: looks at the page again and again, until all that the call names holds. It goes on through page
// loads, and under the same checks as a reading, so it cannot be used to probe a site that is not allowed.

import { watchChanges } from "../action/changes.ts";
import { NoSingleMatch, resolve } from "../action/resolve.ts";
import { awakeNow } from "../clock.ts";
import { Failure } from "../failure.ts";
import { sighting } from "../reading/sighting.ts";
import { type Block, clip, text } from "../result.ts";
import type { Page, Reach } from "../tabs/page.ts";
import { within } from "../waiting.ts";

export type Condition = { met: string; unmet: string; holds: () => Promise<boolean> };

const DEFAULT_SECONDS = 10;
const LOOK_MS = 100;
/** On a large page a look takes long, and the page gets this many times as long to itself. */
const REST_PER_LOOK = 3;
const LONGEST_REST_MS = 1000;
/** A look at a busy page may end this long after the time is up. */
const GRACE_MS = 3000;

export async function waitFor(page: Page, args: ToolArguments["wait_for"]): Promise<Block[]> {
  const { call, tab } = page;
  const conditions = conditionsOf(page, args);
  const wanted = (args.timeout ?? DEFAULT_SECONDS) * 1000;
  const reach = args.text || args.text_gone ? "text" : "top";
  const began = awakeNow();
  // A page that is being left does not answer, so there is then nothing to compare with.
  if (tab.main.loading && (await page.info()).pendingUrl)
    await call.until(tab.changed, () => !tab.main.loading, wanted);
  const met = () => `After ${secondsSince(began)} s, ${conditions.map((one) => one.met).join(" and ")}.`;
  // A script's last step has mostly waited for it already, and then there is nothing to watch.
  if (call.isScriptStep && !(await look(page, reach, conditions, awakeNow())).length) return [text(met())];
  await page.admit(reach);
  const changes = await watchChanges(page);
  try {
    const left = Math.max(0, wanted - (awakeNow() - began));
    const allowed = call.atMost(left);
    const unmet = await look(page, reach, conditions, awakeNow() + allowed);
    const [seconds, success] = [secondsSince(began), met()];
    const report = await changes.report();
    if (!unmet.length) return [text(`${success}\n${report}`)];
    const next =
      allowed < left ? "That is as long as one call can wait; call again to go on." : "Read the page, or wait again.";
    throw new Failure(`After ${seconds} s, ${unmet.map((one) => one.unmet).join(" and ")}. ${next}\n${report}`, {
      complete: true,
    });
  } finally {
    changes.stop();
  }
}

function secondsSince(began: number) {
  return ((awakeNow() - began) / 1000).toFixed(1);
}

/** Gives the conditions that do not hold, as soon as there are none or the time is up. */
async function look(page: Page, reach: Reach, conditions: Condition[], end: number) {
  const { call, tab } = page;
  for (let unmet = conditions; ;) {
    const began = awakeNow();
    const isLeaving = tab.main.loading && (await page.info()).pendingUrl;
    if (!isLeaving) {
      const reading = page.read(reach, async () => {
        const held = await Promise.all(conditions.map(({ holds }) => holds()));
        return conditions.filter((_, index) => !held[index]);
      });
      // The person may be asked about a site on the way, and then has all the time that the call has.
      if ((await within(end - began + GRACE_MS, reading)) || call.holdup) unmet = await reading;
    }
    const now = awakeNow();
    if (!unmet.length || now >= end) return unmet;
    await call.sleep(Math.min(end - now, Math.max(LOOK_MS, (now - began) * REST_PER_LOOK), LONGEST_REST_MS));
  }
}

function conditionsOf(
  page: Page,
  { text: coming, text_gone: going, url, ref }: ToolArguments["wait_for"],
): Condition[] {
  const quoted = (words: string) => JSON.stringify(clip(page.tab.masker.address(words), 200));
  const conditions = [
    coming?.trim() && shown(page, coming, quoted(coming)),
    going?.trim() && {
      met: `${quoted(going)} is not on the page`,
      unmet: `${quoted(going)} is still on the page, or the page is still arriving`,
      holds: async () => (await sighting(page, going)) === "absent",
    },
    url && {
      met: `the URL contains ${quoted(url)}`,
      unmet: `the URL does not contain ${quoted(url)}`,
      holds: async () => page.tab.masker.address((await page.info()).url ?? "").includes(url),
    },
    ref && usable(page, ref),
  ].filter((condition) => typeof condition === "object");
  if (!conditions.length)
    throw new Failure("Give text, text_gone, url or ref. To wait a fixed time, use the action wait.");
  return conditions;
}

function shown(page: Page, words: string, quoted: string) {
  const missing = `${quoted} is not on the page`;
  const condition: Condition = {
    met: `${quoted} is on the page`,
    unmet: missing,
    async holds() {
      const verdict = await sighting(page, words);
      condition.unmet = verdict === "denied" ? `${quoted} is on the page only after a "not"` : missing;
      return verdict === "shown";
    },
  };
  return condition;
}

function usable(page: Page, ref: string) {
  const condition: Condition = {
    met: `${ref} is shown and enabled`,
    unmet: `${ref} is hidden or disabled`,
    async holds() {
      try {
        const element = await resolve(page, ref, "look", 0);
        condition.met = `${element.name} is shown and enabled`;
        condition.unmet = `${element.name} is hidden or disabled`;
        return await element.ask("isUsable");
      } catch (error) {
        if (!(error instanceof NoSingleMatch)) throw error;
        condition.unmet = `${ref} has ${error.count || "no"} matches`;
        return false;
      }
    },
  };
  return condition;
}
