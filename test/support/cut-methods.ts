import { listMethodNames, METHODS } from "../../src/methods/registry.ts";

/** The methods that cut one column, and require no option but k. */
export const CUT_METHODS = listMethodNames(1).filter((method) => METHODS[method].univariate);
