// The timers of the isolated world. In a frame that may run no scripts, such as a mail's, the browser's own never fire,
// and each puts an error in the page's console. The build has all code of that world use these in their place.

const pending = new Map<number | undefined, AbortController>();
let lastId = 0;

/** The browser keeps the tasks of a document that has gone, and with them the whole document. */
function cancelAll({ isTrusted, persisted }: PageTransitionEvent) {
  if (isTrusted && !persisted) for (const id of pending.keys()) clearTimeout(id);
}

export function setTimeout(fire: () => void, delay = 0) {
  const [id, cancelled] = [++lastId, new AbortController()];
  pending.set(id, cancelled);
  addEventListener("pagehide", cancelAll, true);
  const run = () => (forget(id), fire());
  scheduler.postTask(run, { delay: Math.max(0, delay), signal: cancelled.signal }).catch(() => undefined);
  return id;
}

export function clearTimeout(id: number | undefined) {
  pending.get(id)?.abort();
  forget(id);
}

function forget(id: number | undefined) {
  if (pending.delete(id) && !pending.size) removeEventListener("pagehide", cancelAll, true);
}
