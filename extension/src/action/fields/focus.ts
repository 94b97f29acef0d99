// Where keys go: finding the element that has the focus, giving it to one, and holding the keys to it.

import { awakeNow } from "../../clock.ts";
import { PageElement } from "../../driver/element.ts";
import type { Frame } from "../../driver/frames.ts";
import { survey } from "../../driver/survey.ts";
import { Failure, ignore } from "../../failure.ts";
import type { Field } from "../../page/fields/field.ts";
import type { KeysSeen } from "../../page/fields/key-guard.ts";
import type { Page } from "../../tabs/page.ts";
import { within } from "../../waiting.ts";
import { approach } from "../gate.ts";
import { ready } from "../ready.ts";

/** An element, and what it was at one moment. */
export type Seen = { element: PageElement; field: Field };

/** How long a guard lasts unless it is renewed. */
const LEASE_MS = 3000;
/** An advert that hangs must not hold up the typing. */
const OTHER_FRAMES_MS = 500;
/** How long a page that is loading another has to answer. */
const LEAVING_MS = 1000;

export async function inspect(element: PageElement): Promise<Seen> {
  return { element, field: await element.ask("inspectField") };
}

/** What each element is now, asked with one command. Nothing of those in inner frames, or that have no key. */
export async function inspectAll(page: Page, elements: PageElement[]) {
  const own = elements.filter(({ frame, key }) => frame.loaderId === page.top.loaderId && key !== undefined);
  const keys = own.map(({ key }) => key ?? -1);
  const fields = own.length > 1 ? await own[0]?.ask("inspectFields", keys).catch(ignore) : undefined;
  return new Map(own.map((element, at) => [element, fields?.[at] ?? undefined]));
}

/** The field as it is now, or the one that the page has drawn in its place. Nothing if its frame has gone. */
export async function inspectAgain({ element, field: { selector, kind } }: Seen) {
  const { page, frame } = element;
  const now = await inspect(element).catch(ignore);
  page.check();
  if (!now || now.field.connected || !selector) return now?.field;
  const successor = await PageElement.from(page, frame, "onlyMatch", selector);
  const field = successor && (await inspect(successor)).field;
  return field?.kind === kind ? field : now.field;
}

/** The field that a ref stands for, such as the control of a label. */
export async function fieldElementOf(named: PageElement) {
  return (await PageElement.from(named.page, named.frame, "fieldFor", named.key ?? -1)) ?? named;
}

export async function fieldOf(named: PageElement) {
  const seen = await inspect(await fieldElementOf(named));
  named.page.call.control = seen.field.label;
  return seen;
}

/** Fails if the page has given a ref's element to another record since the ref was looked up. */
export async function requireSame(named: PageElement) {
  const refusal = await named.page.ask(named.frame, "reusedFor", named.key ?? -1);
  if (refusal) throw new Failure(refusal);
}

/** What has the focus, for text that names no ref. */
export async function focusForText(page: Page) {
  const seen = await findFocus(page);
  page.call.control = seen.field.label;
  const password = await seen.element.ask("passwordThatLostFocus");
  if (!password) return seen;
  throw new Failure(
    `${password} was clicked, but the page moved the focus to ${seen.field.label}. Pass the field's ref.`,
  );
}

/** The element that has the focus, through frames and shadow roots. */
export async function findFocus(page: Page, frame: Frame = page.top, surveyed = false): Promise<Seen> {
  const element = await PageElement.from(page, frame, "focusedElement");
  if (!element) throw new Failure("The page is empty, so nothing takes the keyboard. Use navigate to load one.");
  const seen = await inspect(element);
  if (seen.field.kind !== "nothing" && seen.field.kind !== "widget") return seen;
  const { inner, hasClosedRoot } = await element.describe();
  if (inner) return findFocus(page, inner);
  if (surveyed || !hasClosedRoot) return seen;
  await survey(page, frame);
  return findFocus(page, frame, true);
}

/**
 * Gives the field the keyboard, and fails unless it keeps it.
 * @param name For messages.
 */
export async function giveFocus({ element, field }: Seen, name: string) {
  const { page, frame } = element;
  const tryTo = async () => {
    await approach(page, element);
    await page.painted(frame);
    return element.ask("hasFocus");
  };
  if (await tryTo()) return findFocus(page, frame);
  if (!field.shown || field.disabled) {
    await ready(element, name, { shown: true, enabled: true });
    if (await tryTo()) return findFocus(page, frame);
  }
  const other = (await findFocus(page)).field;
  throw new Failure(
    field.kind === "nothing" || other.kind === "nothing"
      ? `${name} does not take the keyboard. Click it first, or choose a field.`
      : `${name} did not keep the focus, which is on ${other.label}. Deal with that first, or type there.`,
  );
}

/** Holds keys to one element for as long as it is open. Any that the page would give to another are stopped. */
export class KeyGuard {
  #element;
  #others: Frame[] = [];
  #renewed = 0;

  constructor(element: PageElement) {
    this.#element = element;
  }

  /**
   * Runs `work` under a guard.
   * @returns What the guard saw, or nothing if its page has gone.
   */
  static async around(
    { element, field }: Seen,
    work: (guard: KeyGuard) => Promise<unknown>,
  ): Promise<KeysSeen | undefined> {
    const guard = new KeyGuard(element);
    try {
      await guard.#open(field.kind === "widget");
      await work(guard);
    } catch (error) {
      guard.#close().catch(ignore);
      throw error;
    }
    return guard.#close();
  }

  /** Waits until the page is ready for the next key, and says where the focus is. Nothing if the page has gone. */
  async afterKey(typed: string, goesOn: boolean) {
    if (awakeNow() - this.#renewed > LEASE_MS / 3) await this.#blockOtherFrames(LEASE_MS);
    const { page, frame } = this.#element;
    const state = await unlessLeaving(page, page.ask(frame, "afterKey", typed, goesOn));
    page.check();
    return state;
  }

  /** One of the elements that have had the keys. */
  field(index: number) {
    return PageElement.from(this.#element.page, this.#element.frame, "guardedField", index);
  }

  async #open(widget: boolean) {
    const { page, frame } = this.#element;
    this.#others = page.frames.filter(({ id, unreachableUrl }) => id !== frame.id && !unreachableUrl);
    await Promise.all([
      this.#element.ask("guardKeys", widget, LEASE_MS),
      page.call.race(this.#blockOtherFrames(LEASE_MS)),
    ]);
  }

  async #close() {
    const { page, frame } = this.#element;
    const ending = Promise.all([page.tidy(frame, "endGuard"), this.#blockOtherFrames(0)]);
    return (await unlessLeaving(page, ending))?.[0];
  }

  #blockOtherFrames(ms: number) {
    this.#renewed = awakeNow();
    const { page } = this.#element;
    const block = (frame: Frame) =>
      ms ? page.ask(frame, "blockKeys", ms).catch(ignore) : page.tidy(frame, "blockKeys", 0);
    return within(OTHER_FRAMES_MS, Promise.all(this.#others.map(block)));
  }
}

/** What the page answers, or nothing if it is being left: it then answers only once the next page has come. */
async function unlessLeaving<T>({ call, tab }: Page, asking: Promise<T>) {
  const answer = asking.catch(ignore);
  while (!(await within(LEAVING_MS, call.race(answer)))) if (tab.main.loading) return undefined;
  return answer;
}
