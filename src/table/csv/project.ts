// Most blocks of a large file hold only complete, ordinary rows. Such a block can be split without knowing what precedes
// it, and therefore on another thread.
import { isOrdinaryRow } from "../grid/rows.ts";
import { countLineFeeds, replaceLoneCarriageReturns } from "../io/text.ts";
import type { Projection, ProjectionRequest } from "../types.ts";
import { splitRecords } from "./records.ts";

/** The requested cells of a block of lines; undefined unless each line is one ordinary row. */
export function projectBlock(
  block: string,
  { dialect, header, indices }: ProjectionRequest,
): Projection | undefined {
  const text = replaceLoneCarriageReturns(block);
  const { data: records, errors, meta } = splitRecords(text, dialect, false);
  const isLineAligned =
    errors.length === 0 && meta.cursor === text.length && countLineFeeds(text) === records.length;
  if (!isLineAligned || records.length === 0 || !records.every((cells) => isOrdinaryRow(cells, header)))
    return undefined;
  return {
    rowCount: records.length,
    columns: indices.map((index) => records.map((cells) => cells[index]).join("\n")),
  };
}
