// Sets a date field that takes no typing, by pressing the day in the calendar that it opens.

import { PageElement } from "../../driver/element.ts";
import { Failure } from "../../failure.ts";
import { dayIn } from "../../page/fields/dates.ts";
import { clickOn } from "../pointer.ts";
import { READY_MS } from "../ready.ts";
import type { Filling, Request } from "./fill.ts";

const MOST_TURNS = 240;

export async function pickDay({ seen: { element, field }, name, value, action }: Request): Promise<Filling> {
  const { page, frame } = element;
  const day = dayIn(String(value)) ?? "";
  const [year = 0, month = 0, date = 0] = day.split("-").map(Number);
  const filling: Filling = {
    done: `The value is now ${JSON.stringify(day)}.`,
    restate: ({ text }) => `The value is now ${JSON.stringify(text)}.`,
    isHeld({ text }) {
      const named = dayIn(text);
      if (named) return named === day;
      // Which number is the month depends on the page's country.
      const numbers = text.match(/\d+/g)?.map(Number) ?? [];
      const hasMonth = numbers.includes(month) || /\p{L}{3}/u.test(text);
      return hasMonth && numbers.includes(date) && (numbers.includes(year) || numbers.includes(year % 100));
    },
  };
  if (dayIn(field.text) === day) return filling;

  await clickOn(element, name);
  // Until then, the nearest calendar may be that of the field before, which is closing.
  await action.settle();
  for (let turns = 0, shown = ""; turns <= MOST_TURNS; turns++) {
    const look = () => element.ask("planCalendarStep", day);
    // A calendar that fades in can show its days before its arrows.
    const plan = await page.call.poll(READY_MS, look, (seen) => seen && seen.first !== shown && !seen.isOff);
    if (!plan) throw new Failure(`${name} is read-only, and opens no calendar whose days can be read. Use computer.`);
    const step = !plan.isOff && plan.first !== shown && (await PageElement.from(page, frame, "calendarStep"));
    if (!step) throw new Failure(`The calendar does not offer ${day}. It shows the days from ${plan.first}.`);
    await clickOn(step, plan.isDay ? `The day ${day}` : "The calendar's arrow");
    if (plan.isDay) return action.settle().then(() => filling);
    shown = plan.first;
  }
  throw new Failure(`${day} is more than ${MOST_TURNS} months away. Set the calendar's year first.`);
}
