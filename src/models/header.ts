import type { ModelHeader } from "./fields.ts";

/** Release 0.1.0 ignores unknown fields, so it must reject a model that may have them. */
export const MODEL_VERSION = 2;

/** The fields that open every model. */
export function createModelHeader(method: string, k: number, columns: string[] | undefined): ModelHeader {
  return { format: "distcut", version: MODEL_VERSION, method, k, ...(columns && { columns }) };
}
