// Keeps the URL's fragment and the state in step. The fragment never holds anything from a local file.
import type { JobKind } from "../protocol.ts";
import { getElement } from "./dom.ts";
import { isExampleId, openExample } from "./examples.ts";
import { getState, type Settings, type State, subscribe, updateState } from "./state.ts";

const LOCAL_FILE_FRAGMENT = "#file";
const JOB_KINDS: JobKind[] = ["fit", "compare", "distributions", "apply"];

/** The suffix of a parameter that is one item of a list. */
const LIST_SUFFIX = "[]";

export function startNavigation(): void {
  subscribe(renderScreen);
  subscribe(writeUrl);
  addEventListener("popstate", readUrl);
  getElement("resume").addEventListener("click", () => updateState({ screen: "workspace" }));
  // An example that is opened by its URL gets a start screen to go back to.
  const { hash } = location;
  if (hash && history.state === null) {
    history.replaceState({}, "", location.pathname + location.search);
    history.pushState({}, "", hash);
  }
  readUrl();
}

function renderScreen({ screen, source }: State): void {
  const isWorkspace = screen === "workspace";
  const hadFocus = getElement(isWorkspace ? "welcome" : "workspace").contains(document.activeElement);
  getElement("welcome").hidden = isWorkspace;
  for (const id of ["workspace", "open-another"]) getElement(id).hidden = !isWorkspace;
  Object.assign(getElement("resume"), { hidden: !source, textContent: `Return to ${source?.file.name}` });
  if (hadFocus) getElement(isWorkspace ? "open-another" : "open").focus();
  document.title = isWorkspace ? `${source?.file.name} · distcut` : "distcut";
}

function writeUrl(state: State): void {
  const fragment = formatFragment(state);
  if (fragment === location.hash) return;
  history[location.hash ? "replaceState" : "pushState"](
    {},
    "",
    location.pathname + location.search + fragment,
  );
}

function formatFragment({ screen, source, kind, columns = [], values }: State): string {
  if (screen === "welcome") return "";
  if (source?.exampleId === undefined) return LOCAL_FILE_FRAGMENT;
  const parameters = new URLSearchParams({ example: source.exampleId, ...(kind !== "fit" && { tab: kind }) });
  for (const column of columns) parameters.append("column", column);
  for (const [name, value] of Object.entries(values))
    for (const item of [value].flat())
      parameters.append(Array.isArray(value) ? name + LIST_SUFFIX : name, item);
  return `#${parameters}`;
}

function readUrl(): void {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const exampleId = parameters.get("example") ?? "";
  const { source } = getState();
  if (isExampleId(exampleId)) openExample(exampleId, parseSettings(parameters));
  else updateState({ screen: source && location.hash === LOCAL_FILE_FRAGMENT ? "workspace" : "welcome" });
}

function parseSettings(parameters: URLSearchParams): Settings {
  const entries = [...parameters]
    .filter(([name]) => !["example", "tab", "column"].includes(name))
    .map(([name, text]) =>
      name.endsWith(LIST_SUFFIX)
        ? [name.slice(0, -LIST_SUFFIX.length), parameters.getAll(name)]
        : [name, text],
    );
  return {
    kind: JOB_KINDS.find((kind) => kind === parameters.get("tab")) ?? "fit",
    columns: parameters.has("column") ? parameters.getAll("column") : undefined,
    values: Object.fromEntries(entries),
  };
}
