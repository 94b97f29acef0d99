// Listeners run in the order in which they were added, so one that is added while an event is on its way runs last.

/**
 * Runs `last` after the last of the page's listeners for an event that has just begun its way.
 * @param over Takes the listeners off again. By default they go once the event has been handled.
 */
export function afterPage(event: Event, last: () => void, over: AbortSignal = AbortSignal.timeout(0)) {
  const path = event.composedPath();
  const listener = (heard: Event) => {
    if (heard === event && (event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1))) last();
  };
  for (const node of path) node.addEventListener(event.type, listener, { signal: over });
}
