// A measured load in words, with the figure that is furthest from good first.

import type { Vitals } from "../page/debug/vitals.ts";

export interface Weighed {
  /** What `read_network_requests` calls it. */
  name: string;
  address: string;
  bytes: number;
}

/** Where good ends and where poor begins, by the Web Vitals and, for blocking and bytes, by Lighthouse. */
const BOUNDS = {
  firstByte: [800, 1800],
  paint: [2500, 4000],
  shift: [0.1, 0.25],
  blocking: [200, 600],
  bytes: [2_700_000, 4_000_000],
} as const;
const HEAVIEST = 3;
const LONGEST_ADDRESS = 70;

const ms = (time: number) => `${Math.round(time)} ms`;
const size = (bytes: number) => (bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`);

/** @param addressOf Gives an address as the agent may see it. */
export function wordVitals(vitals: Vitals, requests: Weighed[], addressOf: (url: string) => string) {
  const { firstByteMs, paint, shift, unexcusedShift, tasks } = vitals;
  const short = (url: string) => endsOf(addressOf(url).replace(/\s/g, ""));
  const bytes = requests.reduce((sum, one) => sum + one.bytes, 0);
  const heaviest = requests.toSorted((a, b) => b.bytes - a.bytes).slice(0, HEAVIEST);
  const script = tasks.script?.url
    ? `, mostly in ${tasks.script.name && `${JSON.stringify(tasks.script.name)} of `}${short(tasks.script.url)}`
    : "";
  const [all, unexcused] = [shift.score.toFixed(3), unexcusedShift.toFixed(3)];
  const figures = [
    paint
      ? rated(
          "paint",
          paint.ms,
          `Largest paint: ${ms(paint.ms)}`,
          `${paint.element}${paint.url && `, ${short(paint.url)}`}.`,
        )
      : { excess: 1, line: "Largest paint: none, as the page showed no text or image." },
    rated(
      "shift",
      shift.score,
      `Layout shift: ${unexcused}${all === unexcused ? "" : ` by the Web Vitals, and ${all} with shifts just after a resize or input`}`,
      movement(shift),
    ),
    rated(
      "blocking",
      tasks.blockingMs,
      `Long tasks: ${tasks.count}, blocking for ${ms(tasks.blockingMs)}`,
      tasks.count ? `The longest took ${ms(tasks.longestMs)}${script}.` : "",
    ),
    rated("firstByte", firstByteMs, `First byte: ${ms(firstByteMs)}`, ""),
    rated(
      "bytes",
      bytes,
      `Requests: ${requests.length}, with ${size(bytes)}`,
      `The heaviest:${heaviest.map((one) => `\n  [${one.name}] ${short(one.address)} ${size(one.bytes)}`).join("")}`,
    ),
  ];
  return figures.sort((a, b) => b.excess - a.excess).map(({ line }) => line);
}

/** An address has its site at the start and its file at the end. */
function endsOf(address: string) {
  return address.length > LONGEST_ADDRESS ? `${address.slice(0, 29)}…${address.slice(30 - LONGEST_ADDRESS)}` : address;
}

/** `excess` is 1 where good ends and 2 where poor begins, so that figures of different kinds compare. */
function rated(kind: keyof typeof BOUNDS, value: number, figure: string, detail: string) {
  const [good, poor] = BOUNDS[kind];
  const rating = value > poor ? "poor" : value > good ? "needs work" : "good";
  const excess = value > good ? 1 + (value - good) / (poor - good) : value / good;
  return { excess, line: `${figure} (${rating}). ${detail}`.trim() };
}

function movement({ largest, count }: Vitals["shift"]) {
  if (!largest) return "";
  const { element, others, right, down, pusher } = largest;
  const way = Math.abs(down) >= Math.abs(right) ? (down > 0 ? "down" : "up") : right > 0 ? "right" : "left";
  const pixels = Math.round(Math.max(Math.abs(down), Math.abs(right)));
  const when = `${count > 1 ? `In the largest of ${count} shifts, at` : "At"} ${ms(largest.ms)}`;
  const cause = pusher ? `, probably because of ${pusher}` : "";
  return `${when}, ${element}${others ? ` and ${others} more` : ""} moved${pixels ? ` ${pixels} px ${way}` : ""}${cause}.`;
}
