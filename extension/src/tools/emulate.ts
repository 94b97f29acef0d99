// `emulate`. Each call adds to what the tab emulates already, and a call that fails changes nothing.

import { commit } from "../action/gate.ts";
import { DEVICES, deviceNamed } from "../driver/devices.ts";
import type { Emulation } from "../driver/emulation.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import { type Block, clip, text } from "../result.ts";
import { saveSessions } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";

export async function emulate(page: Page, args: ToolArguments["emulate"]): Promise<Block[]> {
  const [asked, reset] = [askedOf(args), args.reset ?? false];
  if (!reset && !Object.keys(asked).length)
    throw new Failure("Give color_scheme, device, locale, timezone, geolocation, offline or reset.");
  await page.admit("top", { errorPage: true });

  const { member } = page;
  const { viewport, emulation: earlier, shotScale } = member;
  const emulation = { ...(reset ? {} : earlier), ...asked };
  if (!emulation.offline) delete emulation.offline;
  const apply = async () => {
    member.emulation = Object.keys(emulation).length ? emulation : undefined;
    if (reset || asked.device) member.viewport = member.shotScale = undefined;
    try {
      return await page.attach();
    } catch (error) {
      Object.assign(member, { viewport, emulation: earlier, shotScale });
      await page.attach().catch(ignore);
      return messageOf(error);
    }
  };
  const refusal = await commit(page, "setting", apply, { wasHeldBack: Boolean });
  if (refusal) {
    throw new Failure(
      /already in effect/.test(refusal)
        ? "Another tab that shares this one's process emulates a locale or time zone already. Reset that one, or use a tab from tabs_create_mcp."
        : `The browser refused that (${refusal}). Check the values.`,
    );
  }
  await Promise.all([saveSessions(), page.painted()]);
  if (!member.emulation) return [text("The tab emulates nothing now.")];
  const advice = asked.device || asked.locale ? " Reload the page if it reads these only as it loads." : "";
  return [text(`The tab now emulates ${describe(member.emulation)}.${advice}`)];
}

function askedOf(args: ToolArguments["emulate"]): Emulation {
  const asked = {
    colorScheme: args.color_scheme,
    device: args.device === undefined ? undefined : checkedDevice(args.device),
    locale: checked(args.locale, 'a locale, such as "de-DE"', (name) => {
      return Intl.getCanonicalLocales(name.replaceAll("_", "-"))[0];
    }),
    timezone: checked(args.timezone, 'a time zone, such as "Asia/Tokyo"', (timeZone) => {
      const known = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
      return known.toLowerCase() === timeZone.toLowerCase() ? known : timeZone;
    }),
    place: args.geolocation,
    offline: args.offline,
  };
  return Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined));
}

function checkedDevice(name: string) {
  const device = deviceNamed(name);
  if (device) return device;
  throw new Failure(
    `That device is not known. Use one of ${DEVICES.map((one) => one.name).join(", ")}, each also with " landscape". resize_window then gives it any size.`,
  );
}

/** @param parse Throws if the value is not one. */
function checked(value: string | undefined, expected: string, parse: (value: string) => string | undefined) {
  try {
    return value === undefined ? undefined : parse(value);
  } catch {
    throw new Failure(`${JSON.stringify(clip(value ?? "", 100))} is not ${expected}.`);
  }
}

function describe({ colorScheme, device, locale, timezone, place, offline }: Emulation) {
  const parts = [
    colorScheme && `the ${colorScheme} colour scheme`,
    device && `the device ${device.name} (${device.width}x${device.height})`,
    locale && `the locale ${locale}`,
    timezone && `the time zone ${timezone}`,
    place && `the place ${place.latitude}, ${place.longitude}`,
    offline && "being offline, with no service worker to answer in the network's place",
  ];
  return parts.filter(Boolean).join("; ");
}
