// The option specs that the form derives from, and the conversion of its values.
import { FIT_OPTION_SPECS, toJobOptionName } from "../../jobs/fit-options.ts";
import { parseOptionText } from "../../jobs/option-text.ts";
import { JOB_OPTION_SPECS } from "../../jobs/options.ts";
import type { Variant } from "../../methods/method.ts";
import { CLUSTER_METHODS, METHODS } from "../../methods/registry.ts";
import { createEnumSpec, type OptionSpec, type OptionSpecs } from "../../options/spec.ts";
import { READ_OPTION_SPECS } from "../../table/options.ts";
import type { Catalog, FieldSpecs, FormValues, VariantDescription } from "../protocol.ts";

type Specs = Record<string, Pick<OptionSpec, "type" | "help" | "choices" | "isRequired" | "getImpliedK">>;

/** The options that only the page has. The command takes files as arguments, and draws the default view. */
const PAGE_OPTION_SPECS: Specs = {
  model: { type: "custom", help: "a model that this page or the command saved as JSON" },
  x: { type: "string" },
  y: { type: "string" },
  scale: createEnumSpec(["linear", "log"]),
  geometry: { type: "custom", help: "a GeoJSON or TopoJSON file, to draw the rows on a map" },
};

/** Help for the fields whose syntax or default differs from the library's. */
const HELP_OVERRIDES: Record<string, string | undefined> = {
  missingValues: "the numbers that mean missing, such as -9999, or none (default: detected)",
  encoding: "the text encoding, if not UTF-8",
  decimal: "the mark before a number's fraction: 1.5 or 1,5",
  weights: "a row of weight 2 counts as two rows",
  each: "one model and one label column for each ticked column",
  categorical: "columns of text are categories already",
  transform: "auto, none, log or rank, or one per column such as price=log,age=none",
};

const ALL_SPECS: Specs = {
  ...FIT_OPTION_SPECS,
  ...JOB_OPTION_SPECS,
  ...READ_OPTION_SPECS,
  ...PAGE_OPTION_SPECS,
};

export function createCatalog(): Catalog {
  // The form has its own controls for these two.
  const { k, columns, ...commonSpecs } = CLUSTER_METHODS.commonOptions;
  return {
    shared: describeSpecs({ ...selectFitSpecs(commonSpecs), ...PAGE_OPTION_SPECS, ...JOB_OPTION_SPECS }),
    read: describeSpecs(READ_OPTION_SPECS),
    methods: Object.entries(METHODS)
      .filter(([name]) => name !== "custom")
      .map(([name, { description, univariate, multivariate }]) => ({
        name,
        description,
        univariate: univariate && describeVariant(univariate),
        multivariate: multivariate && describeVariant(multivariate),
      })),
  };
}

/** The options that `values` denote. Text that does not parse is kept, so that validation reports it. */
export function parseValues(values: FormValues): Record<string, unknown> {
  const parseValue = (name: string, value: FormValues[string]): unknown => {
    const spec = ALL_SPECS[name];
    if (Array.isArray(value) || !spec) return value;
    return spec.type === "boolean" ? value === "true" : parseOptionText(name, spec, value);
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, parseValue(name, value)]));
}

function describeVariant({ options, tags }: Variant): VariantDescription {
  return { options: describeSpecs(selectFitSpecs(options as OptionSpecs)), tags };
}

/** The specs that a job accepts, by their names in a job. */
function selectFitSpecs(specs: OptionSpecs): Specs {
  const entries = Object.entries(specs).map(([name, spec]) => [toJobOptionName(name), spec] as const);
  return Object.fromEntries(
    entries.flatMap(([name, spec]) =>
      name in FIT_OPTION_SPECS ? [[name, { ...spec, help: spec.help ?? FIT_OPTION_SPECS[name].help }]] : [],
    ),
  );
}

function describeSpecs(specs: Specs): FieldSpecs {
  return Object.fromEntries(
    Object.entries(specs).map(([name, { type, help, choices, isRequired, getImpliedK }]) => [
      name,
      { type, help: HELP_OVERRIDES[name] ?? help, choices, isRequired, impliesK: getImpliedK !== undefined },
    ]),
  );
}
