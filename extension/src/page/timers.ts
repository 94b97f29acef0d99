// The timers of the isolated world. In a frame that may run no scripts, such as a mail's, the browser's own never fire,
// and each puts an error in the page's console. The build has all code of that world use these in their place.

const pending = new Map<number | undefined, AbortController>();
let lastId = 0;

export function setTimeout(fire: () => void, delay = 0) {
  const [id, cancelled] = [++lastId, new AbortController()];
  pending.set(id, cancelled);
  const run = () => (pending.delete(id), fire());
  scheduler.postTask(run, { delay: Math.max(0, delay), signal: cancelled.signal }).catch(() => undefined);
  return id;
}

export function clearTimeout(id: number | undefined) {
  pending.get(id)?.abort();
  pending.delete(id);
}
