// What a step is about to do, in words for the person.

import { approve, hasLimitedSites } from "../action/approval.ts";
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
  if (!intent || intent.namesControl) return;
  // A page with an open dialog answers nothing.
  if (page.tab.dialog) page.frames = page.tab.frames.all();
  else await page.admit("top", { errorPage: true });
  if (page.tab.dialog) intent.details.push(`The page asks: ${JSON.stringify(page.tab.dialog.message)}`);
  await approve(page, async () => {
    if (intent.at) return PageElement.at(page, await toPoint(page, intent.at));
    return ["type", "key"].includes(intent.action) ? (await findFocus(page)).element : undefined;
  });
}
