// The newest entries of a log.

const MOST_ENTRIES = 1000;

export class Ring<T> {
  entries: T[] = [];
  /** Whether old entries made way for new ones. */
  overflowed = false;
  /** Whether entries came too fast to be recorded. */
  shed = false;
  /** Whether the debugger's hold was lost for a moment, in which nothing was recorded. */
  interrupted = false;

  push(entry: T) {
    if (this.entries.push(entry) <= MOST_ENTRIES) return;
    this.entries.shift();
    this.overflowed = true;
  }

  clear() {
    this.entries = [];
    this.overflowed = this.shed = this.interrupted = false;
  }
}

/** Sets a key as the newest of a map, which loses its oldest when it has more than `most`. */
export function keepNewest<V>(map: Map<string, V>, key: string, value: V, most: number) {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value ?? "");
}
