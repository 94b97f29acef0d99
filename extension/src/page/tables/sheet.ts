// The cells of a table that have been seen so far, put together from its drawings. It touches no DOM.

export interface Drawn {
  /** Its `aria-rowindex`, or else how far down it lies. Rows are told apart by this alone, so equal ones stay two. */
  place: number;
  /** Another row whose place is nearer than this is the same one. */
  slack: number;
  cells: string[];
}

export class Sheet {
  readonly #headers = new Map<number, string>();
  readonly #rows = new Map<number, string[]>();
  /** The places of the last drawing's rows. */
  #recent: number[] = [];
  /** Whether a cell was seen twice, with different texts. */
  hasChanged = false;
  chars = 0;

  get size() {
    return this.#rows.size;
  }

  get width() {
    return this.#headers.size;
  }

  /** The number of the column with this header, for a grid that does not number its columns. */
  columnNamed(header: string, nth: number) {
    const known = [...this.#headers].filter(([, text]) => text === header)[nth]?.[0] ?? this.#headers.size;
    this.#headers.set(known, header);
    return known;
  }

  add(columns: { header: string; index: number }[], rows: Drawn[]) {
    for (const { header, index } of columns) if (!this.#headers.get(index)) this.#headers.set(index, header);
    const passed = this.#recent[0] ?? -Infinity;
    const recent = this.#recent;
    this.#recent = rows.flatMap(({ place: given, slack, cells }) => {
      const known = slack ? recent.find((other) => Math.abs(other - given) < slack) : given;
      if (known === undefined && given < passed) return [];
      const place = known ?? given;
      const row = this.#rows.get(place) ?? [];
      this.#rows.set(place, row);
      for (const [at, { index }] of columns.entries()) {
        const text = cells[at];
        // A cell that is not drawn is empty.
        if (!text || text === row[index]) continue;
        this.hasChanged ||= row[index] !== undefined;
        this.chars += text.length;
        row[index] = text;
      }
      return place;
    });
  }

  contents() {
    const byNumber = ([a]: [number, unknown], [b]: [number, unknown]) => a - b;
    const columns = [...this.#headers].sort(byNumber);
    return {
      headers: columns.map(([, header]) => header),
      rows: [...this.#rows].sort(byNumber).map(([, row]) => columns.map(([index]) => row[index] ?? "")),
    };
  }
}
