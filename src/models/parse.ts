import * as v from "valibot";
import { createInputError, type InputError, value } from "../diagnostics/diagnostic.ts";
import { sumBy } from "../math/arrays.ts";
import { getStepKind, STEP_KINDS } from "../preprocessing/registry.ts";
import { createFiniteSchema, createIndexSchema } from "../preprocessing/schemas.ts";
import { isCompositeModel, type SavedModel } from "./composite.ts";
import { MODEL_VERSION } from "./header.ts";
import { getModelInputCount } from "./input.ts";
import { getModelKind, MODEL_KINDS, type Model } from "./registry.ts";
import { createTrainingSchema, validateTraining } from "./training.ts";

let schema: v.GenericSchema | undefined;

/**
 * Validates a saved model, given as JSON text or as an object. An invalid model, or one from a newer release, is an
 * error. For a model of `clusterEachColumn` or `clusterByGroup`, pass its type as `Expected`.
 *
 * @example
 * predict(parseModel(JSON.stringify(fit.model)), newValues);
 */
export function parseModel<Expected extends SavedModel = Model>(json: unknown): Expected {
  const saved = Object(typeof json === "string" ? parseJson(json) : json);
  if (saved.format !== "distcut") {
    const remedy =
      saved.model?.format === "distcut"
        ? "It is a whole result: pass its .model"
        : "Pass a result's .model, or a saved model";
    throw createInputError(
      "NOT_A_MODEL",
    )`The input is not a distcut model: it lacks "format": "distcut". ${remedy}.`;
  }
  if (typeof saved.version === "number" && saved.version > MODEL_VERSION) {
    throw createInputError(
      "UNSUPPORTED_MODEL_VERSION",
    )`The model has format version ${value(saved.version)}, but this release reads versions up to ${MODEL_VERSION}. Upgrade distcut.`;
  }
  schema ??= createSavedModelSchema();
  const { success, output, issues } = v.safeParse(schema, saved, { abortEarly: true });
  const problem = success
    ? validateSavedModel(output as SavedModel)
    : `${v.getDotPath(issues[0])}: ${issues[0].message}`;
  if (problem) throw createInvalidModelError(problem);
  return output as Expected;
}

function createInvalidModelError(problem: string): InputError {
  return createInputError("INVALID_MODEL")`Invalid model: ${problem}. Restore the file or refit the model.`;
}

function parseJson(text: string): unknown {
  try {
    // trim() also removes the byte order mark that some editors add.
    return JSON.parse(text.trim());
  } catch (error) {
    throw createInvalidModelError(`it is not valid JSON (${(error as Error).message})`);
  }
}

function createSavedModelSchema(): v.GenericSchema {
  const steps = Object.entries(STEP_KINDS).map(([type, { createSchema }]) =>
    v.object({ type: v.literal(type), ...createSchema() }),
  );
  const names = v.array(v.string());
  const shared = {
    format: v.literal("distcut"),
    // Version 2 only adds optional fields to version 1, so one schema reads both.
    version: v.picklist([1, MODEL_VERSION]),
    percent: v.optional(v.picklist(["displayed", "stored"])),
  };
  const header = {
    ...shared,
    method: v.string(),
    k: createIndexSchema(),
    columns: v.optional(names),
    vectorLengths: v.optional(v.array(createIndexSchema())),
    dateColumns: v.optional(v.array(createIndexSchema())),
    missingValues: v.optional(v.array(createFiniteSchema())),
    preprocessing: v.optional(v.array(v.variant("type", steps))),
    training: v.optional(createTrainingSchema()),
  };
  const kinds = Object.entries(MODEL_KINDS).map(([kind, { createSchema }]) =>
    v.object({ kind: v.literal(kind), ...header, ...createSchema() }),
  );
  const models = v.pipe(v.array(v.variant("kind", kinds)), v.minLength(1));
  return v.variant("kind", [
    ...kinds,
    v.object({ ...shared, kind: v.literal("columns"), columns: names, models }),
    v.object({
      ...shared,
      kind: v.literal("groups"),
      by: v.string(),
      columns: v.optional(names),
      groups: names,
      models,
    }),
  ]);
}

function validateSavedModel(model: SavedModel): string | undefined {
  if (!isCompositeModel(model)) return validateModel(model);
  const [field, keys] = model.kind === "groups" ? ["groups", model.groups] : ["columns", model.columns];
  if (new Set(keys).size !== model.models.length || keys.length !== model.models.length)
    return `${field} must have one distinct entry for each of ${model.models.length} models`;
  for (const [index, member] of model.models.entries()) {
    const problem = validateModel(member);
    if (problem) return `models.${index}: ${problem}`;
    if (model.kind === "groups" && getModelInputCount(member) !== getModelInputCount(model.models[0]))
      return `models.${index} must read as many columns as models.0`;
  }
  return undefined;
}

function validateModel(model: Model): string | undefined {
  const problem = getModelKind(model).validate(model);
  if (problem) return problem;
  const { preprocessing = [], columns, vectorLengths, training } = model;
  const inputCount = getModelInputCount(model);
  let columnCount: number | undefined = inputCount;
  for (const [index, step] of preprocessing.entries()) {
    columnCount = getStepKind(step).getOutputCount(step, columnCount);
    if (columnCount === undefined) return `preprocessing.${index} does not match its input columns`;
  }
  if (vectorLengths && vectorLengths.length !== columns?.length)
    return "vectorLengths must have one entry for each of columns";
  const namedCount = vectorLengths
    ? sumBy(vectorLengths, (length) => length || 1)
    : (columns?.length ?? inputCount);
  if (namedCount !== inputCount) return `columns must name ${inputCount} inputs; received ${namedCount}`;
  return training && validateTraining(training, model.k, inputCount);
}
