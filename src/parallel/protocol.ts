// The messages between the pool and its workers.
import type { Dataset } from "../data/dataset.ts";
import { InputError } from "../diagnostics/diagnostic.ts";
import type { Clustering } from "../models/clustering.ts";
import type { Progress } from "../options/fit-options.ts";

/** A fit whose data and options survive structured cloning. */
export interface FitRequest {
  dataset: Dataset;
  options: object;
  threadCount: number;
}

/** The first worker, the coordinator, runs fits. It is connected to each other worker by a pair of ports. */
export type WorkerRequest =
  | { type: "fit"; request: FitRequest }
  | { type: "connect"; port: MessagePort }
  | { type: "serve"; port: MessagePort };

export type WorkerResponse =
  | { type: "progress"; progress: Progress }
  | { type: "result"; result: Clustering }
  | { type: "error"; error: SerializedError };

/** Structured cloning drops the subclass and the own properties of an error. */
export interface SerializedError {
  error: unknown;
  properties: object;
  isInputError: boolean;
}

export function serializeError(error: unknown): SerializedError {
  return { error, properties: { ...(error as object) }, isInputError: error instanceof InputError };
}

export function deserializeError({ error, properties, isInputError }: SerializedError): unknown {
  return isInputError ? new InputError(properties as InputError) : Object.assign(error as object, properties);
}
