// The browser's own prompts. No agent can see or answer one, so each is named, with the person as the next step.

import { awakeNow } from "../clock.ts";
import type { PromptKind } from "../page/own-world/prompts.ts";
import type { Debuggee } from "./debuggee.ts";

export interface Prompt {
  kind: PromptKind | "app";
  words: string;
  since: number;
}

/** A request that the browser grants or refuses by itself is over within this time. */
const UNASKED_MS = 300;
/** The browser first asks the system which app would open, and until then the tab still takes input. */
const COMES_UP_MS = 5000;

const ASKS: Record<PromptKind, string> = {
  passkey: "for a passkey or a security key",
  location: "whether the site may know their location",
  notifications: "whether the site may send notifications",
  camera: "whether the site may use the camera or the microphone",
  screen: "which screen to share",
  device: "which device to connect",
  clipboard: "whether the site may read the clipboard",
  payment: "to confirm a payment",
  save: "where to save a file",
  folder: "to choose a folder",
};
/** While one of these is up, the browser passes no input to the tab. */
const MODAL: Prompt["kind"][] = ["passkey", "app", "payment", "screen"];
/** The schemes that the browser opens by itself. */
const OWN_SCHEME =
  /^(https?|wss?|about|blob|data|file|filesystem|javascript|view-source|devtools|chrome[a-z-]*|edge|brave):/;

export class Prompts {
  #open: Prompt[] = [];

  constructor(readonly tab: Debuggee) {}

  /** Takes what `page/own-world/prompts.ts` tells. */
  told(change: string | undefined, kind: string | undefined) {
    if (!kind || !Object.hasOwn(ASKS, kind)) return;
    this.#end((prompt) => prompt.kind === kind);
    if (change !== "begins") return;
    const known = kind as PromptKind;
    const emulating = known === "location" ? ", or emulate to give the page a place of your choice" : "";
    this.#begin(
      known,
      `The browser is asking the person ${ASKS[known]}. Use ask_person to have that answered${emulating}.`,
    );
  }

  /** A frame has asked to load `url`, which may be another program's to open. */
  loadAsked(url: string) {
    const [scheme] = /^[a-z][a-z0-9+.-]{0,40}:/.exec(url) ?? [];
    if (!scheme || OWN_SCHEME.test(scheme)) return;
    this.#end(({ kind }) => kind === "app");
    this.#begin(
      "app",
      `The page wants to open another app (${scheme}), and the browser may be asking the person about that. If so, this tab takes no input until they answer: use ask_person, or go on in a new tab.`,
    );
  }

  /** The words for a picker that an action has kept from opening, if it is one that only the person can use. */
  pickerKeptShut() {
    const { kind } = this.#open.find((prompt) => prompt.kind === "save" || prompt.kind === "folder") ?? {};
    if (kind !== "save" && kind !== "folder") return undefined;
    this.#end((prompt) => prompt.kind === kind);
    return `The page wants the browser to ask the person ${ASKS[kind]}. No picker was shown, as only they can use it: use ask_person to have them press this themselves.`;
  }

  /** The main frame has a new document. The question about an app outlasts that within one site. */
  navigated(isSameSite: boolean) {
    this.#end(({ kind }) => kind !== "app" || !isSameSite);
  }

  /**
   * The page has got input in spite of this prompt. So it has been answered, unless it may not have come up yet.
   * @param sentAt When the input began.
   */
  wasPassed(prompt: Prompt, sentAt: number) {
    const isOver = sentAt - prompt.since > COMES_UP_MS;
    if (isOver) this.#end((one) => one === prompt);
    return isOver;
  }

  /** How long it takes to know whether the latest request has brought up a prompt. */
  get doubtMs() {
    return Math.max(0, ...this.#open.map(({ kind, since }) => (kind === "app" ? 0 : since + UNASKED_MS - awakeNow())));
  }

  /** The prompt that may be keeping input from the page. */
  blocker() {
    return this.#open.findLast(({ kind }) => MODAL.includes(kind));
  }

  #begin(kind: Prompt["kind"], words: string) {
    const prompt = { kind, words, since: awakeNow() };
    this.#open.push(prompt);
    this.tab.note(words, [], { subject: prompt });
  }

  #end(isOver: (prompt: Prompt) => boolean) {
    const over: (object | undefined)[] = this.#open.filter(isOver);
    this.#open = this.#open.filter((prompt) => !over.includes(prompt));
    this.tab.notes = this.tab.notes.filter(({ subject }) => !over.includes(subject));
  }
}
