// `computer`: the pointer, the keyboard and the screen. Arguments are read in full before anything is sent.

import { Failure } from "../failure.js";
import { takeFocus } from "../injected/element.js";
import { viewport } from "../injected/view.js";
import { press, typeText } from "../input/keyboard.js";
import { parseChord, parseModifiers } from "../input/keys.js";
import { click, drag, move, wheel } from "../input/mouse.js";
import { settled } from "../input/settle.js";
import { toPoint } from "../reading/capture.js";
import { PageElement } from "../tabs/element.js";
import { text } from "./result.js";
import { screenshot, zoom } from "./screenshot.js";

/**
 * @import {Page} from "../tabs/page.js"
 * @import {Args} from "./args.js"
 * @import {PageTool} from "./index.js"
 */

const NOTCH_PIXELS = 100;
const DIRECTIONS = { up: { x: 0, y: -1 }, down: { x: 0, y: 1 }, left: { x: -1, y: 0 }, right: { x: 1, y: 0 } };

const ACTIONS = {
  left_click: clicking("left", 1, "Clicked"),
  right_click: clicking("right", 1, "Right-clicked"),
  double_click: clicking("left", 2, "Double-clicked"),
  triple_click: clicking("left", 3, "Triple-clicked"),
  hover: input(hover),
  left_click_drag: input(dragTo),
  scroll: input(scroll),
  scroll_to: input(scrollToRef),
  type: input(type),
  key: input(key),
  screenshot,
  zoom,
  wait,
};

/** @type {PageTool} */
export function computer(page, args) {
  return ACTIONS[args.choice("action", /** @type {(keyof typeof ACTIONS)[]} */ (Object.keys(ACTIONS)))](page, args);
}

/**
 * @param {(page: Page, args: Args) => Promise<string>} action
 * @returns {PageTool}
 */
function input(action) {
  return async (page, args) => {
    await page.admit("all");
    return settled(page, () => action(page, args));
  };
}

/**
 * @param {"left" | "right"} button
 * @param {number} count
 * @param {string} verb
 */
function clicking(button, count, verb) {
  return input(async (page, args) => {
    const modifiers = modifiersOf(args);
    const { point, name } = await spot(page, args);
    await click(page, point, { button, count, modifiers });
    return `${verb} ${name}.`;
  });
}

/** @type {(page: Page, args: Args) => Promise<string>} */
async function hover(page, args) {
  const modifiers = modifiersOf(args);
  const { point, name } = await spot(page, args);
  await move(page, point, modifiers);
  return `Moved the pointer to ${name}.`;
}

/** @type {(page: Page, args: Args) => Promise<string>} */
async function dragTo(page, args) {
  const modifiers = modifiersOf(args);
  const start = args.numbers("start_coordinate", 2);
  const from = await toPoint(page, start);
  page.pointer.push(from);
  const { point, name } = await spot(page, args);
  await drag(page, from, point, modifiers);
  return `Dragged from (${start.join(", ")}) to ${name}.`;
}

/** @type {(page: Page, args: Args) => Promise<string>} */
async function scroll(page, args) {
  const direction = args.choice(
    "scroll_direction",
    /** @type {(keyof typeof DIRECTIONS)[]} */ (Object.keys(DIRECTIONS)),
  );
  const pixels = args.number("scroll_amount", 1, 10, 3) * NOTCH_PIXELS;
  const modifiers = modifiersOf(args);
  const { width, height } = await page.run(page.top, viewport);
  const point =
    args.has("ref") || args.has("coordinate") ? (await spot(page, args)).point : { x: width / 2, y: height / 2 };
  await wheel(page, point, {
    deltaX: DIRECTIONS[direction].x * pixels,
    deltaY: DIRECTIONS[direction].y * pixels,
    modifiers,
  });
  return `Turned the wheel ${direction} by ${pixels} pixels.`;
}

/** @type {(page: Page, args: Args) => Promise<string>} */
async function scrollToRef(page, args) {
  const ref = args.string("ref");
  await (await PageElement.byRef(page, ref)).reveal();
  return `Scrolled ${ref} into view.`;
}

/** @type {(page: Page, args: Args) => Promise<string>} */
async function type(page, args) {
  const typed = args.string("text");
  await focus(page, args);
  await typeText(page, typed);
  return `Typed ${[...typed].length} characters.`;
}

/** @type {(page: Page, args: Args) => Promise<string>} */
async function key(page, args) {
  const chords = args.string("text").split(/\s+/).filter(Boolean).map(parseChord);
  if (!chords.length) throw new Failure('The argument text must name a key, such as "Enter" or "Space".');
  const repeat = Math.floor(args.number("repeat", 1, 100, 1));
  await focus(page, args);
  for (let round = 0; round < repeat; round++) for (const chord of chords) await press(page, chord);
  return `Pressed ${args.string("text")}${repeat > 1 ? `, ${repeat} times` : ""}.`;
}

/** @type {PageTool} */
async function wait(page, args) {
  const seconds = args.number("duration", 0, 10, 1);
  await page.call.sleep(seconds * 1000);
  return [text(`Waited ${seconds} s.`)];
}

/** @param {Args} args */
function modifiersOf(args) {
  return parseModifiers(args.string("modifiers", ""));
}

/**
 * Where the call points, by ref or by coordinate.
 * @param {Page} page
 * @param {Args} args
 */
async function spot(page, args) {
  if (!args.has("ref") && !args.has("coordinate")) throw new Failure("This action needs a coordinate or a ref.");
  const name = args.has("ref") ? args.string("ref") : `(${args.numbers("coordinate", 2).join(", ")})`;
  const point = args.has("ref")
    ? await (await PageElement.byRef(page, name)).point()
    : await toPoint(page, args.numbers("coordinate", 2));
  page.pointer.push(point);
  return { point, name };
}

/**
 * Keys go to the element that the call names, or else to the one that has the focus.
 * @param {Page} page
 * @param {Args} args
 */
async function focus(page, args) {
  if (!args.has("ref")) return;
  const element = await PageElement.byRef(page, args.string("ref"));
  if (!(await element.run(takeFocus)))
    throw new Failure(`${args.string("ref")} does not take the keyboard. Click it first, or choose a field.`);
  await page.painted(element.frame);
}
