import { readFile, stat } from "node:fs/promises";
import { createInputError, InputError } from "../diagnostics/diagnostic.ts";
import type { SavedModel } from "../models/composite.ts";
import { parseModel } from "../models/parse.ts";
import { createFileError } from "../table/node/index.ts";

const MAX_MODEL_MB = 256;

/** `usage` follows the error for a file that is not a model. */
export async function readModel(path: string, usage = ""): Promise<SavedModel> {
  try {
    if ((await stat(path)).size > MAX_MODEL_MB * 2 ** 20)
      throw createInputError(
        "NOT_A_MODEL",
      )`The file exceeds the model size limit of ${MAX_MODEL_MB} MB.${usage && ` ${usage}`}`;
    const text = await readFile(path, "utf8");
    if (!/^\s*(\{|$)/.test(text))
      throw createInputError("NOT_A_MODEL")`The file is not a distcut model.${usage && ` ${usage}`}`;
    return parseModel<SavedModel>(text);
  } catch (error) {
    throw error instanceof InputError
      ? createInputError(error.code)`${path}: ${error.parts}`
      : createFileError(error, "read", path);
  }
}
