// What a solver knows of a page: only what results have told it. It reads the page again only when that is
// not enough, and counts each time.

import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {{role: string, name: string, ref: string, value: string, states: string}} Item
 * @typedef {(item: Item) => unknown} Test
 *
 * @typedef {object} Step
 * @property {"click" | "doubleClick" | "rightClick" | "hover" | "drag" | "set" | "type" | "key" | "upload"} do
 * @property {Item} [item]
 * @property {Item} [to]
 * @property {string | boolean | string[]} [text]
 */

const MOST_READINGS = 6;
/** How long a solver waits for a text, over all its calls. */
export const WAIT_MS = 20_000;
const PAUSE_MS = 200;

/** @type {(item: Item | undefined) => Step} */
export const click = (item) => ({ do: "click", item: present(item) });
/** @type {(item: Item | undefined, text: Step["text"]) => Step} */
export const set = (item, text) => ({ do: "set", item: present(item), text });
/** @type {(item: Item | undefined, text: string) => Step} */
export const type = (item, text) => ({ do: "type", item: present(item), text });
/** @type {(text: string) => Step} */
export const key = (text) => ({ do: "key", text });

/** @type {(name: string | RegExp | undefined, role?: RegExp) => Test} */
export const named =
  (name, role = /./) =>
  (item) =>
    role.test(item.role) && (name instanceof RegExp ? name.test(item.name) : item.name === name);

/**
 * @template T
 * @param {T | null | undefined} found
 */
export function present(found) {
  if (found === undefined || found === null) throw new Error("The results do not show what the solver needs.");
  return found;
}

export class Page {
  /** Readings of the whole page after the first. */
  readings = -1;
  /** @type {Item[]} In the order of the page, with what reports have added at the end. */
  items = [];
  /** @type {Item[]} What has been told since the last step. */
  news = [];
  /** @type {number | undefined} When the solver took its first step, by `performance.now`. */
  firstStep;
  #instruction = "";
  #cut = false;
  #driver;

  /** @param {import("./servers.js").Driver} driver */
  constructor(driver) {
    this.#driver = driver;
  }

  /**
   * @param {string} url
   * @param {Promise<string>} [instruction] Words that the page shows first, and that are no part of the task.
   */
  async open(url, instruction) {
    const told = await this.#driver.open(url);
    this.#instruction = (await instruction)?.replace(/\s/g, "") ?? "";
    this.#learn(told);
  }

  get setsDates() {
    return this.#driver.setsDates;
  }

  /** @param {RegExp} role */
  all(role) {
    return this.items.filter((item) => role.test(item.role));
  }

  /** The text of all that is known, in order. */
  get text() {
    return this.items
      .map(({ name }) => name)
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
  }

  /**
   * The first known item after `start` that passes.
   * @param {Item | undefined} start
   * @param {Test} test
   */
  after(start, test) {
    return this.items.slice(this.items.indexOf(present(start)) + 1).find(test);
  }

  /**
   * An item that may have been told at any time.
   * @param {Test} test
   */
  async known(test) {
    return this.news.find(test) ?? this.items.find(test) ?? this.fresh(test);
  }

  /**
   * An item as it is since the last step.
   * @param {Test} test
   */
  async fresh(test) {
    for (let tries = 0; !this.news.some(test) && tries < MOST_READINGS; tries++) {
      if (tries) await sleep(PAUSE_MS);
      await this.read();
    }
    return present(this.news.find(test));
  }

  /** For a solver that must compare all that the last step brought. */
  async learnAll() {
    if (this.#cut) await this.read();
  }

  async read() {
    this.#learn(await this.#driver.read());
  }

  /**
   * Takes steps whose effect the solver need not see.
   * @param {Step[]} steps
   */
  async do(...steps) {
    this.news = [];
    this.firstStep ??= performance.now();
    await this.#driver.perform(steps, false);
  }

  /**
   * Takes steps, and gives what the results say came of them.
   * @param {Step[]} steps
   */
  async look(...steps) {
    this.news = [];
    this.firstStep ??= performance.now();
    this.#learn((await this.#driver.perform(steps, true)) ?? (await this.#driver.read()));
    return this.news;
  }

  /** @param {string} text */
  async waitFor(text) {
    if (this.news.some(({ name }) => name.includes(text))) return;
    // A server may give up after a few seconds, and is then asked again.
    for (const end = performance.now() + WAIT_MS; ;) {
      try {
        return this.#learn(await this.#driver.waitFor(text));
      } catch (error) {
        if (performance.now() > end) throw error;
      }
    }
  }

  /** @param {import("./servers.js").Told | undefined} told */
  #learn(told) {
    if (!told) return;
    this.#cut = told.cut ?? false;
    if (told.whole) {
      let rest = this.#instruction;
      const isInstruction = (/** @type {Item} */ { name }) => {
        const letters = name.replace(/\s/g, "");
        const matches = Boolean(rest) && rest.startsWith(letters);
        if (matches) rest = rest.slice(letters.length);
        return matches;
      };
      this.readings += 1;
      this.items = this.news = told.items.filter((item) => !isInstruction(item));
      return;
    }
    const stays = (/** @type {Item} */ item) =>
      !told.gone?.some(({ role, name }) => role === item.role && name === item.name);
    const byRef = new Map(this.items.filter(stays).map((item) => [item.ref, item]));
    for (const item of told.items) byRef.set(item.ref, item);
    this.items = [...byRef.values()];
    this.news = [...this.news, ...told.items];
  }
}
