import * as v from "valibot";

export function createFiniteSchema(): v.GenericSchema<number> {
  return v.pipe(v.number(), v.finite());
}

/** The schema of a finite number > 0. */
export function createPositiveSchema(): v.GenericSchema<number> {
  return v.pipe(createFiniteSchema(), v.gtValue(0));
}

/** The schema of an integer >= 0. */
export function createIndexSchema(): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(0));
}
