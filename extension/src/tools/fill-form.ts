// `fill_form`: sets fields in order, reads them all back once the page has settled, and only then presses `submit`.
//
// It is one action, with one report. Between two fields it waits only for what the first has set going, and the
// targets are looked up together, and again whenever fields have come or gone.

import { fieldElementOf } from "../action/fields/focus.ts";
import { type Setting, type Value, readBack, setField } from "../action/fields/set.ts";
import { commitAct, deedsOf } from "../action/gate.ts";
import { type Action, perform } from "../action/perform.ts";
import { clickOn } from "../action/pointer.ts";
import { type Resolved, followingTargets, isRef, resolve, resolveAhead } from "../action/resolve.ts";
import { awakeNow } from "../clock.ts";
import { inEach } from "../driver/driver.ts";
import { Failure, ignore } from "../failure.ts";
import type { Field } from "../page/fields/field.ts";
import { type Block, clip } from "../result.ts";
import type { Page } from "../tabs/page.ts";

const MOST_FIELDS = 200;
const MOST_NAMED = 12;

export async function fillForm(page: Page, args: ToolArguments["fill_form"]): Promise<Block[]> {
  const { submit } = args;
  const form = new Form(page, entriesOf(args), submit);
  await page.admit(submit ? "all" : "top");
  const fill = async (action: Action) => {
    await form.fill(action);
    return submit ? form.submit(submit, action) : `Set ${form.size}.`;
  };
  return perform(page, args, fill, { check: submit ? undefined : () => form.confirm() });
}

/** @param order The names as they were written. An object puts those that are numbers first. */
function entriesOf({ fields, order }: ToolArguments["fill_form"]) {
  const entries = Object.entries(fields);
  if (order) entries.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  if (!entries.length) throw new Failure('The argument fields must name a field, as in {"Name": "Ada"}.');
  if (entries.length > MOST_FIELDS) throw new Failure(`One call can set ${MOST_FIELDS} fields. Split it up.`);
  return entries.map(([target, value]: [string, unknown]) => {
    const items = Array.isArray(value) ? value : [value];
    if (items.some((item) => !/^(string|number|boolean)$/.test(typeof item))) {
      throw new Failure(
        `The value of ${clip(target, 100)} must be a text, a number, true or false, or an array of options. "" empties a field.`,
      );
    }
    return { target, value: (Array.isArray(value) ? value.map(String) : value) as Value };
  });
}

class Form {
  #settings: (Setting & { target: string })[] = [];
  /** The matches of the targets still to come, as of the last time that they were looked up. */
  #ahead: Map<string, Resolved> | undefined;

  constructor(
    readonly page: Page,
    readonly entries: { target: string; value: Value }[],
    readonly button: string | undefined,
  ) {}

  get size() {
    return this.entries.length === 1 ? "the field" : `all ${this.entries.length} fields`;
  }

  async fill(action: Action) {
    for (const [at, { target, value }] of this.entries.entries()) {
      try {
        const setting = await followingTargets(this.page, async () => {
          const { named, field } = await this.#find(at, action);
          return setField(named, value, action, field);
        });
        this.#settings.push({ ...setting, target });
        if (at + 1 < this.entries.length && (await this.#hasStirred(setting))) await this.#settle(action);
      } catch (error) {
        throw this.#failureAt(target, error);
      }
    }
  }

  /** Fails unless every field holds its value. Gives the words for that. */
  async confirm() {
    const read = await Promise.allSettled(this.#settings.map((setting) => this.#readBack(setting)));
    this.page.check();
    const faults = read.flatMap((one, at) => {
      if (one.status === "fulfilled") return [];
      if (!(one.reason instanceof Failure)) throw one.reason;
      return `${this.#settings[at]?.target}: ${one.reason.message}`;
    });
    if (faults.length) {
      const others = faults.length < read.length ? "The other fields hold their values." : "";
      throw new Failure([...faults, `${others}${this.#unpressed}`.trim()].filter(Boolean).join("\n"), {
        complete: true,
      });
    }
    return [`Set ${this.size}.`, ...read.flatMap((one) => (one.status === "fulfilled" && one.value) || [])].join(" ");
  }

  async submit(button: string, action: Action) {
    const { page } = this;
    // The press would take the focus from the last field, and a page may change or refuse a value at that.
    const last = this.#settings.at(-1)?.seen.element;
    if (last) await commitAct(last, "focus", "leaveFocused").catch(ignore);
    await this.#settle(action);
    const done = await this.confirm();
    const deeds = deedsOf(page.call).length;
    try {
      return await followingTargets(page, async () => {
        const element = await resolve(page, button);
        const summary = (page.summary = `${done} Clicked ${element.name}.`);
        return summary + (await clickOn(element, element.name));
      });
    } catch (error) {
      const isPressed = deedsOf(page.call).length > deeds;
      page.call.effect = done + (isPressed ? ` A press of ${button} was sent, so check its effect.` : this.#unpressed);
      throw error;
    }
  }

  get #unpressed() {
    return this.button ? ` ${this.button} was not pressed.` : "";
  }

  async #find(at: number, action: Action): Promise<{ named: Resolved; field?: Field }> {
    const { page } = this;
    const [target = "", ...later] = this.entries.slice(at).map((entry) => entry.target);
    this.#ahead ??= await resolveAhead(page, [target, ...later], "fill");
    let named = this.#ahead.get(target);
    if (named) {
      const isAlone = page.frames.length === 1;
      const field = isAlone && (await named.ask("fieldIfReady", named.key ?? -1).catch(ignore));
      const frames = field ? [] : page.frames.filter((frame) => page.mayRead(frame));
      const changed = await inEach(frames, (frame) => page.ask(frame, "haveFieldsChanged"));
      if (changed.includes(true)) this.#ahead = await resolveAhead(page, [target, ...later], "fill");
      named = this.#ahead.get(target);
      // If it turns out to be stale, the second try looks it up anew.
      this.#ahead.delete(target);
      if (named) return { named, field: field || undefined };
    }
    // It may yet appear in answer to an earlier field.
    if (at > 0 && !isRef(target)) await this.#settle(action);
    return { named: await resolve(page, target, "fill") };
  }

  /** Whether the page is still answering a field: the next may be about to get other options, or to be emptied. */
  async #hasStirred({ seen: { element, field } }: Setting) {
    const { page } = this;
    const isBusy = () => page.tab.main.loading || page.tab.traffic.pending(awakeNow()).length > 0;
    // A text field's timers, such as those that wait for the typing to pause, seldom bear on another field.
    const isChoice = !/^(line|lines|editor|stored)$/.test(field.kind) || field.suggests;
    return isBusy() || (isChoice && (await page.ask(element.frame, "isScriptDue").catch(ignore))) || isBusy();
  }

  async #settle(action: Action) {
    const { page } = this;
    const { commits } = page.tab.main;
    await action.settle();
    if (commits === page.tab.main.commits) return;
    this.#ahead = undefined;
    await page.admit(this.button ? "all" : "top");
  }

  /** What there is to say of a field that holds its value. */
  async #readBack(setting: Setting & { target: string }) {
    const { target, remark } = setting;
    let said = await readBack(setting);
    if (said === undefined) {
      // The page may have drawn the form anew.
      const again = await resolve(this.page, target, "fill", 0).then(fieldElementOf, ignore);
      said = again && (await readBack({ ...setting, seen: { ...setting.seen, element: again } }));
    }
    if (said === undefined && this.button) throw new Failure("The page removed the field, so its value is not known.");
    if (said === undefined) return `The page then removed ${target}.`;
    return said === setting.done && !remark ? undefined : `${target}: ${said}${remark ?? ""}`;
  }

  #failureAt(target: string, error: unknown) {
    const set = this.#settings.map((setting) => setting.target).filter((one) => one !== target);
    const named = set.length > MOST_NAMED ? `The ${set.length} fields before it` : `Before it, ${set.join(", ")}`;
    const later = set.length + 1 < this.entries.length ? " The fields after it were not set." : "";
    const rest = `${set.length ? `${named} had been set.` : ""}${later}${this.#unpressed}`.trim();
    if (!(error instanceof Failure)) return error;
    return new Failure(`${clip(target, 100)}: ${error.message} ${rest}`.trim(), { complete: error.complete });
  }
}
