import { openDuckDB } from "./database.ts";
import { defineFailureSuite } from "./failure-suite.ts";
import { defineMixedTableSuite } from "./mixed-table-suite.ts";
import { defineMultivariateSuite } from "./multivariate-suite.ts";

const database = await openDuckDB();

defineMultivariateSuite(database);
defineMixedTableSuite(database);
defineFailureSuite(database);
