import { createInputError, option, value } from "../diagnostics/diagnostic.ts";
import { type Classes, getClasses } from "../format/bounds.ts";
import type { Clustering } from "../models/clustering.ts";
import { isCompositeModel, type SavedModel } from "../models/composite.ts";
import { parseModel } from "../models/parse.ts";
import type { Model } from "../models/registry.ts";

/** A result of `cluster`, a saved model as an object or as JSON text, or the cuts from `breaks`. */
export type ClassSource = Omit<Clustering, "labels"> | Model | string | readonly number[];

/** What a source tells about its clusters. */
export interface ResolvedSource {
  k: number;
  /** Absent unless the clusters are intervals of one column. */
  classes?: Classes;
  /** Absent for plain cuts. */
  model?: Model;

  /** The remaining fields are present only for a result. */
  labels?: Int32Array;
  sizes?: number[];
  missing?: number;
  noise?: number;
}

/** `closed` applies to plain cuts; a model stores its own. */
export function resolveClassSource(
  source: ClassSource,
  { closed, dates }: { closed?: Classes["closed"]; dates?: boolean } = {},
): ResolvedSource {
  if (Array.isArray(source) || ArrayBuffer.isView(source)) {
    const cuts = Array.from(source as number[]);
    if (!cuts.every((cut, index) => Number.isFinite(cut) && !(cut <= cuts[index - 1])))
      throw createInputError(
        "INVALID_CUTS",
      )`The cuts must be finite and strictly ascending, as breaks() returns them; received ${value(cuts)}.`;
    return { k: cuts.length + 1, classes: { cuts, closed: closed ?? "left", isDate: dates } };
  }
  const fit = Object(source).model?.format === "distcut" ? (source as Clustering) : undefined;
  const model: SavedModel = fit?.model ?? parseModel<SavedModel>(source);
  if (isCompositeModel(model))
    throw createInputError(
      "INVALID_RESULT",
    )`The source has a model for each column or group, whose classes differ. Pass one of its fits.`;
  const classes = "cuts" in model && !("axis" in model) ? getClasses(fit ?? { model }, dates) : undefined;
  if (classes && closed && closed !== classes.closed)
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`${option("closed", closed)} contradicts the model, which has ${option("closed", classes.closed)}.`;
  return { ...fit, k: model.k, classes, model };
}
