import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/diagnostics/diagnostic.ts";
import { openContent, readContent, readFixture, writeBytes, writeText } from "./support.ts";

const SETTINGS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

const createTextArbitrary = (...tokens: string[]) =>
  fc.array(fc.constantFrom(...tokens), { maxLength: 40, size: "max" }).map((list) => list.join(""));

/**
 * Checks each output that `write` produces. An InputError is a valid outcome, but only for so many inputs: a reader
 * that rejects everything must fail.
 */
async function assertWrittenOrRejected(arbitrary, minAcceptedFraction: number, write, checkOutput) {
  let acceptedCount = 0;
  const checkInput = async (input) => {
    const output = await write(input).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (output === undefined) return;
    acceptedCount++;
    await checkOutput(output, input);
  };
  await fc.assert(fc.asyncProperty(arbitrary, checkInput), SETTINGS);
  expect(acceptedCount / SETTINGS.numRuns).toBeGreaterThan(minAcceptedFraction);
}

function expectSubsequence(input: string, output: string) {
  let matchedLength = 0;
  for (let index = 0; index < output.length; index++)
    if (output[index] === input[matchedLength]) matchedLength++;
  expect(matchedLength).toBe(input.length);
}

test("any text is rejected with a code, or is written back with only labels added", async () => {
  const tokens = [
    ..."1 5 70 2020 1.234 . , , , ; - ( ) $ % e x name Total NA # sep= é".split(" "),
    ...' \t"\n\n\n\r\ufeff',
    "\r\n",
  ];
  const noise = createTextArbitrary(...tokens);
  const nearlyValid = fc
    .tuple(fc.nat(24), fc.constantFrom(...tokens), fc.constantFrom(...tokens))
    .map(([offset, ...inserted]) => {
      const table = "name,x\na,5\nb,7.5\nc,12\nd,3\n";
      return table.slice(0, offset) + inserted.join("") + table.slice(offset);
    });
  await assertWrittenOrRejected(fc.oneof(noise, nearlyValid), 0.3, writeText, async (output, input) => {
    expectSubsequence(input, output);
    expect(JSON.parse(await writeText(input, { out: "out.json" }))).toHaveLength(
      (await readContent(input)).data.rowCount,
    );
  });
});

test("any JSON is rejected with a code, or is written back as JSON with a label for each row", async () => {
  const record = fc.dictionary(
    fc.string({ maxLength: 1 }),
    fc.oneof(fc.integer(), fc.jsonValue({ maxDepth: 1 })),
  );
  const documents = fc
    .tuple(fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.array(record)), fc.nat(2))
    .map(([value, indent]) => JSON.stringify(value, null, indent));
  const options = { file: "data.json", totals: "keep" };
  await assertWrittenOrRejected(
    documents,
    0.3,
    (text) => writeText(text, options),
    async (output, input) => {
      expect(() => JSON.parse(output)).not.toThrow();
      expectSubsequence(input, output);
      const { data } = await readContent(input, options);
      const { columnNames } = await openContent(output, options);
      // Rows without a header gain an unnamed last column.
      const labelName = columnNames.includes("cluster") ? "cluster" : columnNames.at(-1);
      expect((await readContent(output, { ...options, columns: [labelName] })).data.rowCount).toBe(
        data.rowCount,
      );
    },
  );
});

test("JSON with one character changed is read only if it is still valid", async () => {
  const text = '{"count":2,"data":[{"x":5,"a":"p\\"]"},{"x":7.5,"a":[null,{}]}],"next":{"b":[1]}}';
  const mutants = fc
    .tuple(fc.nat(text.length - 1), fc.constantFrom("", ...'{}[]",:1 x'))
    .map(([offset, character]) => text.slice(0, offset) + character + text.slice(offset + 1));
  await assertWrittenOrRejected(
    mutants,
    0.15,
    (input) => writeText(input, { file: "data.json" }),
    (_, input) => {
      expect(() => JSON.parse(input)).not.toThrow();
    },
  );
});

// Arrow is absent: flechette trusts the vector lengths in its metadata, so one changed byte can exhaust the heap.
test.each(["shop.xlsx", "types.parquet"])(
  "%s with one byte changed never crashes the reader",
  async (file) => {
    const original = readFixture(file);
    const mutants = fc
      .tuple(fc.nat(original.length - 1), fc.nat(255))
      .map(([offset, byte]) => Uint8Array.from(original).with(offset, byte));
    await assertWrittenOrRejected(
      mutants,
      0.1,
      (bytes) => writeBytes(bytes, { file, out: "out.json" }),
      (output) => {
        expect(JSON.parse(String(output))[0]).toHaveProperty("cluster");
      },
    );
  },
);

test("a table of awkward text is read and labeled row by row, in any dialect", async () => {
  const row = fc.tuple(
    createTextArbitrary("a", "b c", ",", ";", "|", "\t", '"', "\n", "\r\n", "é", "1"),
    fc.integer().map((cents) => cents / 100),
  );
  const dialect = fc.tuple(
    fc.constantFrom(",", ";", "\t"),
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.constantFrom("", "A title\n\n"),
  );
  const checkTable = async (rows: [string, number][], [delimiter, lineEnding, title]: string[]) => {
    const formatNumber = (value: number) => (delimiter === ";" ? String(value).replace(".", ",") : value);
    const lines = [
      `name${delimiter}x`,
      ...rows.map(([name, x]) => `"n${name.replaceAll('"', '""')}"${delimiter}${formatNumber(x)}`),
    ];
    const labeled = lines.map((line, index) => line + delimiter + (index === 0 ? "cluster" : index - 1));
    const [input, options] = [
      title + lines.join(lineEnding),
      { columns: ["x"], totals: "keep", missingValues: [] },
    ];
    expect((await readContent(input, options)).columns.x).toEqual(rows.map(([, x]) => x));
    expect(await writeText(input, options)).toBe(title + labeled.join(lineEnding));
  };
  await fc.assert(fc.asyncProperty(fc.array(row, { minLength: 1 }), dialect, checkTable), SETTINGS);
});

test("records that span the chunks in which a file is read stay whole", async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => `"é${"\r\n".repeat(row % 3)}",${row}.5`);
  const expected = ["a,x,cluster", ...rows.map((text, row) => `${text},${row}`)].join("\r\n");
  expect((await writeText(["a,x", ...rows].join("\r\n"))) === expected).toBe(true);
});
