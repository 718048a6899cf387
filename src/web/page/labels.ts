// The page's names for options, in its form and in messages.
import { formatValue, type MessageSyntax } from "../../diagnostics/diagnostic.ts";

/** The labels that are not simply the option's name in words. */
const LABELS: Record<string, string> = {
  k: "Clusters, k",
  distributionColumn: "Column",
  truth: "Known classes",
  round: "Round the cuts",
  standardize: "Standardize the columns",
  closed: "Closed end of a class",
  minSize: "Minimum cluster size",
  minSamples: "Minimum samples",
  init: "Initial centers",
  noise: "Label outliers as noise",
  impute: "Fill in missing cells",
  categorical: "Numbers that are category codes",
  each: "Fit each column separately",
  by: "Fit separately by",
  stability: "Measure stability",
  name: "Name of the label column",
  where: "Row filter",
  decimal: "Decimal separator",
  header: "Header line",
  totals: "Summary rows",
  x: "Horizontal axis",
  y: "Vertical axis",
  scale: "Axis scale",
  scheme: "Color scheme",
  reverse: "Reverse the colors",
  key: "Key column",
  object: "TopoJSON object",
  color: "Color column",
  classLabel: "Class label column",
  probabilities: "Probability columns",
  model: "Saved model",
  geometry: "Map geometry",
};

export function getLabel(name: string): string {
  if (Object.hasOwn(LABELS, name)) return LABELS[name];
  return name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** Names an option by its label, and writes a value as it would be typed into the field. */
export const PAGE_SYNTAX: MessageSyntax = {
  formatOption(name, value) {
    const label = name === "k" ? name : `“${getLabel(name)}”`;
    if (value === undefined || value === true) return label;
    if (value === false) return `${label} unticked`;
    const text = Array.isArray(value) ? value.join(name === "k" ? "-" : ", ") || "none" : value;
    return `${label} = ${typeof text === "string" ? text : formatValue(text)}`;
  },
};
