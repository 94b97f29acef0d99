// `form_input`: sets a control, and reads it back once the page has settled.

import { type Setting, readBack, requireExact, setField } from "../action/fields/set.ts";
import { perform } from "../action/perform.ts";
import { isRef, resolve } from "../action/resolve.ts";
import type { Block } from "../result.ts";
import type { Page } from "../tabs/page.ts";

export async function formInput(page: Page, args: ToolArguments["form_input"]): Promise<Block[]> {
  const { ref, value } = args;
  requireExact(value);
  await page.admit("top");
  let setting: Setting | undefined;
  let used = "";
  const word = (done: string) => used + done + (setting?.remark ?? "");
  return perform(
    page,
    args,
    async (action) => {
      const named = await resolve(page, ref, "fill");
      if (!isRef(ref)) used = `Used ${named.name}. `;
      setting = await setField(named, { value, prefers: "value", action });
      return word(setting.done);
    },
    {
      check: async () =>
        setting && word((await readBack(setting)) ?? `${setting.done} The page then removed the field.`),
    },
  );
}
