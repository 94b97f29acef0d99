// `computer`: the pointer, the keyboard and the screen. Arguments are read in full before anything is sent.

import { reveal } from "../../action/aim.ts";
import { answerOpenDialog } from "../../action/dialogs.ts";
import { type Spot, drag } from "../../action/drag.ts";
import { commit } from "../../action/gate.ts";
import { parseModifiers } from "../../action/keys.ts";
import { move } from "../../action/mouse.ts";
import { type Action, type Options, perform } from "../../action/perform.ts";
import { clickAt, clickOn, hoverOn } from "../../action/pointer.ts";
import { ready } from "../../action/ready.ts";
import { resolve } from "../../action/resolve.ts";
import { scroll } from "../../action/scroll.ts";
import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import type { Use } from "../../page/targets/lookup.ts";
import { toPoint } from "../../reading/capture.ts";
import { type Block, text } from "../../result.ts";
import type { Page } from "../../tabs/page.ts";
import { needed } from "../args.ts";
import type { PageTool } from "../tool.ts";
import { KEYBOARD_ACTIONS } from "./keyboard.ts";
import { PICTURE_ACTIONS } from "./screenshot.ts";

export type Args = ToolArguments["computer"];

const NOTCH_PIXELS = 100;

const ACTIONS: Record<string, PageTool<"computer">> = {
  left_click: clicking("left", 1, "Clicked"),
  right_click: clicking("right", 1, "Right-clicked"),
  double_click: clicking("left", 2, "Double-clicked"),
  triple_click: clicking("left", 3, "Triple-clicked"),
  hover: input(hover, { moves: true }),
  left_click_drag: input(dragTo, { moves: true }),
  scroll: input(turnWheel),
  scroll_to: input(scrollToRef),
  ...KEYBOARD_ACTIONS,
  ...PICTURE_ACTIONS,
  dialog: answerOpenDialog,
  wait,
};

export function computer(page: Page, args: ToolArguments["computer"]): Promise<Block[]> {
  const action = ACTIONS[args.action];
  if (!action) throw new Failure(`This browser lacks the action ${args.action}.`);
  return action(page, args);
}

function input(
  send: (page: Page, args: Args, action: Action) => Promise<string>,
  options?: Options,
): PageTool<"computer"> {
  return async (page, args) => {
    await page.admit("all");
    return perform(page, args, (action) => send(page, args, action), options);
  };
}

function clicking(button: "left" | "right", count: number, verb: string) {
  return input(async (page, args) => {
    const how = { button, count, modifiers: modifiersOf(args) };
    const { at, name } = await spot(page, args);
    const done = (page.summary = `${verb} ${name}.`);
    if (at instanceof PageElement) return done + (await clickOn(at, name, how));
    await clickAt(page, at, name, how);
    return page.call.control ? `${verb} ${name}, on ${page.call.control}.` : done;
  });
}

async function hover(page: Page, args: Args): Promise<string> {
  const modifiers = modifiersOf(args);
  const { at, name } = await spot(page, args, "look");
  if (at instanceof PageElement) await hoverOn(at, name, modifiers);
  else {
    page.pointer.push(at);
    await move(page, at, modifiers);
  }
  return `Moved the pointer to ${name}.`;
}

async function dragTo(page: Page, args: Args): Promise<string> {
  const modifiers = modifiersOf(args);
  if (!args.start_ref && !args.start_coordinate) throw new Failure("A drag needs a start_coordinate or a start_ref.");
  const end = await spot(page, args, "look");
  const start = await spotOf(page, args.start_ref, "look", () => needed(args, "start_coordinate"));

  await drag(page, start, end, modifiers);
  return `Dragged from ${start.name} to ${end.name}.`;
}

async function turnWheel(page: Page, args: Args, action: Action): Promise<string> {
  const direction = needed(args, "scroll_direction");
  const pixels = (args.scroll_amount ?? 3) * NOTCH_PIXELS;
  const modifiers = modifiersOf(args);
  const over = args.ref || args.coordinate ? await spot(page, args, "look") : undefined;
  const effect = await scroll(page, over, { direction, pixels, modifiers });
  action.toldEffect = true;
  return `Turned the wheel ${direction} by ${pixels} pixels. ${effect}`;
}

async function scrollToRef(page: Page, args: Args, action: Action): Promise<string> {
  const element = await resolve(page, needed(args, "ref"), "look");
  await ready(element, element.name, { shown: true });
  // What the page loads as it scrolls is this action's doing.
  await commit(page, "scroll", () => reveal(element));
  action.toldEffect = true;
  return `Scrolled ${element.name} into view.`;
}

async function wait(page: Page, args: ToolArguments["computer"]): Promise<Block[]> {
  const seconds = args.duration ?? 1;
  await page.call.sleep(seconds * 1000);
  return [text(`Waited ${seconds} s.`)];
}

function modifiersOf(args: Args) {
  return parseModifiers(args.modifiers ?? "");
}

/** Where the call points, by ref or by coordinate. */
function spot(page: Page, args: Args, use: Use = "press") {
  if (!args.ref && !args.coordinate) throw new Failure("This action needs a coordinate or a ref.");
  return spotOf(page, args.ref, use, () => needed(args, "coordinate"));
}

/** @param coordinate Asked for only without a ref. */
async function spotOf(page: Page, ref: string | undefined, use: Use, coordinate: () => number[]): Promise<Spot> {
  const element = ref && (await resolve(page, ref, use));
  if (element) return { name: element.name, at: element };
  return { name: `(${coordinate().join(", ")})`, at: await toPoint(page, coordinate()) };
}
