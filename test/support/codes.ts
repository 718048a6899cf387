import { expect } from "vitest";

/** The diagnostic codes of a result. */
export const listCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

/** Matches an error with this code, for `toThrow`. `fragment` is a value that its message must report. */
export const matchError = (code, fragment = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(fragment) });
