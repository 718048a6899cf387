import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

const DIRECTORY = resolve(import.meta.dirname, "../fixtures/models");

/** The saved models of every format version, each with rows and its results on them. */
export const FIXTURES = readdirSync(DIRECTORY)
  .filter((file) => file.endsWith(".json"))
  .map((file) => ({ file, ...JSON.parse(readFileSync(resolve(DIRECTORY, file), "utf8")) }));
