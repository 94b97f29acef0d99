// The cells of a table that have been seen so far, put together from its drawings. It touches no DOM.

export type Column = { header: string; index: number };

/** A row that has no number. `depth` is how far down it lies. */
export type Unnumbered = { depth: number; cells: string[] };

export class Sheet {
  readonly #headers = new Map<number, string>();
  readonly #rows = new Map<number, string[]>();
  /** The last run of rows with no numbers: the place of its first, and the depth of each. */
  #recent = { first: 0, depths: [] as number[] };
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

  /** Rows are told apart by their `place` alone, so equal ones stay two. */
  add(columns: Column[], rows: { place: number; cells: string[] }[]) {
    for (const { header, index } of columns) if (!this.#headers.get(index)) this.#headers.set(index, header);
    for (const { place, cells } of rows) {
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
    }
  }

  /**
   * Adds rows that follow each other, where they overlap the last that were added. Gives false if that is in doubt, and
   * then puts them after those.
   * @param slack How far a row may have moved, and still be known by its depth.
   */
  addRun(columns: Column[], rows: Unnumbered[], slack: number) {
    const found = this.placeOfRun(columns, rows, slack);
    const first = found?.first ?? this.#recent.first + this.#recent.depths.length;
    this.add(
      columns,
      rows.map(({ cells }, at) => ({ place: first + at, cells })),
    );
    if (rows.length) this.#recent = { first, depths: rows.map(({ depth }) => depth) };
    return found?.isSure ?? false;
  }

  /**
   * The place of the first of such rows, if they overlap the last. A grid moves its rows as it learns their heights, so
   * where the rows at the same depths read otherwise, their texts decide.
   */
  placeOfRun(columns: Column[], rows: Unnumbered[], slack: number) {
    const { first: start, depths } = this.#recent;
    const at = (first: number, isSure = true) => ({
      first,
      isSure,
      isOnward: first + rows.length > start + depths.length,
    });
    if (!depths.length || !rows.length) return at(start);
    const overlaps = Array.from({ length: depths.length + rows.length - 1 }, (_, nth) => {
      const first = start + depths.length - 1 - nth;
      const last = Math.min(nth, rows.length - 1);
      return { first, distance: Math.abs((rows[last]?.depth ?? NaN) - (depths[first + last - start] ?? NaN)) };
    }).sort((a, b) => a.distance - b.distance);
    const unlike = ({ first }: { first: number }) => this.#shareUnlike(columns, rows, first);
    const inPlace = overlaps.find(({ distance }) => distance < slack);
    if (inPlace && !unlike(inPlace)) return at(inPlace.first);
    const [alike, rival] = overlaps.filter((overlap) => unlike(overlap) === 0);
    if (alike) return at(alike.first, !rival);
    return inPlace && unlike(inPlace) <= 1 / 2 ? at(inPlace.first) : undefined;
  }

  /** The share of the cells that read otherwise than those known at these places. NaN if none is known. */
  #shareUnlike(columns: Column[], rows: Unnumbered[], first: number) {
    let [known, unlike] = [0, 0];
    for (const [nth, { cells }] of rows.entries()) {
      const row = this.#rows.get(first + nth);
      for (const [at, { index }] of row ? columns.entries() : []) {
        if (!cells[at] || !row?.[index]) continue;
        known += 1;
        if (cells[at] !== row[index]) unlike += 1;
      }
    }
    return unlike / known;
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
