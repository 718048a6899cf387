/** The line, sheet row or record number of each row, run-length encoded. */
export class RowLocations {
  rowCount = 0;
  private readonly runStartRows: number[] = [];
  private readonly runStartLocations: number[] = [];
  private nextLocation = Number.NaN;
  private currentRun = 0;

  /** Appends `count` rows at consecutive locations, starting at `location`. */
  append(location: number, count = 1): void {
    if (location !== this.nextLocation) {
      this.runStartRows.push(this.rowCount);
      this.runStartLocations.push(location);
    }
    this.nextLocation = location + count;
    this.rowCount += count;
  }

  /** A row's location, or Infinity past the last row. Constant time for rows in ascending order. */
  getLocation(row: number): number {
    if (row >= this.rowCount) return Number.POSITIVE_INFINITY;
    const { runStartRows } = this;
    while (runStartRows[this.currentRun] > row) this.currentRun--;
    while (this.currentRun + 1 < runStartRows.length && runStartRows[this.currentRun + 1] <= row)
      this.currentRun++;
    return this.runStartLocations[this.currentRun] + row - runStartRows[this.currentRun];
  }
}

const MAX_LISTED_LOCATIONS = 5;

/** Counts occurrences, and keeps the first few locations for a message. */
export class LocationCounter {
  count = 0;
  private readonly firstLocations: number[] = [];

  constructor(locations: number[] = []) {
    for (const location of locations) this.add(location);
  }

  add(location: number): void {
    if (this.count++ < MAX_LISTED_LOCATIONS) this.firstLocations.push(location);
  }

  /** "line 4", or "lines 4, 9, 12". */
  formatLocations(unit: string): string {
    const ellipsis = this.count > MAX_LISTED_LOCATIONS ? ", …" : "";
    return `${unit}${this.count > 1 ? "s" : ""} ${this.firstLocations.join(", ")}${ellipsis}`;
  }
}
