// Fails if a file in src/ imports from its own layer or a higher one. Type-only and dynamic imports count.
import { globSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";

/** Lowest layer first. Directories in one layer do not import each other. */
const LAYERS = [
  ["math", "diagnostics"],
  ["kernels", "options", "format"],
  ["statistics", "data"],
  ["preprocessing", "neighbors"],
  ["models"],
  ["passes"],
  ["backends/memory"],
  ["methods"],
  ["pipeline", "evaluation"],
  ["api"],
  ["simulation", "table", "histogram", "backends/sql"],
  ["plot", "parallel"],
  ["report"],
  ["jobs"],
  ["cli", "web"],
];
const RELATIVE_IMPORT = /(?:\bfrom |\bimport\(\s*|^import )"(\.[^"?]*)/gm;

interface Location {
  directory: string;
  layer: number;
}

/** Files directly in src/ are package entries, which are above every layer. */
function findLocation(path: string): Location | undefined {
  if (posix.dirname(path) === "src") return { directory: path, layer: LAYERS.length };
  for (const [layer, directories] of LAYERS.entries()) {
    const directory = directories.find((name) => path.startsWith(`src/${name}/`));
    if (directory) return { directory, layer };
  }
  return undefined;
}

function findViolations(path: string): string[] {
  const importer = findLocation(path);
  if (!importer) return [`${path}: its directory is not listed in LAYERS`];
  return [...readFileSync(path, "utf8").matchAll(RELATIVE_IMPORT)].flatMap(([, specifier]) => {
    const target = posix.join(posix.dirname(path), specifier);
    const imported = findLocation(target);
    if (!imported || imported.directory === importer.directory || imported.layer < importer.layer) return [];
    return [`${path} (layer ${importer.layer}) imports ${target} (layer ${imported.layer})`];
  });
}

const violations = globSync("src/**/*.ts").flatMap((path) => findViolations(path.replaceAll(sep, "/")));
for (const violation of violations) console.error(violation);
if (violations.length > 0) process.exitCode = 1;
