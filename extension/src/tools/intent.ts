// What a step is about to do, in words for the person.

import { approve, hasLimitedSites, mayHaveLimits } from "../action/approval.ts";
import { findFocus } from "../action/fields/focus.ts";
import { PageElement } from "../driver/element.ts";
import { toPoint } from "../reading/capture.ts";
import type { Page } from "../tabs/page.ts";
import { type Definition, isRead } from "./args.ts";

/** Steps that are no readings, and yet change nothing on a site. */
const HARMLESS = /^(navigate|scroll|scroll to|resize window|emulate|gif creator|save pdf|measure page|read .*)$/;
/** Arguments that name a control, which `resolve` then asks about. */
const NAMING = ["ref", "start_ref", "fields", "submit", "next"];
/** Arguments that say nothing of what is done. */
const UNSAID = ["ref", "action", "tabId", "changes", "result_bytes", "whole", "keep_dialog"];

export function actionOf({ name }: Definition, given: unknown) {
  return String(name === "computer" ? Object(given).action : name.replace(/_(mcp|tool)$/, "")).replaceAll("_", " ");
}

export function namesOfFiles(given: unknown) {
  const files: ToolArguments["file_upload"]["files"] = Object(given).files;
  return Array.isArray(files) ? files.map((file) => file?.ask?.path ?? file?.path ?? file?.name) : [];
}

/** Nothing for a step that changes nothing on a site, or while no site has limits. */
export function intentOf(definition: Definition, given: unknown) {
  const [action, args] = [actionOf(definition, given), Object(given)];
  const isHarmless = isRead(definition, given) || HARMLESS.test(action);
  if (!hasLimitedSites() || (isHarmless && !args.force && !args.next)) return undefined;
  const said = Object.entries(args).filter(([name, value]) => !UNSAID.includes(name) && value !== null);
  const details = said.map(
    ([name, value]) => `${name}: ${JSON.stringify(name === "files" ? namesOfFiles(given) : value)}`,
  );
  const at: number[] | undefined = args.start_coordinate ?? args.coordinate;
  return { action, details, namesControl: NAMING.some((name) => args[name]), at };
}

/** Asks about a step that names no control, with the one at its coordinate or the one that would get its keys. */
export async function approveUnnamed(page: Page) {
  const { intent } = page.call;
  if (!intent || intent.namesControl || !(await mayHaveLimits(page))) return;
  const { at, action, details } = intent;
  const { dialog, frames } = page.tab;
  const takesKeys = action === "type" || action === "key";
  // A page that is hung, or has a dialog open, answers nothing.
  page.frames = frames.all();
  if (at || takesKeys || !page.frames.length) await page.admit("top", { errorPage: true });
  if (dialog) details.push(`The page asks: ${JSON.stringify(dialog.message)}`);
  await approve(page, async () => {
    if (at) return PageElement.at(page, await toPoint(page, at));
    return takesKeys ? (await findFocus(page)).element : undefined;
  });
}
