import { defineExpressionSuite } from "./expression-suite.ts";
import { defineFailureSuite } from "./failure-suite.ts";
import { defineMixedTableSuite } from "./mixed-table-suite.ts";
import { defineMultivariateSuite } from "./multivariate-suite.ts";
import { defineUnivariateSuite } from "./univariate-suite.ts";

/** The tests that every engine must pass. */
export function defineEngineSuite(database, countRunning = undefined) {
  defineUnivariateSuite(database);
  defineMultivariateSuite(database);
  defineExpressionSuite(database);
  defineMixedTableSuite(database);
  defineFailureSuite(database, countRunning);
}
