import { createInputError, option, value } from "../diagnostics/diagnostic.ts";
import type { Column } from "../kernels/column/column.ts";
import { scanTotal } from "../kernels/column/scan.ts";
import { createShiftScale } from "../math/interval-statistics.ts";
import type { Dataset } from "./dataset.ts";
import { validateLength } from "./read-column.ts";

/** `data` with validated weights. A row that gets no label may lack a weight. */
export function attachWeights(data: Dataset, column: Column, acceptsIncomplete = false): Dataset {
  validateLength("weights", column.length, data.rowCount);
  let weights = column instanceof Float64Array ? column : new Float64Array(column);
  const { count, min } = scanTotal({ values: weights }, createShiftScale(0, 1, false));

  if (count < data.rowCount || min < 0) {
    weights = weights.map((weight, row) => {
      if (weight >= 0 && Number.isFinite(weight)) return weight;
      if (!data.columns[acceptsIncomplete ? "some" : "every"]((values) => Number.isFinite(values[row])))
        return 1;
      throw createInputError(
        "INVALID_WEIGHT",
      )`${option("weights")} must be finite and >= 0; ${{ row }} has ${Number.isNaN(weight) ? "none" : value(weight)}. Use 0 to exclude a row from the fit.`;
    });
  }
  return { ...data, weights, hasZeroWeights: min <= 0 };
}
