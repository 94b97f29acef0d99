// Reads a call's arguments. Any client can reach the extension, so nothing is taken to be checked already.

import { Failure } from "../failure.js";

export class Args {
  /** @type {Record<string, unknown>} */
  #given;

  /** @param {unknown} given */
  constructor(given) {
    const object = given ?? {};
    if (typeof object !== "object" || Array.isArray(object)) throw new Failure("Arguments must be a JSON object.");
    this.#given = /** @type {Record<string, unknown>} */ (object);
  }

  /** @param {string} name */
  has(name) {
    return (this.#given[name] ?? undefined) !== undefined;
  }

  /** @param {string} name */
  raw(name) {
    return this.#given[name];
  }

  /**
   * @param {string} name
   * @param {string} [fallback]
   */
  string(name, fallback) {
    const value = this.#given[name] ?? fallback;
    if (typeof value !== "string") throw wrong(name, "a string");
    return value;
  }

  /**
   * @param {string} name
   * @param {number} least
   * @param {number} most
   * @param {number} [fallback]
   */
  number(name, least, most, fallback) {
    const value = this.#given[name] ?? fallback;
    if (typeof value !== "number" || value < least || value > most) {
      throw wrong(name, most === Infinity ? `a number, at least ${least}` : `a number from ${least} to ${most}`);
    }
    return value;
  }

  /** @param {string} name */
  flag(name, fallback = false) {
    const value = this.#given[name] ?? fallback;
    if (typeof value !== "boolean") throw wrong(name, "true or false");
    return value;
  }

  /**
   * @template {string} T
   * @param {string} name
   * @param {readonly T[]} choices
   * @param {T} [fallback]
   */
  choice(name, choices, fallback) {
    const value = choices.find((choice) => choice === (this.#given[name] ?? fallback));
    if (value === undefined) throw wrong(name, `one of ${choices.join(", ")}`);
    return value;
  }

  /**
   * @param {string} name
   * @param {number} count
   * @returns {number[]}
   */
  numbers(name, count) {
    const value = this.#given[name];
    if (!Array.isArray(value) || value.length !== count || value.some((item) => typeof item !== "number")) {
      throw wrong(name, `an array of ${count} numbers`);
    }
    return value;
  }

  /** @param {string} name */
  objects(name) {
    const value = this.#given[name];
    if (!Array.isArray(value) || !value.length || value.some((item) => typeof item !== "object")) {
      throw wrong(name, "an array of one or more objects");
    }
    return value.map((item) => new Args(item));
  }

  get tabId() {
    const value = this.#given.tabId;
    if (typeof value !== "number") throw wrong("tabId", "a tab's id from tabs_context_mcp");
    return value;
  }
}

/**
 * @param {string} name
 * @param {string} expected
 */
function wrong(name, expected) {
  return new Failure(`The argument ${name} must be ${expected}.`);
}
