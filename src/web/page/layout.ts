// Derives the visible fields from the option specs and the state, and the job from the visible fields.
import type { ColumnInfo } from "../../table/index.ts";
import { COMMON_ENCODINGS } from "../../table/options.ts";
import type {
  FieldSpec,
  FieldSpecs,
  FormValues,
  Input,
  Job,
  JobKind,
  MethodDescription,
  Outline,
  VariantDescription,
} from "../protocol.ts";
import type { Field } from "./fields.ts";
import type { State } from "./state.ts";

/** Each is the id of an element, with the suffix "-fields". */
export const FIELD_GROUPS = ["source", "method", "required", "fit", "figure", "output", "read"] as const;

type FieldGroup = (typeof FIELD_GROUPS)[number];

export interface Layout {
  fields: Record<FieldGroup, Field[]>;
  /** The columns that can be ticked, and those that the job uses. */
  offeredColumns: ColumnInfo[];
  columns: string[];
  /** The columns that hold weights, classes or groups, which are not clustered meanwhile. */
  reservedColumns: string[];
  /** The method that runs, which is `auto` if the chosen one does not apply to the columns. */
  method: MethodDescription;
  variant: VariantDescription;
  hasK: boolean;
  canSelectK: boolean;
}

interface Context {
  kind: JobKind;
  /** Whether each fit has one numeric column. */
  isUnivariate: boolean;
  /** Whether the job makes one fit, as opposed to one for each column or group. */
  isSingleFit: boolean;
  columnCount: number;
  hasGeometryFile: boolean;
}

const writesLabels = ({ kind }: Context): boolean => kind === "fit" || kind === "apply";
const fitsModels = ({ kind }: Context): boolean => kind === "fit" || kind === "compare";
const isOneFit = ({ kind, isSingleFit }: Context): boolean => kind === "fit" && isSingleFit;
const hasClasses = (context: Context): boolean => isOneFit(context) && context.isUnivariate;
const hasMap = (context: Context): boolean => isOneFit(context) || context.kind === "apply";
const joinsGeometry = (context: Context): boolean => hasMap(context) && context.hasGeometryFile;
const hasFigure = (context: Context): boolean => isOneFit(context) || context.kind === "compare";

/** The group of an option, and when it applies. One that is not listed is in "fit", and applies to a single fit. */
const PLACEMENTS: Record<string, [FieldGroup, (context: Context) => boolean] | undefined> = {
  model: ["required", ({ kind }) => kind === "apply"],
  truth: ["fit", ({ kind, isSingleFit }) => kind !== "distributions" && isSingleFit],
  weights: ["fit", ({ kind }) => kind !== "apply"],
  each: ["fit", ({ kind, columnCount }) => kind === "fit" && columnCount > 1],
  by: ["fit", ({ kind }) => kind === "fit"],
  methods: ["fit", ({ kind }) => kind === "compare"],
  seed: ["fit", fitsModels],
  threads: ["fit", (context) => isOneFit(context) && !context.isUnivariate],
  transform: ["fit", fitsModels],
  categorical: ["fit", (context) => fitsModels(context) && context.columnCount > 1 && !context.isUnivariate],
  impute: ["fit", (context) => fitsModels(context) && !context.isUnivariate],
  metric: ["fit", (context) => fitsModels(context) && !context.isUnivariate],
  standardize: ["fit", (context) => fitsModels(context) && !context.isUnivariate],
  missingValues: ["read", () => true],
  x: ["figure", (context) => hasFigure(context) && !context.isUnivariate],
  y: ["figure", (context) => hasFigure(context) && !context.isUnivariate],
  scale: ["figure", ({ kind, isSingleFit }) => kind !== "apply" && isSingleFit],
  legend: ["figure", hasClasses],
  locale: ["figure", hasClasses],
  legendFormat: ["figure", hasClasses],
  scheme: ["figure", hasMap],
  reverse: ["figure", hasMap],
  geometry: ["figure", hasMap],
  object: ["figure", joinsGeometry],
  key: ["figure", joinsGeometry],
  featureKey: ["figure", joinsGeometry],
  projection: ["figure", hasMap],
  name: ["output", writesLabels],
  probabilities: ["output", writesLabels],
  outlierScore: ["output", writesLabels],
  classLabel: ["output", writesLabels],
  color: ["output", writesLabels],
};

/** The options whose column is not clustered, as in the command. */
const ROLE_OPTIONS = ["truth", "weights", "by"];

const isNumeric = ({ kind }: ColumnInfo): boolean => ["number", "date", "duration"].includes(kind);
const getName = ({ name }: { name: string }): string => name;

export function deriveLayout(state: State, outline: Outline): Layout {
  const { kind, values, attachments } = state;
  const { catalog, columns: allColumns } = outline;
  const offeredColumns = [
    ...allColumns.filter(isNumeric),
    ...allColumns.filter((column) => !isNumeric(column)),
  ];
  const isEach = kind === "fit" && values.each === "true" && getTickedColumns(state, outline).length > 1;
  const isGrouped = kind === "fit" && allColumns.some(({ name }) => name === values.by);
  const isSingleFit = !isEach && !isGrouped;
  const reservedColumns = ROLE_OPTIONS.filter((name) =>
    PLACEMENTS[name]?.[1]({ kind, isSingleFit } as Context),
  ).flatMap((name) => values[name] ?? []);
  const numericNames = allColumns.filter(isNumeric).map(getName);
  const tickedColumns = getTickedColumns(state, outline).filter((name) => !reservedColumns.includes(name));
  const distributionColumns = numericNames.filter((name) => !reservedColumns.includes(name));
  const columns =
    kind === "distributions"
      ? [values.distributionColumn, ...tickedColumns, ...distributionColumns]
          .flatMap((name) => distributionColumns.find((other) => other === name) ?? [])
          .slice(0, 1)
      : tickedColumns;
  const selected = allColumns.filter(({ name }) => columns.includes(name));
  const isUnivariate = isEach || (selected.length <= 1 && selected.every(isNumeric));
  const hasGeometryFile = attachments.geometry !== undefined;
  const columnCount = isEach ? 2 : columns.length;
  const context = { kind, isUnivariate, isSingleFit, columnCount, hasGeometryFile };

  const getVariant = ({ univariate, multivariate }: MethodDescription): VariantDescription | undefined =>
    (isUnivariate && univariate) || multivariate;
  const methods = catalog.methods.filter(getVariant);
  const method = (kind === "fit" && methods.find(({ name }) => name === values.method)) || methods[0];
  const variant = getVariant(method) as VariantDescription;
  const { clusterCount, metrics = [], standardize = true } = variant.tags;

  const createColumnMenu = (choices: string[], defaultText = "None"): Partial<Field> => ({
    widget: "menu",
    choices,
    defaultText,
  });
  const overrides: Record<string, Partial<Field> | undefined> = {
    truth: createColumnMenu(allColumns.map(getName)),
    by: createColumnMenu(allColumns.map(getName)),
    key: createColumnMenu(allColumns.map(getName), "Automatic"),
    weights: createColumnMenu(numericNames),
    x: createColumnMenu(selected.filter(isNumeric).map(getName), "Automatic"),
    y: createColumnMenu(selected.filter(isNumeric).map(getName), "Automatic"),
    categorical: { widget: "checklist", choices: selected.filter(isNumeric).map(getName) },
    methods: {
      widget: "checklist",
      choices: methods.filter((other) => !requiresOption(getVariant(other))).map(getName),
    },
    metric: kind === "fit" ? { choices: metrics.length > 0 ? ["euclidean", ...metrics] : [] } : undefined,
    standardize: { defaultText: String(standardize) },
    model: { widget: "file", value: attachments.model?.file.name },
    geometry: { widget: "file", value: attachments.geometry?.file.name },
    encoding: { widget: "menu", choices: COMMON_ENCODINGS },
  };

  const fields = Object.fromEntries(FIELD_GROUPS.map((group) => [group, [] as Field[]])) as Layout["fields"];
  const addField = (group: FieldGroup, name: string, spec: FieldSpec): void => {
    const field = { ...createField(name, spec), ...overrides[name] };
    const isEmptyList = field.widget !== "text" && field.choices?.length === 0;
    if (!isEmptyList) fields[group].push(field);
  };
  const { sheet, ...readSpecs } = catalog.read;
  if (outline.sheetNames.length > 1)
    fields.source.push({
      name: "sheet",
      widget: "menu",
      choices: outline.sheetNames,
      value: String(values.sheet ?? outline.sheetName ?? ""),
    });
  for (const [name, spec] of Object.entries(readSpecs)) addField("read", name, spec);
  const ownSpecs: FieldSpecs = kind === "fit" ? variant.options : {};
  if (kind === "fit")
    fields.method.push({ name: "method", widget: "menu", choices: methods.map(getName), value: method.name });
  if (kind === "distributions")
    fields.method.push({
      name: "distributionColumn",
      widget: "menu",
      choices: distributionColumns,
      value: columns[0],
    });
  const { truth, weights, ...sharedSpecs } = catalog.shared;
  const addSharedFields = (specs: FieldSpecs): void => {
    for (const [name, spec] of Object.entries(specs)) {
      const [group, applies] = PLACEMENTS[name] ?? ["fit", isOneFit];
      if (applies(context)) addField(group, name, spec);
    }
  };
  addSharedFields({ truth, weights });
  for (const [name, spec] of Object.entries(ownSpecs))
    addField(spec.isRequired ? "required" : "fit", name, spec);
  addSharedFields(sharedSpecs);

  const impliesK = Object.values(ownSpecs).some((spec) => spec.isRequired && spec.impliesK);
  const hasK = fitsModels(context) && clusterCount !== "inferred" && !impliesK;
  const canSelectK = hasK && (clusterCount === "selectable" || clusterCount === "optional");
  return { fields, offeredColumns, columns, reservedColumns, method, variant, hasK, canSelectK };
}

/** The ticked columns that the table has, or else the defaults. */
export function getTickedColumns({ columns }: State, outline: Outline): string[] {
  const names = outline.columns.map(getName);
  const ticked = new Set(
    columns?.length === 0 || columns?.some((name) => names.includes(name)) ? columns : outline.defaultColumns,
  );
  return names.filter((name) => ticked.has(name));
}

/** The source with its read options, whose names are known once an outline has arrived. */
export function deriveInput({ source, values, outline }: State): Input | undefined {
  const names = Object.keys(outline?.catalog.read ?? {}).concat("missingValues");
  const readValues = Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
  return source && { fileId: source.fileId, file: source.file, readValues };
}

/** Exactly what the form shows: a setting whose field is hidden, or no longer offers its value, is omitted. */
export function deriveJob(state: State, { fields, columns, method, hasK }: Layout): Job {
  const { kind, attachments } = state;
  const values: FormValues = {};
  if (kind === "fit" && method.name === state.values.method) values.method = method.name;
  if (hasK && state.values.k !== undefined) values.k = state.values.k;
  const visibleFields = [...fields.required, ...fields.fit, ...fields.figure, ...fields.output];
  for (const { name, widget, choices = [] } of visibleFields) {
    const value = state.values[name] ?? "";
    const offered = choices.filter((choice) => [value].flat().includes(choice));
    const applicable = {
      checklist: offered,
      menu: offered[0] ?? "",
      text: String(value),
      checkbox: String(value),
      file: "",
    }[widget];
    if (applicable.length > 0) values[name] = applicable;
  }
  const visibleAttachments = Object.entries(attachments).filter(([key]) =>
    visibleFields.some(({ name }) => name === key),
  );
  return {
    kind,
    input: deriveInput(state) as Input,
    columns,
    values,
    attachments: Object.fromEntries(visibleAttachments),
  };
}

function createField(name: string, { type, help, choices, isRequired }: FieldSpec): Field {
  if (type === "boolean") return { name, widget: "checkbox", help };
  return {
    name,
    widget: type === "enum" ? "menu" : "text",
    help,
    choices,
    isRequired,
    defaultText: isRequired ? "" : "Automatic",
  };
}

function requiresOption(variant: VariantDescription | undefined): boolean {
  return Object.values(variant?.options ?? {}).some(({ isRequired }) => isRequired);
}
