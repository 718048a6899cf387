import { InputError } from "../../src/diagnostics/diagnostic.ts";

/** The `InputError` that `run` throws. Any other outcome is a failure. */
export function catchInputError(run) {
  try {
    run();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error("Expected an InputError, but nothing was thrown.");
}

export function listCodes({ diagnostics }) {
  return diagnostics.map(({ code }) => code);
}
