// The messages between the page and its worker. Each request is self-contained, so a terminated worker loses no state.

import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { MethodTags } from "../methods/method.ts";
import type { Progress } from "../options/fit-options.ts";
import type { OptionSpec } from "../options/spec.ts";
import type { Scene } from "../plot/scene/scene.ts";
import type { Block } from "../report/document.ts";
import type { ColumnInfo } from "../table/index.ts";

/** Option values by name, as entered: text, "true" or "false" for a checkbox, or column names. */
export type FormValues = Record<string, string | string[]>;

/** The cloneable part of an option's spec. */
export type FieldSpec = Pick<OptionSpec, "type" | "help" | "choices" | "isRequired"> & { impliesK: boolean };

export type FieldSpecs = Record<string, FieldSpec>;

export interface VariantDescription {
  options: FieldSpecs;
  tags: MethodTags;
}

export interface MethodDescription {
  name: string;
  description: string;
  univariate?: VariantDescription;
  multivariate?: VariantDescription;
}

/** Every method and option. The worker sends it, so that the page's own bundle holds no method. */
export interface Catalog extends Record<"shared" | "read", FieldSpecs> {
  methods: MethodDescription[];
}

/** A file, and its read options. */
export interface Input {
  /** Identifies the file, since each message carries a new copy of it. */
  fileId: number;
  file: File;
  readValues: FormValues;
}

/** What the form needs to know about an input. */
export interface Outline {
  catalog: Catalog;
  /** The read options with which it was opened. */
  readValues: FormValues;
  columns: ColumnInfo[];
  /** The columns that the command would select. */
  defaultColumns: string[];
  sheetNames: string[];
  sheetName?: string;
  /** If present, the table could not be opened. */
  failure?: Failure;
}

export type JobKind = "fit" | "compare" | "distributions" | "apply";

/** The further files of a job: a saved model to apply, and the geometry of a map. */
export type Attachments = Partial<Record<"model" | "geometry", { fileId: number; file: File }>>;

/** The settings that apply, without the defaults. */
export interface Job {
  kind: JobKind;
  input: Input;
  columns: string[];
  values: FormValues;
  attachments: Attachments;
}

export interface JobResult {
  blocks: Block[];
  k?: number;
  /** The main figure, and the map. */
  scene?: Scene;
  map?: Scene;
  /** The command line and the JavaScript that repeat the job. */
  command: string;
  code: string;
}

/** The worker's tasks. */
export interface Tasks {
  open(input: Input): Promise<Outline>;
  run(job: Job): Promise<JobResult>;
  createLabeledFile(job: Job): Promise<File>;
  createModelFile(job: Job): Promise<File>;
}

export type TaskRequest = {
  [Task in keyof Tasks]: { task: Task; argument: Parameters<Tasks[Task]>[0] };
}[keyof Tasks];

export type Failure = Pick<Diagnostic, "code" | "parts">;

/** Any number of progress reports, then a result or a failure. */
export type TaskReply = { progress: Progress } | { result: unknown } | { failure: Failure };

/** The cloneable form of anything that was thrown. */
export function toFailure(error: unknown): Failure {
  const { code, parts, message } = error as Partial<Diagnostic>;
  return code && parts ? { code, parts } : { code: "INTERNAL_ERROR", parts: [message ?? String(error)] };
}

/** A file's name without its extensions: "sales" for "sales.csv.gz". */
export function getFileStem(fileName: string): string {
  return fileName.replace(/(?<=.)(\.[^.]+)?(\.gz)?$/i, "");
}
