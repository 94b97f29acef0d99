// Gives one field of any kind a value, and reads it back. `form_input` and `fill_form` both work by this.

import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import { dayIn } from "../../page/fields/dates.ts";
import type { Field } from "../../page/fields/field.ts";
import { ready, retry } from "../ready.ts";
import type { Resolved } from "../resolve.ts";
import { pickDay } from "./calendar.ts";
import { chooseInCombobox, chooseInGroup, chooseInSelect } from "./choose.ts";
import { type Filling, type Request, fillEditor, fillField, fillToggle, isYesOrNo } from "./fill.ts";
import { type Seen, fieldOf, inspect, inspectAgain, requireSame } from "./focus.ts";
import { holds } from "./held.ts";
import { chooseInList } from "./list.ts";
import { fillSections } from "./sections.ts";
import { moveSlider } from "./slider.ts";

export type Value = Request["value"];

/** A field that has been given its value. */
export type Setting = Filling & { seen: Seen };

/** JSON has no exact whole numbers past 2^53, so a long account number would be entered with other digits. */
export function requireExact(value: unknown) {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new Failure("A number of that many digits does not arrive exactly. Pass it as a string, in quotes.");
}

/** Waits until no dialog or veil lies over an element, or over a frame that it is in. */
export function awaitReach(named: Resolved) {
  const { page } = named;
  return retry(page, named.name, async () => {
    let fault = await named.ask("faultOfReach", named.key);
    for (let { frame } = named; !fault && frame.parentId !== undefined;) {
      const owner = await PageElement.holding(page, frame);
      fault = await owner.ask("faultOfReach", undefined);
      frame = owner.frame;
    }
    return fault;
  });
}

/** @param known What `named` is, if it has just been found to be a field that is in reach. */
export async function setField(
  named: Resolved,
  given: Pick<Request, "value" | "prefers" | "action">,
  known?: Field,
): Promise<Setting> {
  if (named.frame.parentId === undefined) known ??= await named.ask("fieldIfReady", named.key ?? -1);
  if (!known) await awaitReach(named);
  let seen = known ? { element: named as PageElement, field: known } : await fieldOf(named);
  named.page.call.control = seen.field.label;
  if (/^lines?$/.test(seen.field.kind) && !seen.field.shown)
    throw new Failure(
      `The field of ${named.name} is hidden. If the page shows an editor in its place, read the page and name that.`,
    );
  const fill = fillerFor(seen.field, given.value, named);
  const needsTyping = seen.field.readOnly && fill !== pickDay;
  if (seen.field.disabled || needsTyping) {
    await ready(seen.element, named.name, { enabled: true, editable: needsTyping });
    await requireSame(named);
    seen = await inspect(seen.element);
  }
  return { seen, ...(await fill({ seen, name: named.name, key: named.key, ...given })) };
}

function fillerFor(
  { kind, tag, type, suggests, searches, readOnly, opensDialog, slider }: Field,
  value: Value,
  { standsForGroup }: Resolved,
) {
  if (((kind === "line" && readOnly) || opensDialog) && dayIn(String(value))) return pickDay;
  if (/^lines?$/.test(kind) && suggests && !searches) return chooseInCombobox;
  if (kind === "line" || kind === "lines" || kind === "stored") return fillField;
  if (slider) return moveSlider;
  if (kind === "editor") return fillEditor;
  if (kind === "sections") return fillSections;
  if (kind === "choices" || (type === "radio" && (standsForGroup || !isYesOrNo(value)))) return chooseInGroup;
  if (kind === "toggle") return fillToggle;
  if (kind === "select") return chooseInSelect;
  if (kind === "list") return chooseInList;
  if (type === "file") throw new Failure("That is a file input. Use file_upload.");
  throw new Failure(`A <${tag}> has no value to set. Click it with computer.`);
}

/**
 * Once the page has settled: the words for what the field holds, or nothing if it has gone. Fails if that is not its value.
 * @param known What the field is, if it has just been looked at.
 */
export async function readBack({ seen, done, isHeld, restate }: Setting, known?: Field) {
  const field = known?.connected ? known : await inspectAgain(seen);
  if (!field?.connected) return undefined;
  if (isHeld(field)) return restate?.(field) ?? done;
  if (field.kind === "toggle")
    throw new Failure(
      `The page kept it ${field.checked === "mixed" ? "partly checked" : field.checked ? "checked" : "unchecked"}. Look for the reason on the page.`,
    );
  if (field.kind === "editor" && field.indirect)
    throw new Failure("The editor does not show the text. Take a screenshot to see what it holds.");
  const how = field.text === seen.field.text ? "put back what was there" : "changed the value";
  throw new Failure(`The page ${how}. ${holds(field)}. Look for the reason on the page, or try the type action.`);
}
