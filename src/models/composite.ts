// Models that bundle several fits.
import type { ModelHeader } from "./fields.ts";
import type { Model } from "./registry.ts";

type CompositeHeader = Pick<ModelHeader, "format" | "version" | "percent">;

/** The model of `clusterEachColumn`: `models[i]` labels the column `columns[i]`. */
export interface ColumnsModel extends CompositeHeader {
  kind: "columns";
  columns: string[];
  models: Model[];
}

/** The model of `clusterByGroup`: `models[i]` labels the rows whose cell in `by` has the text `groups[i]`. */
export interface GroupsModel extends CompositeHeader {
  kind: "groups";
  by: string;
  /** The columns that every one of `models` reads. */
  columns?: string[];
  groups: string[];
  models: Model[];
}

/** Any model that can be saved. */
export type SavedModel = Model | ColumnsModel | GroupsModel;

export function isCompositeModel(model: SavedModel): model is ColumnsModel | GroupsModel {
  return model.kind === "columns" || model.kind === "groups";
}
