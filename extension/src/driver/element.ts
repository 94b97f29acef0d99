// An element of a page, as the worker holds it.

import { Failure, ignore } from "../failure.ts";
import { type Point, intoFrame } from "../page/geometry.ts";
import type { Queries } from "../page/index.ts";
import type { Page } from "../tabs/page.ts";
import type { Frame } from "./frames.ts";
import { HANDLES } from "./handles.ts";
import { type Answer, type CallOptions, askLibrary, callLibrary } from "./scripts.ts";

/** The library's functions whose first parameter is a node, each with its other parameters. */
export type OnNode<Functions> = {
  [
    N in keyof Functions as Functions[N] extends (first: infer First, ...rest: never[]) => unknown
      ? First extends Node
        ? N
        : never
      : never
  ]: Functions[N] extends (first: never, ...rest: infer Rest) => unknown ? Rest : never;
};

/** Gives a node's handle and its number in one answer. */
const AS_NODE: CallOptions = {
  objectGroup: HANDLES,
  serializationOptions: { serialization: "deep", maxDepth: 0, additionalParameters: { maxNodeDepth: 0 } },
};

export class PageElement {
  /** The ref that it was asked for by. */
  ref: string | undefined;
  /** What the page's library calls that ref, to check it again with `mismatch`. */
  key: number | undefined;
  /** A handle lasts only as long as the debugger's hold, so this has the tab's count of lost holds. */
  #held: { objectId: string | undefined; losses: number } | undefined;

  constructor(
    readonly page: Page,
    readonly frame: Frame,
    readonly backendNodeId: number,
    objectId?: string,
  ) {
    if (objectId) this.#held = { objectId, losses: page.tab.losses };
  }

  /** The node that one of the library's functions returns, if it returns one. */
  static async from<N extends keyof Queries>(page: Page, frame: Frame, name: N, ...args: Parameters<Queries[N]>) {
    const found = await PageElement.orReason(page, frame, name, args);
    return typeof found === "string" ? undefined : found;
  }

  /** The nodes with these keys, asked for with one command. Each gets a handle of its own only once it needs one. */
  static async keyed(page: Page, frame: Frame, token: string, keys: number[]) {
    const serializationOptions = { ...AS_NODE.serializationOptions, serialization: "deep", maxDepth: 1 } as const;
    const options = { ...AS_NODE, serializationOptions };
    const { deepSerializedValue } = await callLibrary(page, frame, "value", "keyedNodes", [token, keys], options);
    const nodes: { value?: { backendNodeId?: number } }[] = deepSerializedValue?.value ?? [];
    return nodes.map(({ value }) =>
      value?.backendNodeId ? new PageElement(page, frame, value.backendNodeId) : undefined,
    );
  }

  /** Like `from`, for a function that may give a reason instead of a node. */
  static async orReason<N extends keyof Queries>(
    page: Page,
    frame: Frame,
    name: N,
    args: Parameters<Queries[N]> | [PageElement],
  ): Promise<PageElement | string | undefined> {
    const { losses } = page.tab;
    const { subtype, value, objectId, deepSerializedValue } = await callLibrary(
      page,
      frame,
      "value",
      name,
      args,
      AS_NODE,
    );
    // An answer can arrive after the news that its hold has ended, and its handle is then worthless.
    const handle = losses === page.tab.losses ? objectId : undefined;
    if (subtype === "node") return new PageElement(page, frame, deepSerializedValue?.value.backendNodeId, handle);
    return typeof value === "string" ? value : undefined;
  }

  /**
   * The element at a point, through frames.
   * @param frame The frame in whose viewport the point lies.
   */
  static async at(page: Page, point: Point, frame = page.top): Promise<PageElement> {
    const element = await PageElement.from(page, frame, "elementAt", point);
    if (!element) throw new Failure("There is no element at that coordinate. Take a screenshot and choose another.");
    const { inner } = await element.describe();
    if (!inner) return element;
    return PageElement.at(page, intoFrame(point, await element.ask("frameMatrix")), inner);
  }

  /** The element that holds a frame. */
  static async holding(page: Page, frame: Frame) {
    const parent = page.frames.find(({ id }) => id === frame.parentId);
    if (!parent) throw new Failure("The frame has left the page. Call read_page for what is there now.");
    const { backendNodeId } = await page.send("DOM.getFrameOwner", { frameId: frame.id }, parent);
    return new PageElement(page, parent, backendNodeId);
  }

  async handle() {
    const {
      page: { tab },
      frame,
      backendNodeId,
    } = this;
    const { losses } = tab;
    if (this.#held?.losses === losses) return this.#held.objectId;
    tab.handles.heldIn.add(frame.target);
    const params = { backendNodeId, executionContextId: await tab.worldOf(frame), objectGroup: HANDLES };
    const { objectId } = (await tab.send("DOM.resolveNode", params, frame.target)).object;
    this.#held = { objectId, losses };
    return objectId;
  }

  /** Calls one of the library's functions, with this element as its first argument. */
  ask<N extends keyof OnNode<Queries> & keyof Queries>(name: N, ...args: OnNode<Queries>[N]) {
    return askLibrary(this.page, this.frame, name, [this, ...args]) as Promise<Answer<Queries[N]>>;
  }

  /** The node that one of the library's functions gives for this element, if it gives one. */
  async related(name: keyof OnNode<Queries>) {
    const found = await PageElement.orReason(this.page, this.frame, name, [this]);
    return typeof found === "string" ? undefined : found;
  }

  /** What no script can see of it: the frame that it holds, and whether it has a closed shadow root. */
  async describe() {
    const { page, frame, backendNodeId } = this;
    const { node } = await page.send("DOM.describeNode", { backendNodeId, pierce: true }, frame);
    return {
      inner: page.frames.find(({ id, parentId }) => id === node.frameId && parentId === frame.id),
      hasClosedRoot: node.shadowRoots?.some(({ shadowRootType }) => shadowRootType === "closed") ?? false,
    };
  }

  /** Scrolls through every frame around it. Gives false if it has no place to scroll to. */
  async scrollIntoView() {
    const { page, frame, backendNodeId } = this;
    const scrolled = await page.send("DOM.scrollIntoViewIfNeeded", { backendNodeId }, frame).catch(ignore);
    page.check();
    return scrolled !== undefined;
  }
}
