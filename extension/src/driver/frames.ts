// A tab's frames and script contexts as the debugger has reported them: which site each piece comes from.

import type { Protocol } from "devtools-protocol";
import type { Target } from "./commands.ts";

export type Frame = Protocol.Page.Frame & { target: Target };

export type Context = {
  id: number;
  uniqueId: string;
  origin: string;
  frameId: string;
  isMain: boolean;
  target: Target;
};

/** Stands for a source that cannot be traced. No session is allowed it. */
const UNKNOWN = "unknown:";
/** How the debugger writes an opaque origin. */
export const NO_ORIGIN = "://";

export class FrameTable {
  #frames: Map<string, Frame> = new Map();
  #contexts: Context[] = [];
  /** The sources of each worker, by its debugger session. */
  #workers: Map<Target, string[]> = new Map();
  mainId = "";

  add(reported: Protocol.Page.Frame, target: Target) {
    const frame = { ...reported, target };
    this.#frames.set(frame.id, frame);
    if (target === undefined && frame.parentId === undefined) this.mainId = frame.id;
    return frame;
  }

  /** @returns The frames of the tree, its root first. */
  addTree(tree: Protocol.Page.FrameTree, target: Target): Frame[] {
    return [this.add(tree.frame, target), ...(tree.childFrames ?? []).flatMap((child) => this.addTree(child, target))];
  }

  get(frameId: string) {
    return this.#frames.get(frameId);
  }

  /** The top one first. */
  all() {
    return [...this.#frames.values()].sort((a, b) => Number(b.id === this.mainId) - Number(a.id === this.mainId));
  }

  has(frameId: string | undefined) {
    return this.#frames.has(frameId ?? "");
  }

  /** Whether it and all the frames around it are still there. */
  isInPage(frameId: string): boolean {
    const frame = this.#frames.get(frameId);
    return frame !== undefined && (frame.parentId === undefined || this.isInPage(frame.parentId));
  }

  /** Whether a frame shows the document that this request loaded. */
  hasLoader(loaderId: string) {
    return [...this.#frames.values()].some((frame) => frame.loaderId === loaderId);
  }

  removeFrames(gone: (frame: Frame) => boolean) {
    for (const frame of this.#frames.values()) if (gone(frame)) this.#frames.delete(frame.id);
  }

  addContext({ id, uniqueId, origin, auxData }: Protocol.Runtime.ExecutionContextDescription, target: Target) {
    this.#contexts.push({
      id,
      uniqueId,
      origin,
      target,
      frameId: auxData?.frameId,
      isMain: auxData?.isDefault === true,
    });
  }

  /** A worker counts as part of the process or the worker that started it. */
  addWorker(target: string, url: string, parent: Target) {
    this.#workers.set(target, [url, ...this.sourcesOfTarget(parent)]);
  }

  removeWorker(target: string) {
    this.#workers.delete(target);
  }

  /** Gives those that it removed. */
  removeContexts(gone: (context: Context) => boolean) {
    const removed = this.#contexts.filter(gone);
    this.#contexts = this.#contexts.filter((context) => !gone(context));
    return removed;
  }

  frameOfContext(id: number, target: Target) {
    return this.#contexts.findLast((context) => context.id === id && context.target === target)?.frameId;
  }

  /** Whether a document is sandboxed so that it has no origin, by which its requests could be known. */
  get hasSandbox() {
    return this.#contexts.some(({ isMain, origin, frameId }) => {
      const frame = this.#frames.get(frameId);
      const isPage = frame && !frame.unreachableUrl && (frame.parentId !== undefined || frame.url.startsWith("http"));
      return isMain && isPage && origin === NO_ORIGIN;
    });
  }

  /** The context in which a frame's own scripts run. */
  mainContext(frameId: string) {
    return this.#contexts.findLast((context) => context.frameId === frameId && context.isMain);
  }

  /**
   * The URLs that a session must be allowed before it sees anything of a frame: those of the frame and the
   * frames around it, and their origins, which tell who made a blank one.
   */
  sources(frameId: string | undefined): string[] {
    const frame = this.#frames.get(frameId ?? "");
    if (!frame) return [UNKNOWN];
    const origin = this.mainContext(frame.id)?.origin ?? "";
    return [
      frame.unreachableUrl ?? (frame.url === ":" ? "" : frame.url),
      ...(/^[a-z]/.test(origin) && origin !== "null" && !frame.unreachableUrl ? [origin] : []),
      ...(frame.parentId === undefined ? [] : this.sources(frame.parentId)),
    ];
  }

  sourcesOfRequest(frameId: string | undefined, target: Target) {
    return this.#workers.get(target) ?? this.sources(frameId);
  }

  sourcesOfContext(id: number | undefined, target: Target) {
    if (this.#workers.has(target)) return this.sourcesOfTarget(target);
    const context = this.#contexts.findLast((candidate) => candidate.id === id && candidate.target === target);
    // Any other context is another extension's content script.
    return context?.isMain ? this.sources(context.frameId) : [UNKNOWN];
  }

  /** For what the browser reports about a process without naming a frame. */
  sourcesOfTarget(target: Target): string[] {
    const ofWorker = this.#workers.get(target);
    if (ofWorker) return ofWorker;
    const frames = [...this.#frames.values()].filter((frame) => frame.target === target && !frame.unreachableUrl);
    return frames.length ? [...new Set(frames.flatMap(({ id }) => this.sources(id)))] : [UNKNOWN];
  }
}
