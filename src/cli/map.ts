// The map flags, which the default command and `apply` share.

import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { createInputError, type Diagnostic, InputError } from "../diagnostics/diagnostic.ts";
import { addReportColumns, type ColumnRoles } from "../jobs/input.ts";
import type { GeoData } from "../plot/map/features.ts";
import type { Scene } from "../plot/scene/scene.ts";
import type { Table } from "../table/index.ts";
import { createFileError } from "../table/node/index.ts";
import type { OutputFlags } from "./flags/output.ts";
import { addJobFlags, addSpecFlag } from "./flags/specs.ts";

export interface MapFlags extends OutputFlags {
  geometry?: string;
  key?: string;
}

export function addMapFlags(command: Command): Command {
  addSpecFlag(command.optionsGroup("Map:"), "geometry", {
    type: "string",
    help: "a GeoJSON or TopoJSON file to join the rows to, or to draw under their points",
  });
  return addJobFlags(command, "Map:", ["key", "featureKey", "object", "projection", "scheme", "reverse"]);
}

export async function readGeometry({
  geometry: path,
  key,
  map,
  report,
}: MapFlags): Promise<GeoData | undefined> {
  if (path === undefined && key !== undefined)
    throw createInputError(
      "MISSING_OPTION",
    )`--key joins the rows to a GeoJSON or TopoJSON file. Add --geometry FILE.`;
  if (path === undefined) return undefined;
  if ((map ?? report) === undefined)
    throw createInputError("MISSING_OPTION")`--geometry is drawn only in a map. Add --map FILE.svg.`;
  const bytes = await readFile(path).catch((error) => Promise.reject(createFileError(error, "read", path)));
  return (await import("../jobs/map.ts")).parseGeometry(new TextDecoder().decode(bytes), path);
}

/** `addReportColumns`, with the map that the flags request. */
export async function addOutputColumns(
  table: Table,
  roles: ColumnRoles,
  flags: MapFlags,
): Promise<ColumnRoles> {
  const { map, report, geometry } = flags;
  const extended = await addReportColumns(table, roles, {
    hasMap: (map ?? report) !== undefined,
    hasSeparateGeometry: geometry !== undefined,
  });
  if (map === undefined || extended.hasMap) return extended;
  throw createInputError(
    "MISSING_OPTION",
  )`${table.name} has no geometry, and no longitude and latitude columns. To join it to a GeoJSON or TopoJSON file, add --geometry FILE and --key COLUMN.`;
}

/** A map that cannot be drawn is a note in a report, but an error for `--map`. */
export function requireMap(flags: MapFlags, map: Scene | undefined, diagnostics: Diagnostic[]): void {
  if (flags.map !== undefined && !map)
    throw new InputError(diagnostics.find(({ code }) => code === "NO_MAP") as Diagnostic);
}
