// Makes a tab appear to its pages as its session chose: its size, device, colours, language and place. The
// choices are stored with the session, and are sent to each of the tab's processes whenever they differ from
// what that process has.

import { ignore } from "../failure.ts";
import { ownerOf } from "../state/sessions.ts";
import type { AskingCommand, Target } from "./commands.ts";
import type { Debuggee } from "./debuggee.ts";
import { type Device, identityOf } from "./devices.ts";
import { callOf } from "./sources.ts";

export interface Emulation {
  colorScheme?: "light" | "dark";
  device?: Device;
  locale?: string;
  timezone?: string;
  place?: { latitude: number; longitude: number };
  offline?: boolean;
}

/** Part of a session's record of a tab. */
export type Choices = { viewport?: { width: number; height: number }; emulation?: Emulation };

type Setting = [AskingCommand, object];

/** The command that sets each feature. Those that come before `media` are for the tab's own process alone. */
function commandsFor({ viewport, emulation = {} }: Choices, zoom: number): Record<string, Setting> {
  const { colorScheme = "", device, locale, timezone = "", offline = false } = emulation;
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

const UNCHANGED = commandsFor({}, 1);

export class Emulator {
  #tab;
  #processes: Map<Target, { sent: Map<string, string>; placeScript?: string }> = new Map();

  constructor(tab: Debuggee) {
    this.#tab = tab;
  }

  get #choices(): Choices {
    return ownerOf(this.#tab.tabId)?.member ?? {};
  }

  /** Whether the page would notice more than a new size if the debugger let go. */
  get isNeeded() {
    return this.#choices.emulation !== undefined;
  }

  get isOffline() {
    return this.#choices.emulation?.offline === true;
  }

  /** Brings every process of the tab up to date. A frame may go meanwhile, or hang, so none is waited for. */
  async apply() {
    for (const target of this.#tab.targets.keys()) void this.applyTo(target).catch(ignore);
    await this.applyTo(undefined);
  }

  async applyTo(target: Target) {
    const choices = this.#choices;
    if (!choices.viewport && !choices.emulation && !this.#processes.has(target)) return;
    const zoom = choices.viewport && target === undefined ? await chrome.tabs.getZoom(this.#tab.tabId) : 1;
    const process = this.#processes.get(target) ?? { sent: new Map() };
    this.#processes.set(target, process);
    for (const [feature, command] of Object.entries(commandsFor(choices, zoom))) {
      if (target !== undefined && (feature === "size" || feature === "touch")) continue;
      const wanted = JSON.stringify(command);
      if (wanted === (process.sent.get(feature) ?? JSON.stringify(UNCHANGED[feature]))) continue;
      await this.#tab.send(command[0], command[1] as never, target);
      process.sent.set(feature, wanted);
    }
    await this.#setPlace(target, choices.emulation?.place ?? null);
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
