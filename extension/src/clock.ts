// Time that stands still while the machine sleeps or the browser is frozen. Every wait for a page is measured in it,
// so that a page is not called slow or hung for time in which it could not run.

/** A waiting timer looks at the clock this often. */
const TICK_MS = 250;
/** A longer time between two looks was slept through. A hidden page's timers fire only once a second. */
const LONGEST_GAP_MS = 2000;

let lastLook = performance.now();
let awake = 0;

/** Milliseconds spent awake. Only differences between readings mean anything, and only while a timer is waiting. */
export function awakeNow() {
  const now = performance.now();
  if (now - lastLook < LONGEST_GAP_MS) awake += now - lastLook;
  lastLook = now;
  return awake;
}

/** Like `setTimeout`, in time spent awake. Gives a function that cancels it. */
export function afterAwake(ms: number, fire: () => void) {
  const due = awakeNow() + ms;
  const tick = () => {
    const left = due - awakeNow();
    if (left < 1) fire();
    else timer = setTimeout(tick, Math.min(left, TICK_MS));
  };
  let timer = setTimeout(tick, Math.min(ms, TICK_MS));
  return () => clearTimeout(timer);
}

/** Resolves after this much time spent awake. */
export const rest = (ms: number) => new Promise<void>((resolve) => afterAwake(ms, resolve));
