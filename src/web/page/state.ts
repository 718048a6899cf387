// The page's only state. Events update it; the form, the job and the URL are derived from it.
import type { Attachments, FormValues, Input, JobKind, Outline } from "../protocol.ts";

/** What the user has chosen. A setting that does not currently apply is kept, and returns when it does. */
export interface Settings {
  kind: JobKind;
  /** The ticked columns. If absent, the defaults. */
  columns?: string[];
  values: FormValues;
}

export interface State extends Settings {
  screen: "welcome" | "workspace";
  source?: Omit<Input, "readValues"> & { exampleId?: string };
  attachments: Attachments;
  /** Of the source, as it was last opened. */
  outline?: Outline;
}

type Listener = (state: State, previous: State) => void;

const listeners: Listener[] = [];
let state: State = { screen: "welcome", kind: "fit", values: {}, attachments: {} };
let fileCount = 0;

export function getState(): State {
  return state;
}

export function subscribe(listener: Listener): void {
  listeners.push(listener);
}

export function updateState(changes: Partial<State>): void {
  const previous = state;
  state = { ...state, ...changes };
  for (const listener of listeners) listener(state, previous);
}

/** Sets some option values. An empty one restores the default. */
export function setValues(changes: FormValues, otherChanges?: Partial<State>): void {
  const entries = Object.entries({ ...state.values, ...changes }).filter(([, value]) => value.length > 0);
  updateState({ ...otherChanges, values: Object.fromEntries(entries) });
}

export function openFile(file: File, example?: { id: string; settings: Settings; geometry?: File }): void {
  const geometry = example?.geometry && { fileId: ++fileCount, file: example.geometry };
  updateState({
    kind: "fit",
    columns: undefined,
    values: {},
    ...example?.settings,
    source: { fileId: ++fileCount, file, exampleId: example?.id },
    attachments: { geometry },
    outline: undefined,
    screen: "workspace",
  });
}

export function attachFile(name: keyof Attachments, file: File | undefined): void {
  updateState({ attachments: { ...state.attachments, [name]: file && { fileId: ++fileCount, file } } });
}
