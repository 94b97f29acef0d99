// `form_input`: sets a control, and reads it back once the page has settled.

import { chooseInCombobox, chooseInList, chooseInSelect } from "../action/fields/choose.ts";
import { type Filling, fillEditor, fillField, fillToggle } from "../action/fields/fill.ts";
import { type Seen, fieldOf, inspect, inspectAgain, requireSame } from "../action/fields/focus.ts";
import { holds } from "../action/fields/held.ts";
import { perform } from "../action/perform.ts";
import { ready } from "../action/ready.ts";
import { isRef, resolve } from "../action/resolve.ts";
import { Failure } from "../failure.ts";
import type { Field } from "../page/fields/field.ts";
import type { Block } from "../result.ts";
import type { Page } from "../tabs/page.ts";

export async function formInput(page: Page, args: ToolArguments["form_input"]): Promise<Block[]> {
  const { ref, value } = args;
  await page.admit("top");
  let set: { seen: Seen; filling: Filling } | undefined;
  let used = "";
  return perform(
    page,
    args,
    async (action) => {
      const named = await resolve(page, ref, "fill");
      let seen = await fieldOf(named);
      const fill = fillerFor(seen.field);
      if (seen.field.disabled || seen.field.readOnly) {
        await ready(seen.element, named.name, { enabled: true, editable: seen.field.readOnly });
        await requireSame(named);
        seen = await inspect(seen.element);
      }
      set = { seen, filling: await fill({ seen, name: named.name, key: named.key, value, action }) };
      if (!isRef(ref)) used = `Used ${named.name}. `;
      return used + set.filling.done;
    },
    { check: async () => set && used + (await readBack(set.seen, set.filling)) },
  );
}

function fillerFor({ kind, tag, type, suggests, searches }: Field) {
  if (kind === "line" && suggests && !searches) return chooseInCombobox;
  if (kind === "line" || kind === "lines" || kind === "stored") return fillField;
  if (kind === "editor") return fillEditor;
  if (kind === "toggle") return fillToggle;
  if (kind === "select") return chooseInSelect;
  if (kind === "list") return chooseInList;
  if (type === "file") throw new Failure("That is a file input. Use file_upload.");
  throw new Failure(`A <${tag}> has no value to set. Click it with computer.`);
}

async function readBack(seen: Seen, { done, isHeld, restate }: Filling) {
  const field = await inspectAgain(seen);
  if (!field?.connected) return `${done} The page then removed the field.`;
  if (isHeld(field)) return restate?.(field) ?? done;
  if (field.kind === "toggle")
    throw new Failure(`The page kept it ${field.checked ? "checked" : "unchecked"}. Look for the reason on the page.`);
  if (field.kind === "editor" && field.indirect)
    throw new Failure("The editor does not show the text. Take a screenshot to see what it holds.");
  const how = field.text === seen.field.text ? "put back what was there" : "changed the value";
  throw new Failure(`The page ${how}. ${holds(field)}. Look for the reason on the page, or try the type action.`);
}
