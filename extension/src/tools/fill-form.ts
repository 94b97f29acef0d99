// `fill_form`: sets fields in order, reads them all back once the page has settled, and only then presses `submit`.
//
// It is one action, with one report. Between two fields it waits only for what the first has set going, and the
// targets are looked up together, and again whenever fields have come or gone.

import { fieldElementOf, inspectAll } from "../action/fields/focus.ts";
import { type Plain, asPlain, setSeries } from "../action/fields/series.ts";
import { type Setting, type Value, readBack, requireExact, setField } from "../action/fields/set.ts";
import { commitAct, deedsOf } from "../action/gate.ts";
import { type Action, perform } from "../action/perform.ts";
import { clickOn } from "../action/pointer.ts";
import { type Resolved, followingTargets, isRef, resolve, resolveAhead } from "../action/resolve.ts";
import { awakeNow } from "../clock.ts";
import { inEach } from "../driver/driver.ts";
import type { Frame } from "../driver/frames.ts";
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
    items.forEach(requireExact);
    return { target, value: (Array.isArray(value) ? value.map(String) : value) as Value };
  });
}

class Form {
  #settings: (Setting & { target: string })[] = [];
  /** The matches of the targets still to come, as of the last time that they were looked up. */
  #ahead: Map<string, Resolved> | undefined;
  /** Those of them that were plain fields then. */
  #plain = new Map<string, Plain | undefined>();

  constructor(
    readonly page: Page,
    readonly entries: { target: string; value: Value }[],
    readonly button: string | undefined,
  ) {}

  get size() {
    return this.entries.length === 1 ? "the field" : `all ${this.entries.length} fields`;
  }

  async fill(action: Action) {
    while (this.#rest.length) {
      const rest = this.#rest;
      let targets = rest.slice(0, 1).map(({ target }) => target);
      try {
        const series = await this.#plainSeries();
        if (series.length) targets = rest.slice(0, series.length).map(({ target }) => target);
        const settings = await setSeries(series, action);
        targets = targets.slice(0, settings.length || 1);
        if (!settings.length) settings.push(await this.#setNext(action));
        this.#settings.push(...settings.map((setting, at) => ({ ...setting, target: targets[at] ?? "" })));
        targets = targets.slice(-1);
        const last = settings.at(-1);
        if (last && this.#rest.length && (await this.#hasStirred(last))) await this.#settle(action);
      } catch (error) {
        throw this.#failureAt(targets, error);
      }
    }
  }

  /** The entries that have yet to be set. */
  get #rest() {
    return this.entries.slice(this.#settings.length);
  }

  #setNext(action: Action) {
    return followingTargets(this.page, async () => {
      const { named, field } = await this.#find(action);
      return setField(named, { value: this.#rest[0]?.value ?? "", prefers: "label", action }, field);
    });
  }

  async #lookAhead() {
    const { page } = this;
    const targets = this.#rest.map(({ target }) => target);
    const ahead = (this.#ahead = await resolveAhead(page, targets, "fill"));
    const fields = await inspectAll(page, page.frames.length === 1 ? [...ahead.values()] : []);
    const plain = this.#rest.map(async ({ target, value }) => {
      const named = ahead.get(target);
      const field = named && fields.get(named);
      return [target, named && field && (await asPlain(named, field, value))] as const;
    });
    this.#plain = new Map(await Promise.all(plain));
    return ahead;
  }

  /** The plain fields that come next, which can be set together. */
  async #plainSeries() {
    if (!this.#ahead) await this.#lookAhead();
    const series: Plain[] = [];
    for (const { target } of this.#rest) {
      const plain = this.#plain.get(target);
      if (plain) series.push(plain);
      if (!plain || plain.filling) break;
    }
    return series;
  }

  /** Fails unless every field holds its value. Gives the words for that. */
  async confirm() {
    const elements = this.#settings.map(({ seen }) => seen.element);
    const now = await inspectAll(this.page, elements);
    const read = await Promise.allSettled(this.#settings.map((one) => this.#readBack(one, now.get(one.seen.element))));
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

  async #find(action: Action): Promise<{ named: Resolved; field?: Field }> {
    const { page } = this;
    const target = this.#rest[0]?.target ?? "";
    let ahead = this.#ahead ?? (await this.#lookAhead());
    const match = ahead.get(target);
    if (match) {
      const isAlone = page.frames.length === 1;
      const field = isAlone && (await match.ask("matchIfReady", match.key ?? -1).catch(ignore));
      const frames = field ? [] : page.frames.filter((frame) => page.mayRead(frame));
      const keyIn = ({ id }: Frame) => (id === match.frame.id ? match.key : undefined);
      const changed = await inEach(frames, (frame) => page.ask(frame, "haveFieldsChanged", keyIn(frame)));
      if (changed.includes(true)) ahead = await this.#lookAhead();
      const named = ahead.get(target);
      // If it turns out to be stale, the second try looks it up anew.
      ahead.delete(target);
      if (named) return { named, field: field || undefined };
    }
    // It may yet appear in answer to an earlier field.
    if (this.#settings.length && !isRef(target)) await this.#settle(action);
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
  async #readBack(setting: Setting & { target: string }, known: Field | undefined) {
    const { target, remark } = setting;
    let said = await readBack(setting, known);
    if (said === undefined) {
      // The page may have drawn the form anew.
      const again = await resolve(this.page, target, "fill", 0).then(fieldElementOf, ignore);
      said = again && (await readBack({ ...setting, seen: { ...setting.seen, element: again } }));
    }
    if (said === undefined && this.button) throw new Failure("The page removed the field, so its value is not known.");
    if (said === undefined) return `The page then removed ${target}.`;
    return said === setting.done && !remark ? undefined : `${target}: ${said}${remark ?? ""}`;
  }

  /** @param targets Those that were being set. */
  #failureAt(targets: string[], error: unknown) {
    const set = this.#settings.map((setting) => setting.target).filter((one) => !targets.includes(one));
    const named = set.length > MOST_NAMED ? `The ${set.length} fields before it` : `Before it, ${set.join(", ")}`;
    const later = set.length + targets.length < this.entries.length ? " The fields after it were not set." : "";
    const rest = `${set.length ? `${named} had been set.` : ""}${later}${this.#unpressed}`.trim();
    if (!(error instanceof Failure)) return error;
    return new Failure(`${clip(targets.join(", "), 100)}: ${error.message} ${rest}`.trim(), {
      complete: error.complete,
    });
  }
}
