// One solver for each task of MiniWoB++ that is run. A solver gets the instruction, and knows no server.

import { click, key, named, present, set, type } from "./page.js";

/**
 * @import {Item, Page, Step, Test} from "./page.js"
 * @typedef {(page: Page, instruction: string) => Promise<unknown>} Solver
 */

const FIELD = /^(textbox|spinbutton|date|time|inputtime)$/;
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** @type {Test} */
const isField = ({ role }) => FIELD.test(role);
const quoted = (/** @type {string} */ text) => [...text.matchAll(/"(.*?)"/g)].map(([, words = ""]) => words);
/** @type {(pattern: RegExp, text: string) => string[]} */
const parts = (pattern, text) => present(pattern.exec(text) ?? undefined).slice(1);
const ordinal = (/** @type {string} */ text) => Number(parts(/(\d+)(?:st|nd|rd|th)/, text)[0]) - 1;
/** @type {(page: Page, name?: string | RegExp) => Step} */
const press = (page, name = /^submit$/i) =>
  click(page.items.find(named(name, /^button$/)) ?? page.items.find(named(name)));
/** @type {(page: Page, ...values: string[]) => Promise<void>} Fills the last fields, and submits. */
const answer = (page, ...values) =>
  page.do(
    ...values.map((value, at) => set(page.all(FIELD).at(at - values.length), value)),
    press(page, /^(submit|login)$/i),
  );
/** @type {(page: Page, label: string) => string} */
const cellAfter = (page, label) =>
  present(page.after(page.items.find(named(label, /^(?!row$)/)), ({ name }) => name)).name;

/** @type {Solver} */
const clickQuoted = async (page, instruction) => page.do(press(page, quoted(instruction)[0]));

/** @type {Solver} */
function choose(page, instruction) {
  const wanted = parts(/Select (.*) and click/, instruction)[0]?.split(", ") ?? [];
  const boxes = page.all(/^(checkbox|radio)$/).filter(({ name }) => wanted.includes(name));
  return page.do(...boxes.map((box) => set(box, true)), press(page));
}

/** @type {Solver} Opens each tab or section in turn, until the link shows. */
async function findLink(page, instruction) {
  const isLink = named(quoted(instruction)[0], /^(clickable|generic|text)$/);
  for (const tab of page.all(/^tab$/).filter(({ states }) => !/\bselected/.test(states))) {
    if (page.news.some(isLink)) break;
    await page.look(click(tab));
  }
  return page.do(click(page.news.find(isLink)));
}

/** @type {(page: Page, field: Item | undefined, date: string) => Promise<Step>} Gives the last step. */
async function pickDate(page, field, date) {
  const [month = 0, day, year = 0] = date.split("/").map(Number);
  if (page.setsDates) return set(field, date.replace(/(.*)\/(.*)\/(.*)/, "$3-$1-$2"));
  await page.look(click(field));
  const shown = await page.fresh(({ name }) => MONTHS.some((one) => name.startsWith(one)));
  const shownYear = Number(
    /\b20\d\d\b/.exec(
      page.news
        .slice(page.news.indexOf(shown))
        .map(({ name }) => name)
        .join(" "),
    )?.[0],
  );
  const steps = (year - shownYear) * 12 + month - 1 - MONTHS.findIndex((one) => shown.name.startsWith(one));
  for (let left = Math.abs(steps); left > 0; left--)
    await page.look(click(await page.fresh(named(steps < 0 ? "Prev" : "Next"))));
  return click(await page.fresh(named(String(day), /^link$/)));
}

/** @type {Solver} */
function searchMovies(page, instruction) {
  const [genre, director, year] = parts(/for (.*) movies directed by (.*) from year (\d+)/, instruction);
  const values = /** @type {const} */ ([
    [/Genre/i, genre],
    [/Director/i, director],
    [/Year|Date/i, year],
  ]);
  // A label may stand before its field or after it, but the labels and the fields come in the same order.
  const placeOf = (/** @type {RegExp} */ label) => page.items.findLastIndex(named(label, /^(?!row$)/));
  const inOrder = [...values].sort(([one], [other]) => placeOf(one) - placeOf(other));
  return page.do(
    ...inOrder.map(([, value], at) => set(page.all(FIELD)[at], value)),
    press(page, /^(Submit|Search|Go!)$/),
  );
}

/** @type {Record<string, Solver>} */
export const MINIWOB = {
  async "book-flight"(page, instruction) {
    const [which, from = "", to = "", date = ""] = parts(
      /the (\w+) one-way flight from: (.*) to: (.*) on (.*)\./,
      instruction,
    );
    const fields = page.all(FIELD);
    const search = press(page, "Search");
    for (const [at, place] of [from, to].entries()) {
      await page.look(type(fields[at], place));
      await page.do(
        click(await page.fresh(({ name, role }) => name.includes(place) && name.endsWith(")") && !FIELD.test(role))),
      );
    }
    await page.do(await pickDate(page, fields[2], date));
    await page.look(search);
    await page.learnAll();
    const buttons = page.news.filter(named(/^Book flight/, /^button$/));
    const minutes = [
      ...page.news
        .map(({ name }) => name)
        .join(" ")
        .matchAll(/(\d+)h (\d+)m/g),
    ].map(([, h, m]) => Number(h) * 60 + Number(m));
    const costs = which === "shortest" ? minutes : buttons.map(({ name }) => Number(name.replace(/\D/g, "")));
    await page.do(click(buttons[costs.indexOf(Math.min(...costs))]));
  },
  async "buy-ticket"(page, instruction) {
    const buttons = page.all(/^button$/);
    const minutes = [...page.text.matchAll(/(\d+)h (\d+)m/g)].map(([, h, m]) => Number(h) * 60 + Number(m));
    const costs = /duration/.test(instruction) ? minutes : buttons.map(({ name }) => Number(name.replace(/\D/g, "")));
    await page.do(
      click(buttons[costs.indexOf((/longest|expensive/.test(instruction) ? Math.max : Math.min)(...costs))]),
    );
  },
  async "choose-date"(page, instruction) {
    const submit = press(page);
    await page.do(
      await pickDate(page, page.items.find(isField), present(parts(/([\d/]{10})/, instruction)[0])),
      submit,
    );
  },
  "choose-list": (page, instruction) =>
    page.do(set(page.all(/^combobox$/)[0], parts(/Select (.*) from/, instruction)[0]), press(page)),
  "click-button": clickQuoted,
  "click-checkboxes": choose,
  "click-checkboxes-large": choose,
  "click-checkboxes-transfer": choose,
  "click-collapsible": (page) => page.do(click(page.all(/^tab$/)[0]), press(page)),
  "click-collapsible-2": findLink,
  "click-dialog": (page) => page.do(press(page, /Close/)),
  "click-dialog-2": (page, instruction) =>
    page.do(press(page, quoted(instruction)[0] === "x" ? /Close/ : quoted(instruction)[0])),
  "click-link": clickQuoted,
  async "click-menu"(page, instruction) {
    const path = instruction.replace("Select ", "").split(">");
    const last = path.pop();
    for (const name of path) await page.look({ do: "hover", item: await page.fresh(named(name, /^menuitem$/)) });
    await page.do(click(await page.fresh(named(last, /^menuitem$/))));
  },
  "click-option": choose,
  "click-scroll-list": (page, instruction) =>
    page.do(set(page.all(/^listbox$/)[0], parts(/Select (.*) from/, instruction)[0]?.split(", ")), press(page)),
  "click-tab": (page, instruction) =>
    page.do(click(page.items.find(named(parts(/(Tab #\d)/, instruction)[0], /^link$/)))),
  "click-tab-2": findLink,
  "click-tab-2-hard": findLink,
  "click-test": (page) => page.do(click(page.all(/^button$/)[0])),
  "copy-paste"(page) {
    const [full, empty] = page.all(FIELD).sort((one, other) => other.value.length - one.value.length);
    return page.do(set(empty, present(full).value), press(page));
  },
  "copy-paste-2": (page, instruction) => answer(page, present(page.all(FIELD)[ordinal(instruction)]).value),
  async "email-inbox-delete"(page, instruction) {
    const sender = parts(/email by (\w+)/, instruction)[0];
    await page.do(click(page.after(page.items.find(named(new RegExp(`^${sender}\\b`))), named(/trash|delete/i))));
  },
  async "email-inbox-reply"(page, instruction) {
    await page.look(click(page.items.find(named(new RegExp(`^${parts(/email by (\w+)/, instruction)[0]}\\b`)))));
    await page.look(click(await page.fresh(named("Reply"))));
    await page.do(set(await page.fresh(isField), quoted(instruction)[0]), click(await page.fresh(named(/send/i))));
  },
  "enter-date": (page, instruction) =>
    page.do(set(page.items.find(isField), instruction.replace(/.*(\d\d)\/(\d\d)\/(\d{4}).*/, "$3-$1-$2")), press(page)),
  "enter-password": (page, instruction) => answer(page, ...quoted(instruction), ...quoted(instruction)),
  "enter-text": (page, instruction) => answer(page, ...quoted(instruction)),
  "enter-text-2": (page, instruction) =>
    answer(
      page,
      ...quoted(instruction).map((text) => (/upper/.test(instruction) ? text.toUpperCase() : text.toLowerCase())),
    ),
  "enter-text-dynamic": (page, instruction) => answer(page, ...quoted(instruction)),
  "enter-time"(page, instruction) {
    const [hour, minute, half] = parts(/(\d+):(\d\d) (AM|PM)/, instruction);
    const time = `${String((Number(hour) % 12) + (half === "PM" ? 12 : 0)).padStart(2, "0")}:${minute}`;
    return page.do(set(page.items.find(isField), time), press(page));
  },
  "find-word"(page, instruction) {
    const words = present(page.items.find(({ name }) => name)).name.match(/\w+/g) ?? [];
    return answer(
      page,
      present(words.at(/last/.test(instruction) ? -1 : /first/.test(instruction) ? 0 : ordinal(instruction))),
    );
  },
  "focus-text": (page) => page.do(click(page.items.find(isField))),
  "focus-text-2": (page, instruction) => page.do(click(page.all(FIELD)[ordinal(instruction)])),
  "form-sequence-2"(page, instruction) {
    const [radio = "", field = ""] = instruction.split(" and ");
    const steps = [
      set(page.all(/^radio$/)[ordinal(radio)], true),
      set(page.all(FIELD)[ordinal(field)], quoted(field)[0]),
    ];
    return page.do(...steps, press(page));
  },
  async "generate-number"(page, instruction) {
    const bound = Number(/\d+/.exec(instruction)?.[0]);
    /** @type {(number: number) => boolean} */
    const fits = (number) =>
      /greater/.test(instruction)
        ? number > bound
        : /less/.test(instruction)
          ? number < bound
          : number % 2 === Number(/odd/.test(instruction));
    const [generate, submit] = [press(page, "Generate"), press(page)];
    for (let tries = 0; tries < 50; tries++) {
      const shown = (await page.look(generate)).find(named(/^\d+$/));
      if (shown && fits(Number(shown.name))) return page.do(submit);
    }
  },
  async "guess-number"(page) {
    const [field, submit] = [page.items.find(isField), press(page)];
    for (let [low, high] = [0, 9]; low <= high;) {
      const guess = (low + high) >> 1;
      const told = (await page.look(set(field, String(guess)), submit)).map(({ name }) => name).join(" ");
      if (/Correct/.test(told)) return;
      if (/higher/.test(page.text)) low = guess + 1;
      else high = guess - 1;
    }
  },
  "login-user": (page, instruction) => answer(page, ...quoted(instruction)),
  "multi-layouts": searchMovies,
  "multi-orderings": searchMovies,
  "odd-or-even"(page) {
    const numbers = page.items.filter(named(/^-?\d+$/));
    const [odd = [], even = []] = ["Odd", "Even"].map((name) => page.items.filter(named(name, /^button$/)));
    return page.do(...odd.map((button, at) => click(Number(numbers[at]?.name) % 2 ? button : even[at])), press(page));
  },
  async "phone-book"(page, instruction) {
    const [name, wanted = ""] = parts(/Find (\w+) .* their (\w+)/, instruction);
    for (let turns = 0; turns < 10 && !page.news.some(named(name)); turns++)
      await page.look(click(await page.known(named(">", /^link$/))));
    const shape = { phone: /^\d{3}-\d/, email: /@/ }[wanted] ?? /^\d+ \w/;
    await page.do(click(await page.fresh(named(shape))));
  },
  "read-table": (page, instruction) =>
    answer(page, cellAfter(page, present(parts(/value of (.*) into/, instruction)[0]))),
  "read-table-2"(page) {
    const labels = page.items.filter(named(/:$/)).slice(0, 2);
    return answer(page, ...labels.map(({ name }) => cellAfter(page, name.slice(0, -1))));
  },
  "scroll-text"(page, instruction) {
    const field = present(page.items.find(isField));
    // A long value may go on in lines of text that have the field's ref.
    const rest = page.items.filter(({ role, ref }) => role === "text" && ref === field.ref).map(({ name }) => name);
    const words = [field.value.replace(/…$/, ""), ...rest].join("").match(/\w+/g) ?? [];
    return answer(page, present(words.at(/last/.test(instruction) ? -1 : 0)));
  },
  async "search-engine"(page, instruction) {
    const place = ordinal(instruction);
    await page.look(set(page.items.find(isField), quoted(instruction)[0]), press(page, "Search"));
    if (place > 2) await page.look(click(await page.fresh(named(String(Math.floor(place / 3) + 1), /^link$/))));
    await page.do(click(page.news.filter(named(/[a-z]/i, /^link$/))[place % 3]));
  },
  "simple-algebra"(page) {
    const [left, sign, right, total] = parts(/(\w+) ?([+-]) ?(\w+) ?= ?(-?\d+)/, page.text);
    const signed = sign === "+" ? 1 : -1;
    return answer(
      page,
      String(left === "x" ? Number(total) - signed * Number(right) : signed * (Number(total) - Number(left))),
    );
  },
  "simple-arithmetic"(page) {
    const [left, sign, right] = parts(/(\d+) ?([-+x]) ?(\d+)/, page.text);
    const [a, b] = [Number(left), Number(right)];
    return answer(page, String(sign === "+" ? a + b : sign === "-" ? a - b : a * b));
  },
  async "social-media"(page, instruction) {
    const [user = "", label = ""] = parts(/user (@\S+), click on the "(.*)"/, instruction);
    const post = page.items.find(({ name }) => name.split(" ").includes(user));
    if (/^(Reply|Retweet|Like)$/.test(label)) return page.do(click(page.after(post, named(new RegExp(label, "i")))));
    await page.look(click(page.after(post, named(/more/i))));
    await page.do(click(await page.fresh(({ name }) => name.startsWith(label))));
  },
  "unicode-test": clickQuoted,
  async "use-autocomplete"(page, instruction) {
    const [start = "", end = ""] = quoted(instruction);
    const submit = press(page);
    await page.look(type(page.items.find(isField), start));
    await page.do(
      click(await page.fresh(({ name, role }) => name.startsWith(start) && name.endsWith(end) && !FIELD.test(role))),
      submit,
    );
  },
  async "use-slider"(page, instruction) {
    const distance = Number(parts(/Select (-?\d+)/, instruction)[0]) - Number(page.items.find(named(/^-?\d+$/))?.name);
    const handle = page.items.findLast(
      (item, at) => at < page.items.findIndex(named(/^-?\d+$/)) && item.role !== "text",
    );
    const keys = Array.from({ length: Math.abs(distance) }, () => key(distance < 0 ? "ArrowLeft" : "ArrowRight"));
    await page.do(click(handle), ...keys, press(page));
  },
};
