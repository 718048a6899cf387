// Renders the form from the state, and turns its events into state changes.
import { clamp } from "../../math/floats.ts";
import { MAX_K } from "../../options/common.ts";
import type { Attachments, JobKind, Outline } from "../protocol.ts";
import { createElement, getElement, reconcileChildren } from "./dom.ts";
import { createCheckbox, type FieldListener, getCheckbox, renderFields, toSentence } from "./fields.ts";
import { FIELD_GROUPS, getTickedColumns, type Layout } from "./layout.ts";
import { attachFile, getState, type State, setValues, updateState } from "./state.ts";

/** With fewer columns, the buttons that tick all or none are hidden. */
const MIN_COLUMNS_FOR_BULK_SELECTION = 3;

const kInput = getElement<HTMLInputElement>("k");
const autoKBox = getElement<HTMLInputElement>("auto-k");

/** The checkboxes of the outline that was last rendered. */
let columnList: { outline: Outline; labels: HTMLElement[] } | undefined;

const FIELD_LISTENER: FieldListener = {
  // Another sheet is another table, so it gets its own default columns.
  onValue: (name, value) => setValues({ [name]: value }, name === "sheet" ? { columns: undefined } : {}),
  onFile: (name, file) => attachFile(name as keyof Attachments, file),
};

export function listenToForm(): void {
  getElement("settings").addEventListener("submit", (event) => event.preventDefault());
  getElement("tabs").addEventListener("change", ({ target }) =>
    updateState({ kind: (target as HTMLInputElement).value as JobKind }),
  );
  kInput.addEventListener("input", () => setValues({ k: kInput.value }));
  autoKBox.addEventListener("change", () =>
    setValues({ k: autoKBox.checked ? "" : kInput.placeholder || "2" }),
  );
  for (const [id, step] of Object.entries({ fewer: -1, more: 1 })) {
    getElement(id).addEventListener("click", () => {
      const k = Number.parseInt(kInput.value || kInput.placeholder, 10) || 0;
      setValues({ k: String(clamp(k + step, 1, MAX_K)) });
    });
  }
  getElement("no-columns").addEventListener("click", () => updateState({ columns: [] }));
  getElement("all-columns").addEventListener("click", () =>
    updateState({
      columns: getState()
        .outline?.columns.filter(({ kind }) => kind === "number")
        .map(({ name }) => name),
    }),
  );
}

/** Without a layout, the file is still being opened. */
export function renderForm(state: State, layout: Layout | undefined): void {
  const { kind, values, outline } = state;
  getElement("settings").hidden = !layout;
  for (const id of ["job-settings", "tabs"])
    getElement(id).hidden = !layout || outline?.failure !== undefined;
  if (!layout || !outline) return;
  const { fields, method, hasK, canSelectK } = layout;
  getElement<HTMLInputElement>(`tab-${kind}`).checked = true;
  for (const group of FIELD_GROUPS)
    renderFields(getElement(`${group}-fields`), fields[group], values, FIELD_LISTENER);
  renderColumns(state, outline, layout);

  const isReplaced = values.method !== undefined && values.method !== method.name;
  const description = getElement("method-description");
  description.hidden = kind !== "fit";
  description.textContent = `${isReplaced ? `${values.method} takes one numeric column, so ${method.name} runs. ` : ""}${toSentence(method.description)}`;
  document.getElementById("method")?.setAttribute("aria-describedby", description.id);
  getElement("k-field").hidden = !hasK;
  if (kInput.value !== String(values.k ?? "")) kInput.value = String(values.k ?? "");
  getElement("auto-k-field").hidden = !canSelectK;
  autoKBox.checked = values.k === undefined;
}

/** Shows the k of the result in the empty field, from which the stepper continues. */
export function showSelectedK(k: number | undefined): void {
  kInput.placeholder = String(k ?? "");
}

function renderColumns(
  state: State,
  outline: Outline,
  { offeredColumns, columns, reservedColumns }: Layout,
): void {
  getElement("columns-field").hidden = state.kind === "apply" || state.kind === "distributions";
  getElement("bulk-selection").hidden = offeredColumns.length < MIN_COLUMNS_FOR_BULK_SELECTION;
  if (columnList?.outline !== outline) {
    const labels = offeredColumns.map(({ name, kind }) => {
      const label = createCheckbox(name, (isChecked) => {
        const others = getTickedColumns(getState(), outline).filter((other) => other !== name);
        updateState({ columns: isChecked ? [...others, name] : others });
      });
      if (kind !== "number") label.append(createElement("small", { ariaHidden: "true" }, kind));
      return label;
    });
    columnList = { outline, labels };
    reconcileChildren(getElement("columns"), labels);
  }
  const used = new Set(columns);
  for (const [index, { name }] of offeredColumns.entries())
    Object.assign(getCheckbox(columnList.labels[index]), {
      checked: used.has(name),
      disabled: reservedColumns.includes(name),
    });
}
