export interface ScreeningKernels {
  /**
   * Writes each pair of a query and a row of `tile`, unless their labels are equal or
   * `norm(row) - 2 * dot(query, row) >= threshold(query)`. `coordinates` is the query tile in row-major order. Returns
   * the pair count. Other than counts, arguments are byte addresses.
   */
  screenPairs(
    coordinates: number,
    queries: number,
    queryCount: number,
    tile: number,
    labels: number,
    rowCount: number,
    columnCount: number,
    output: number,
  ): number;
}
