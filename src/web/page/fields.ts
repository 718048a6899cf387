// The form field for each type of option.
import type { FieldSpec, FormValues } from "../protocol.ts";
import { createElement, reconcileChildren } from "./dom.ts";
import { getLabel } from "./labels.ts";

export interface Field extends Partial<Pick<FieldSpec, "help" | "isRequired">> {
  name: string;
  /** A "menu" offers only its choices. A "text" field suggests them. */
  widget: "checkbox" | "menu" | "checklist" | "text" | "file";
  choices?: readonly string[];
  /** What an empty field means. For a checkbox, "true" or "false". A menu without it has no empty choice. */
  defaultText?: string;
  /** Overrides the state's value. */
  value?: string;
}

export interface FieldListener {
  onValue(name: string, value: FormValues[string]): void;
  onFile(name: string, file: File | undefined): void;
}

interface RenderedField {
  /** The serialized field, without its value. */
  key: string;
  element: HTMLElement;
  setValue(value: FormValues[string] | undefined): void;
}

/** Elements are reused between renders, so that a field keeps its focus and its unfinished text. */
const renderedFields = new Map<string, RenderedField>();

export function renderFields(
  parent: HTMLElement,
  fields: Field[],
  values: FormValues,
  listener: FieldListener,
): void {
  const elements = fields.map(({ value, ...field }) => {
    const key = JSON.stringify(field);
    let rendered = renderedFields.get(field.name);
    if (rendered?.key !== key) {
      rendered = { key, ...createField(field, listener) };
      renderedFields.set(field.name, rendered);
    }
    rendered.setValue(value ?? values[field.name]);
    return rendered.element;
  });
  reconcileChildren(parent, elements);
}

export function createCheckbox(label: string, onChange: (isChecked: boolean) => void): HTMLLabelElement {
  const box = createElement("input", { type: "checkbox", onchange: () => onChange(box.checked) });
  return createElement("label", { className: "check" }, box, createElement("span", {}, label));
}

export function getCheckbox(label: Element): HTMLInputElement {
  return label.firstElementChild as HTMLInputElement;
}

/** Converts an option's one-line help to a sentence. */
export function toSentence(help: string): string {
  return `${help[0].toUpperCase()}${help.slice(1)}.`;
}

function createField(field: Field, listener: FieldListener): Omit<RenderedField, "key"> {
  const { name, widget, help } = field;
  const { control, parts, setValue } = CONTROL_FACTORIES[widget](field, listener);
  control.id = name;
  const element = createElement("div", { className: "field" }, ...parts);
  if (widget !== "checkbox" && widget !== "checklist")
    element.prepend(createElement("label", { htmlFor: name }, getLabel(name)));
  if (help) {
    element.append(createElement("p", { className: "hint", id: `${name}-hint` }, toSentence(help)));
    control.setAttribute("aria-describedby", `${name}-hint`);
  }
  return { element, setValue };
}

type ControlFactory = (
  field: Field,
  listener: FieldListener,
) => { control: HTMLElement; parts: HTMLElement[]; setValue: RenderedField["setValue"] };

const CONTROL_FACTORIES: Record<Field["widget"], ControlFactory> = {
  checkbox({ name, defaultText = "false" }, { onValue }) {
    const label = createCheckbox(getLabel(name), (isChecked) =>
      onValue(name, String(isChecked) === defaultText ? "" : String(isChecked)),
    );
    const control = getCheckbox(label);
    const setValue: RenderedField["setValue"] = (value = defaultText) => {
      control.checked = value === "true";
    };
    return { control, parts: [label], setValue };
  },
  menu({ name, choices = [], defaultText }, { onValue }) {
    const control = createElement("select", { onchange: () => onValue(name, control.value) });
    if (defaultText !== undefined) control.add(new Option(defaultText, ""));
    for (const choice of choices) control.add(new Option(choice, choice));
    const setValue: RenderedField["setValue"] = (value) => {
      control.value = choices.find((choice) => choice === value) ?? "";
    };
    return { control, parts: [control], setValue };
  },
  checklist({ name, choices = [] }, { onValue }) {
    const reportSelection = (): void =>
      onValue(
        name,
        choices.filter((_, index) => getCheckbox(labels[index]).checked),
      );
    const labels = choices.map((choice) => createCheckbox(choice, reportSelection));
    // The list of columns has checkboxes with the same text.
    for (const [index, label] of labels.entries())
      getCheckbox(label).ariaLabel = `${choices[index]}: ${getLabel(name)}`;
    const list = createElement("div", { className: "checklist" }, ...labels);
    const control = createElement("fieldset", {}, createElement("legend", {}, getLabel(name)), list);
    const setValue: RenderedField["setValue"] = (value = []) => {
      const selected = new Set([value].flat());
      for (const [index, label] of labels.entries())
        getCheckbox(label).checked = selected.has(choices[index]);
    };
    return { control, parts: [control], setValue };
  },
  text({ name, choices = [], defaultText = "", isRequired = false }, { onValue }) {
    const control = createElement("input", {
      type: "text",
      placeholder: defaultText,
      required: isRequired,
      autocapitalize: "off",
      spellcheck: false,
      onchange: () => onValue(name, control.value),
    });
    const suggestions = createElement(
      "datalist",
      { id: `${name}-choices` },
      ...choices.map((choice) => new Option(choice)),
    );
    if (choices.length > 0) control.setAttribute("list", suggestions.id);
    let lastValue = "";
    const setValue: RenderedField["setValue"] = (value = "") => {
      if (String(value) !== lastValue) control.value = String(value);
      lastValue = String(value);
    };
    return { control, parts: [control, suggestions], setValue };
  },
  file({ name }, { onFile }) {
    const control = createElement("input", {
      type: "file",
      onchange: () => onFile(name, control.files?.[0]),
    });
    const removeButton = createElement("button", { type: "button", className: "remove-file" });
    removeButton.addEventListener("click", () => {
      onFile(name, undefined);
      control.focus();
    });
    // A script cannot fill a file input, so the button shows the name instead.
    const setValue: RenderedField["setValue"] = (fileName) => {
      const hadFocus = document.activeElement === control;
      control.value = "";
      control.hidden = Boolean(fileName);
      Object.assign(removeButton, { hidden: !fileName, textContent: `Remove ${fileName}` });
      if (hadFocus && fileName) removeButton.focus();
    };
    return { control, parts: [control, removeButton], setValue };
  },
};
