// Makes a tab appear to its pages as its session chose: its size, device, colours, language, place and network.
// The choices are stored with the session, and are sent to each of the tab's processes whenever they differ from
// what that process has.

import { ignore } from "../failure.ts";
import { ownerOf } from "../state/sessions.ts";
import type { AskingCommand, Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { type Device, identityOf } from "./devices.ts";
import type { Fence } from "./fence.ts";
import { type Mock, patternsOf } from "./mocks.ts";
import { callOf } from "./sources.ts";
import { STAND_IN_PATH, type StandIn } from "./stand-in.ts";

export interface Emulation {
  colorScheme?: "light" | "dark";
  device?: Device;
  locale?: string;
  timezone?: string;
  place?: { latitude: number; longitude: number };
  offline?: boolean;
}

/** Part of a session's record of a tab. */
export type Choices = { viewport?: { width: number; height: number }; emulation?: Emulation; mocks?: Mock[] };

type Setting = [AskingCommand, object];

/** The command that sets each feature. */
function commandsFor(
  { viewport, emulation = {}, mocks }: Choices,
  zoom: number,
  isCold: boolean,
  fence?: Fence,
  standIn?: StandIn,
): Record<string, Setting> {
  const { colorScheme = "", device, locale, timezone = "", offline = false } = emulation;
  const patterns = [...(fence?.patterns ?? []), ...patternsOf(mocks ?? [])];
  if (standIn) patterns.push({ urlPattern: `*${STAND_IN_PATH}` });
  const awaitsStandIn = standIn !== undefined && !standIn.isAsked;
  const languages = locale && [...new Set([locale, locale.replace(/-.*/, "")])].join(",");
  return {
    size: sizeCommand(viewport, device, zoom),
    touch: ["Emulation.setTouchEmulationEnabled", { enabled: Boolean(device), maxTouchPoints: 5 }],
    media: ["Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: colorScheme }] }],
    identity: [
      "Emulation.setUserAgentOverride",
      { userAgent: "", ...(device && identityOf(device, navigator.userAgent)), acceptLanguage: languages },
    ],
    locale: ["Emulation.setLocaleOverride", { locale }],
    timezone: ["Emulation.setTimezoneOverride", { timezoneId: timezone }],
    network: [
      "Network.emulateNetworkConditions",
      { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
    ],
    // What a cache or a service worker answers would never meet a mock. A service worker also stays online, as it
    // serves the person's tabs too.
    cache: ["Network.setCacheDisabled", { cacheDisabled: isCold || Boolean(mocks) }],
    serviceWorker: [
      "Network.setBypassServiceWorker",
      { bypass: offline || awaitsStandIn || Boolean(mocks ?? fence?.bypassesWorkers) },
    ],
    interception: patterns.length ? ["Fetch.enable", { patterns }] : ["Fetch.disable", {}],
  };
}

function sizeCommand(viewport: Choices["viewport"], device: Emulation["device"], zoom: number): Setting {
  const size = viewport ?? device;
  if (!size) return ["Emulation.clearDeviceMetricsOverride", {}];
  // The browser divides this size by the page's zoom, except on a mobile device, which has none.
  const zoomed = (pixels: number) => (device ? pixels : Math.ceil(pixels * zoom - 0.001));
  const [width, height] = [zoomed(size.width), zoomed(size.height)];
  const screen = device && { screenWidth: width, screenHeight: height };
  return [
    "Emulation.setDeviceMetricsOverride",
    { width, height, deviceScaleFactor: device?.ratio ?? 0, mobile: Boolean(device), ...screen },
  ];
}

/** The features that only the tab's own process has, and the only ones that a worker does not take from its page. */
const OF_THE_TAB = ["size", "touch"];
const OF_WORKERS = ["cache", "serviceWorker"];
const UNCHANGED = commandsFor({}, 1, false);

export class Emulator {
  #tab;
  /** Whether the tab loads everything as on a first visit, for `measure_page`. */
  isCold = false;
  /** What the tab is to show for a moment, in place of the page that asked for it. */
  standIn: StandIn | undefined;
  #processes: Map<Target, { sent: Map<string, string>; placeScript?: string }> = new Map();

  constructor(tab: Debuggee) {
    this.#tab = tab;
  }

  get #choices(): Choices {
    return ownerOf(this.#tab.tabId)?.member ?? {};
  }

  /** Whether the page would notice more than a new size if the debugger let go. */
  get isNeeded() {
    return this.#choices.emulation !== undefined || this.#choices.mocks !== undefined;
  }

  get shapesNetwork() {
    return this.#choices.emulation?.offline === true || this.#choices.mocks !== undefined || this.isCold;
  }

  /** Brings every process of the tab up to date. A frame may go meanwhile, or hang, so none is waited for. */
  async apply() {
    for (const target of [...this.#tab.targets.keys(), ...this.#tab.workers.keys()])
      void this.applyTo(target).catch(ignore);
    await this.applyTo(undefined);
  }

  async applyTo(target: Target) {
    const choices = this.#choices;
    // Only the top frame's loads are held back, and those are the tab's own process's.
    const fence = target === undefined && this.#tab.fence.patterns.length ? this.#tab.fence : undefined;
    const { isCold, standIn } = this;
    if (!choices.viewport && !this.isNeeded && !isCold && !standIn && !fence && !this.#processes.has(target)) return;
    const zoom = choices.viewport && target === undefined ? await chrome.tabs.getZoom(this.#tab.tabId) : 1;
    const process = this.#processes.get(target) ?? { sent: new Map() };
    this.#processes.set(target, process);
    const isWorker = this.#tab.workers.has(target ?? "");
    // All are sent before any is awaited, as a new frame answers nothing until it is told to run.
    const sending = Object.entries(commandsFor(choices, zoom, isCold, fence, standIn)).map(
      async ([feature, command]) => {
        if (isWorker ? !OF_WORKERS.includes(feature) : target !== undefined && OF_THE_TAB.includes(feature)) return;
        const wanted = JSON.stringify(command);
        if (wanted === (process.sent.get(feature) ?? JSON.stringify(UNCHANGED[feature]))) return;
        await this.#tab.send(command[0], command[1] as never, target);
        process.sent.set(feature, wanted);
      },
    );
    await Promise.allSettled(sending);
    await Promise.all(sending);
    if (!isWorker) await this.#setPlace(target, choices.emulation?.place ?? null);
  }

  /** The rest ends with the debugger's hold, but a pretended place would stay in the page. */
  async leavePlace() {
    await Promise.all([...this.#processes.keys()].map((target) => this.#setPlace(target, null).catch(ignore)));
  }

  forget(target: Target) {
    this.#processes.delete(target);
  }

  async #setPlace(target: Target, place: Emulation["place"] | null) {
    const process = this.#processes.get(target);
    const wanted = JSON.stringify(place);
    if (!process || wanted === (process.sent.get("place") ?? "null")) return;
    const script = { source: callOf("own-world/place", place ?? null), runImmediately: true };
    const { identifier } = await this.#tab.send("Page.addScriptToEvaluateOnNewDocument", script, target);
    const replaced = process.placeScript;
    process.placeScript = identifier;
    process.sent.set("place", wanted);
    if (replaced) await this.#tab.send("Page.removeScriptToEvaluateOnNewDocument", { identifier: replaced }, target);
  }
}
