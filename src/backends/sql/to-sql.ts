import { createInputError, formatQuantity, option } from "../../diagnostics/diagnostic.ts";
import {
  type ColumnsModel,
  type GroupsModel,
  isCompositeModel,
  type SavedModel,
} from "../../models/composite.ts";
import { getModelInputCount } from "../../models/input.ts";
import { parseModel } from "../../models/parse.ts";
import type { Model } from "../../models/registry.ts";
import { createRule, isValidList, type OptionRule } from "../../options/spec.ts";
import { validateOptions } from "../../options/validate.ts";
import { COLUMN_TYPES, type ColumnType, type Dialect, type DialectName, resolveDialect } from "./dialect.ts";
import {
  buildCategoryIndex,
  buildCategorySwitch,
  buildDouble,
  getStepCategories,
  type InputColumn,
  listDomainConditions,
  maskNonFinite,
} from "./inputs.ts";
import { buildLabel } from "./labels.ts";
import { applySteps } from "./preprocessing.ts";
import { buildExpression } from "./scope.ts";
import { SqlBuilder } from "./sql-builder.ts";

/** The options of `toSQL`. */
export interface ToSQLOptions {
  dialect: DialectName | Dialect;
  /** The column names, in the model's order. Default: those that it was fitted to. */
  columns?: readonly string[];
  /** The type of each column that a plain cast does not convert, by name. `clusterSQL` returns them. */
  columnTypes?: Readonly<Record<string, ColumnType>>;
}

const EXAMPLE = '{ dialect: "postgres", columns: ["amount"] }';

const RULES: Record<keyof ToSQLOptions, OptionRule> = {
  dialect: createRule("a dialect", (dialect) => Boolean(resolveDialect(dialect))),
  columns: createRule("a list of column names", (names) =>
    isValidList(names, (name) => typeof name === "string"),
  ),
  columnTypes: createRule(
    `an object whose values are ${COLUMN_TYPES.join(", ")}`,
    (types) =>
      Object(types) === types && Object.values(types as object).every((type) => COLUMN_TYPES.includes(type)),
  ),
};

/**
 * A SQL expression that labels a row as `predict` does. It is NULL for a missing row, and -2 for noise.
 *
 * @example
 * `SELECT *, ${toSQL(fit.model, { dialect: "postgres", columns: ["amount"] })} AS cluster FROM orders`;
 */
export function toSQL(model: Model | GroupsModel, options: ToSQLOptions): string;
/** The model of `clusterEachColumn` gives an expression for each column. */
export function toSQL(model: ColumnsModel, options: ToSQLOptions): Record<string, string>;
export function toSQL(model: SavedModel, options: ToSQLOptions): string | Record<string, string>;
export function toSQL(model: SavedModel, options: ToSQLOptions): string | Record<string, string> {
  const parsed = parseModel<SavedModel>(model);
  const {
    dialect,
    columns = parsed.columns,
    columnTypes = {},
  } = validateOptions<ToSQLOptions>(RULES, options, EXAMPLE);
  const builder = new SqlBuilder(resolveDialect(dialect));
  const getInput = (name: string): InputColumn => ({
    expression: builder.quoteName(name),
    type: Object.hasOwn(columnTypes, name) ? columnTypes[name] : undefined,
  });
  const buildSingle = (single: Model, names: readonly string[] | undefined): string => {
    validateNames(names, single.vectorLengths?.length ?? getModelInputCount(single));
    return buildModelExpression(builder, single, expandInputs(single, names.map(getInput)));
  };
  if (!isCompositeModel(parsed)) return buildSingle(parsed, columns);
  if (parsed.kind === "groups") {
    const expressions = parsed.models.map((single) => buildSingle(single, columns));
    return buildCategorySwitch(builder, getInput(parsed.by), parsed.groups, expressions);
  }
  validateNames(columns, parsed.models.length);
  return Object.fromEntries(columns.map((name, index) => [name, buildSingle(parsed.models[index], [name])]));
}

function validateNames(names: readonly string[] | undefined, expectedCount: number): asserts names {
  if (names?.length === expectedCount) return;
  const received = names ? [option("columns"), ` has ${names.length}`] : "its data had no column names";
  throw createInputError(
    "COLUMN_COUNT_MISMATCH",
  )`The model was fitted to ${formatQuantity(expectedCount, "column")}, but ${received}. Name each in order, as in ${EXAMPLE}.`;
}

/** One input for each raw column of the model. A vector is an array column, indexed from 1. */
function expandInputs(
  { vectorLengths, dateColumns, missingValues }: Model,
  inputs: InputColumn[],
): InputColumn[] {
  return inputs
    .flatMap((input, column): InputColumn[] => {
      const length = vectorLengths?.[column];
      return length
        ? Array.from({ length }, (_, index) => ({ expression: `${input.expression}[${index + 1}]` }))
        : [input];
    })
    .map(({ expression, type }, index) => ({
      expression,
      type: type ?? (dateColumns?.includes(index) ? "date" : undefined),
      missingValues,
    }));
}

function buildModelExpression(builder: SqlBuilder, model: Model, inputs: InputColumn[]): string {
  const { preprocessing: steps = [] } = model;
  const stepCategories = getStepCategories(steps);
  const doubles = inputs.map((input, index) => {
    const categories = stepCategories.get(index);
    return categories ? buildCategoryIndex(builder, input, categories) : buildDouble(builder, input);
  });
  const imputes = steps.some(({ type }) => type === "impute");
  const isPresent = doubles.map((double) => builder.isFinite(double)).join(imputes ? " OR " : " AND ");
  const conditions = [
    imputes ? `(${isPresent})` : isPresent,
    ...listDomainConditions(builder, steps, doubles),
  ];
  const label = buildExpression(builder, (scope) => {
    if (steps.length === 0) return buildLabel(scope, model, doubles).label;
    const cells = scope.define(imputes ? doubles.map((double) => maskNonFinite(builder, double)) : doubles);
    return buildLabel(scope, model, scope.define(applySteps(scope, steps, cells))).label;
  });
  return `CASE WHEN ${conditions.join(" AND ")} THEN ${label} END`;
}
