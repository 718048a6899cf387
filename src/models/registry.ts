import { type AxisModel, axisKind } from "./axis.ts";
import { type CentersModel, centersKind } from "./centers.ts";
import { cutsKind } from "./cuts.ts";
import type { CutsModel, ModelHeader } from "./fields.ts";
import { type FuzzyModel, fuzzyKind } from "./fuzzy.ts";
import { type GaussiansModel, gaussiansKind } from "./gaussians.ts";
import type { ModelKind } from "./kind.ts";
import { type LandmarksModel, landmarksKind } from "./landmarks.ts";

/** A fitted model, as plain JSON. */
export type Model = CutsModel | AxisModel | CentersModel | GaussiansModel | FuzzyModel | LandmarksModel;

type KeyOfAny<Union> = Union extends unknown ? keyof Union : never;

/** A model on which the fields of every kind can be read. Those of another kind are undefined. */
export type InspectableModel<Kind extends Model = Model> = Kind extends Model
  ? Kind & { [Key in Exclude<KeyOfAny<Model>, keyof Kind>]?: undefined }
  : never;

/** A model without the header fields that the pipeline adds. */
export type ModelParameters<Complete extends Model = Model> = Complete extends Model
  ? Omit<Complete, Exclude<keyof ModelHeader, "k">>
  : never;

/** Every kind of model, by its `kind`. */
export const MODEL_KINDS: { [Kind in Model["kind"]]: ModelKind<Extract<Model, { kind: Kind }>> } = {
  cuts: cutsKind,
  axis: axisKind,
  centers: centersKind,
  gaussians: gaussiansKind,
  fuzzy: fuzzyKind,
  landmarks: landmarksKind,
};

export function getModelKind(model: Model): ModelKind<Model> {
  return MODEL_KINDS[model.kind] as ModelKind<Model>;
}
