// Extracts and runs the code examples of the manual.
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

export const PROJECT_ROOT = resolve(import.meta.dirname, "../..");
/** Inside the project, so that "distcut" resolves to the package itself. */
export const SCRATCH_DIRECTORY = resolve(PROJECT_ROOT, "test/docs/scratch");

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...globSync("docs/**/*.md", { cwd: PROJECT_ROOT }).sort(),
];

/** The page's fenced blocks in a language. A fence with a second word, as in "js browser", needs more than Node. */
export function readCodeBlocks(page, language) {
  const text = readFileSync(resolve(PROJECT_ROOT, page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"))].map(([, code]) => code);
}

/** The body of an async function that runs the blocks. Each block sees the variables of those before it. */
export function nestBlocks(blocks, lastStatement = "") {
  const toPattern = (bindings) => {
    if (bindings.startsWith("{")) return bindings;
    return bindings.startsWith("*") ? bindings.slice("* as ".length) : `{ default: ${bindings} }`;
  };
  const scopes = blocks.map((code) =>
    code.replace(
      /^import (\{[^}]*\}|.*) from (".*");$/gm,
      (_line, bindings, specifier) => `const ${toPattern(bindings)} = await import(${specifier});`,
    ),
  );
  return `${scopes.map((code) => `{\n${code}`).join("")}${lastStatement}${"}".repeat(scopes.length)}`;
}

/** Writes a file for `page` into the scratch directory, and returns its path. */
export function writeScratchFile(page, extension, code) {
  const path = resolve(SCRATCH_DIRECTORY, `${page.replaceAll("/", "-")}.${extension}`);
  mkdirSync(SCRATCH_DIRECTORY, { recursive: true });
  writeFileSync(path, code);
  return path;
}

/** Runs the page's blocks as one module, and returns the variables in `names`. */
export async function runExamples(page, names = []) {
  const body = nestBlocks(readCodeBlocks(page, "js").map(insertAssertions), `return { ${names} };`);
  const code = `import { expect } from "vitest";\nexport default async () => { ${body} };`;
  const path = writeScratchFile(page, `${names.length}.js`, code);
  try {
    return await (await import(path)).default();
  } finally {
    rmSync(path);
  }
}

/** A comment `// => value` after a statement on one line becomes an assertion. */
function insertAssertions(code) {
  return code.replace(
    /^(?:(const (\w+) = .*;)|(.*);) +\/\/ => (.*)$/gm,
    (_line, declaration, name, expression, value) => {
      const expected = value.replace(/^(\w+Array) (\[.*\])$/, "new $1($2)");
      return `${declaration ?? ""} expect(${name ?? expression}).toEqual(${expected});`;
    },
  );
}
