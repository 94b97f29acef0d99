// What lets a call outlive its host: the calls that this worker has started, with their results.
//
// The epoch, within which a relay may resume a call, is the journal's. Each new host is handed the journal,
// and goes on with its epoch and its clock. An entry is dropped once no further copy of its call can come:
// when its relay has said that it waits for nothing so old, or when it has expired.

/** What a successor needs to know of a call. Most of it is read only by hosts. */
export interface CallRecord {
  ticket: { client: string; seq: number; floor: number; expires: number };
}

export interface Entry {
  id: string;
  record: CallRecord;
  done: boolean;
  /** The last message about the call: its progress, then its response, unless evicted. */
  last?: object;
  /** Of the response, in characters. */
  size: number;
}

export type Clocks = { wall: number; steady: number };

/** Past this many characters of results, the oldest are evicted. Their calls still run only once. */
export const MOST_CHARS = 64 * 1024 * 1024;
/** Past this, the oldest entry is forgotten, and until it would have expired no host can take over. */
export const MOST_ENTRIES = 32_768;
/** An earlier call can expire a little after a later one, and a host must still learn of the later. */
const SLACK_MS = 5000;
/** A host counts its connections from a multiple of this number, which must stay exact in JavaScript. */
const MOST_HOSTS = 1_000_000;

export class Journal {
  epoch = "";
  #hosts = 0;
  #readClocks;
  /** The epoch's clock, and the two of this machine at that moment. */
  #reading = { clock: 0, wall: 0, steady: 0 };
  /** Until then a copy may come of a call that has been forgotten, so no host can take over. */
  #incompleteUntil = 0;
  /** By id, oldest first. */
  #entries: Map<string, Entry> = new Map();
  #clients: Map<string, { floor: number; entries: Set<Entry> }> = new Map();
  /** Those that hold a response, oldest first. */
  #answered: Set<Entry> = new Set();
  #chars = 0;

  constructor(readClocks: () => Clocks = () => ({ wall: Date.now(), steady: performance.now() })) {
    this.#readClocks = readClocks;
    this.renew();
  }

  get size() {
    return this.#entries.size;
  }

  /** Begins another epoch, in which nothing of this one can be resumed. */
  renew() {
    for (const entry of this.#entries.values()) this.#drop(entry);
    this.epoch = crypto.randomUUID().replaceAll("-", "").slice(-16);
    this.#hosts = this.#incompleteUntil = 0;
    this.#reading = { clock: 0, ...this.#readClocks() };
  }

  /** The epoch's clock. It counts sleep, which only the wall clock shows, and ignores that being set back. */
  #now() {
    const [last, { wall, steady }] = [this.#reading, this.#readClocks()];
    return last.clock + Math.max(wall - last.wall, steady - last.steady);
  }

  /**
   * A host has read the epoch's clock.
   * @param sentAt When, by the wall clock.
   */
  setClock(clock: number, sentAt: number) {
    const clocks = this.#readClocks();
    this.#reading = { clock: clock + Math.max(0, clocks.wall - sentAt), ...clocks };
  }

  start(id: string, record: CallRecord) {
    const { client: name, floor } = record.ticket;
    const client = this.#clients.get(name) ?? { floor: 0, entries: new Set() };
    const entry = { id, record, done: false, size: 0 };
    this.#clients.set(name, client);
    this.#entries.set(id, entry);
    client.entries.add(entry);
    if (floor > client.floor) {
      client.floor = floor;
      for (const old of client.entries) if (old.done && old.record.ticket.seq < floor) this.#drop(old);
    }
    for (const old of this.#entries.values()) {
      if (this.#entries.size <= MOST_ENTRIES) break;
      if (old.done) this.#forget(old);
    }
  }

  note(id: string, progress: object) {
    const entry = this.#entries.get(id);
    if (entry && !entry.done) entry.last = progress;
  }

  finish(id: string, response: object, size: number) {
    const entry = this.#entries.get(id);
    if (!entry) return;
    this.#evict(entry);
    Object.assign(entry, { done: true, last: response, size });
    this.#answered.add(entry);
    this.#chars += size;
    for (const old of this.#answered) {
      if (this.#chars <= MOST_CHARS) break;
      this.#evict(old);
    }
  }

  /** Drops what has expired. */
  sweep() {
    const now = this.#now();
    for (const entry of this.#entries.values()) {
      if (entry.done && now >= entry.record.ticket.expires + SLACK_MS) this.#forget(entry);
    }
  }

  /** For a new host: the `journal` of the `hello`, and the messages to send once it has taken over. */
  handOver() {
    this.sweep();
    if (this.#now() < this.#incompleteUntil || this.#hosts >= MOST_HOSTS) this.renew();
    const entries = [...this.#entries.values()];
    return {
      journal: {
        epoch: this.epoch,
        hosts: this.#hosts++,
        clock: Math.ceil(this.#now()),
        sent_at: this.#readClocks().wall,
        started: entries.map(({ id, record, done, last }) => ({ tool_use_id: id, record, lost: done && !last })),
      },
      messages: entries.flatMap(({ last }) => (last ? [last] : [])),
    };
  }

  /** Everything, as JSON can hold it, for the worker that follows an upgrade. No call may be running. */
  save() {
    return {
      epoch: this.epoch,
      hosts: this.#hosts,
      clock: this.#now(),
      savedAt: this.#readClocks().wall,
      incompleteUntil: this.#incompleteUntil,
      entries: [...this.#entries.values()],
    };
  }

  restore({ epoch, hosts, clock, savedAt, incompleteUntil, entries }: ReturnType<Journal["save"]>) {
    for (const { id, record, last, size } of entries) {
      this.start(id, record);
      this.finish(id, last ?? {}, size);
      const entry = this.#entries.get(id);
      if (entry && !last) this.#evict(entry);
    }
    [this.epoch, this.#hosts, this.#incompleteUntil] = [epoch, hosts, incompleteUntil];
    this.setClock(clock, savedAt);
  }

  /** @param entry Dropped though its relay may still wait for it. */
  #forget(entry: Entry) {
    this.#incompleteUntil = Math.max(this.#incompleteUntil, entry.record.ticket.expires + SLACK_MS);
    this.#drop(entry);
  }

  #drop(entry: Entry) {
    this.#evict(entry);
    this.#entries.delete(entry.id);
    const client = this.#clients.get(entry.record.ticket.client);
    client?.entries.delete(entry);
    if (!client?.entries.size) this.#clients.delete(entry.record.ticket.client);
  }

  #evict(entry: Entry) {
    if (!this.#answered.delete(entry)) return;
    this.#chars -= entry.size;
    Object.assign(entry, { last: undefined, size: 0 });
  }
}

export const journal = new Journal();
