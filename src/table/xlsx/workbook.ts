import { strFromU8, type Unzipped } from "fflate";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { createCorruptFileError } from "../formats.ts";
import { checkByteLimit, MAX_BYTES } from "../limits.ts";
import type { Source } from "../types.ts";
import { findTags, getAttribute } from "./xml.ts";
import { readZipDirectory } from "./zip-read.ts";

export interface Sheet {
  name: string;
  /** Its key in the workbook's parts. */
  path: string;
  /** Its position among all sheets, chart sheets included. */
  index: number;
  isHidden: boolean;
}

/** A decompressed workbook. */
export interface Workbook {
  parts: Unzipped;
  mainPath: string;
  sheets: Sheet[];
}

const SIZE_REMEDY = "Save the sheet as CSV, which has no size limit.";

/** Decompresses a workbook and lists its sheets. */
export async function readWorkbook(source: Source): Promise<Workbook> {
  checkByteLimit(source.name, source.size, MAX_BYTES.uncompressedWorkbook, SIZE_REMEDY);
  const bytes = await source.slice(0, source.size);
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) {
    throw createInputError(
      "UNSUPPORTED_FORMAT",
    )`${source.name} has a password, or is an old .xls workbook. Save it as .xlsx without a password.`;
  }
  try {
    const entries = readZipDirectory(bytes);
    const size = entries.reduce((sum, entry) => sum + entry.size, 0);
    checkByteLimit(`${source.name}, once decompressed,`, size, MAX_BYTES.uncompressedWorkbook, SIZE_REMEDY);
    const parts: Unzipped = Object.fromEntries(
      entries.map(({ name, extract }) => [name, extract() as Uint8Array<ArrayBuffer>]),
    );
    const [mainPath = "xl/workbook.xml"] = findRelatedParts(parts, "", "officeDocument").values();
    const sheets = parts[mainPath] ? listSheets(parts, mainPath) : [];
    if (sheets.length === 0) throw new Error("it has no sheets");
    return { parts, mainPath, sheets };
  } catch (cause) {
    throw createCorruptFileError(source.name, "an xlsx workbook", cause);
  }
}

/** The paths of the parts of one type that the part at `path` refers to, by relationship id. */
export function findRelatedParts(parts: Unzipped, path: string, type: string): Map<string, string> {
  const relationships = parts[path.replace(/[^/]*$/, "_rels/$&.rels")];
  const related = new Map<string, string>();
  for (const tag of relationships ? findTags(strFromU8(relationships), "Relationship") : []) {
    if (!getAttribute(tag, "Type")?.endsWith(`/${type}`)) continue;
    const target = URL.parse(getAttribute(tag, "Target") ?? "", `file:///${path}`)
      ?.pathname.slice(1)
      .toLowerCase();
    // Part names ignore case.
    const name = Object.keys(parts).find((candidate) =>
      [candidate, encodeURI(candidate)].some((form) => form.toLowerCase() === target),
    );
    if (name) related.set(getAttribute(tag, "Id") ?? "", name);
  }
  return related;
}

/** The text of the workbook's one part of that type; empty if it has none. */
export function readRelatedPart({ parts, mainPath }: Workbook, type: string): string {
  const [path] = findRelatedParts(parts, mainPath, type).values();
  return path ? strFromU8(parts[path]) : "";
}

function listSheets(parts: Unzipped, mainPath: string): Sheet[] {
  const paths = findRelatedParts(parts, mainPath, "worksheet");
  return findTags(strFromU8(parts[mainPath]), "sheet").flatMap((tag, index) => {
    const path = paths.get(getAttribute(tag, String.raw`\w+:id`) ?? "");
    const isHidden = /hidden/i.test(getAttribute(tag, "state") ?? "");
    return path ? [{ name: getAttribute(tag, "name") ?? "", path, index, isHidden }] : [];
  });
}
