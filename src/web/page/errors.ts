import { renderMessage } from "../../diagnostics/diagnostic.ts";
import type { Failure } from "../protocol.ts";
import { createElement, getElement } from "./dom.ts";
import { PAGE_SYNTAX } from "./labels.ts";

/** The errors that reject the value of the first option that they name. Any other names its remedy. */
const FIELD_ERROR_PATTERN =
  /^(INVALID_(OPTION|K|WEIGHT|TRUTH|FILTER|MODEL)|(MISSING|UNSUPPORTED)_OPTION|CONFLICTING_OPTIONS|ZERO_WEIGHTS)$/;

const fieldMessage = createElement("p", { id: "field-error", className: "field-error", role: "alert" });

/** Shows an invalid value's message beside its field, and any other in place of the result. Either marks the field. */
export function showFailure(failure: Failure): void {
  clearFailure();
  const message = renderMessage(failure, PAGE_SYNTAX);
  const controls = failure.parts.flatMap((part) =>
    typeof part === "object" && "option" in part ? findVisibleControl(part.option) : [],
  );
  // A message may begin with the method whose option is invalid.
  const control = controls.find(({ id }) => id !== "method") ?? controls[0];
  if (control) {
    control.ariaInvalid = "true";
    control.closest("details")?.toggleAttribute("open", true);
  }
  if (control && FIELD_ERROR_PATTERN.test(failure.code)) {
    fieldMessage.textContent = message;
    (control.closest(".pair") ?? control.closest(".field"))?.after(fieldMessage);
    control.setAttribute("aria-errormessage", fieldMessage.id);
    getElement("no-result").hidden = false;
    fieldMessage.scrollIntoView({ block: "nearest" });
  } else {
    Object.assign(getElement("error"), { hidden: false, textContent: message });
    control?.scrollIntoView({ block: "nearest" });
    getElement("error").scrollIntoView({ block: "nearest" });
  }
}

export function clearFailure(): void {
  fieldMessage.remove();
  for (const id of ["error", "no-result"]) getElement(id).hidden = true;
  for (const control of document.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
}

function findVisibleControl(name: string): HTMLElement[] {
  const control = document.getElementById(name);
  return control?.closest("#settings") && !control.closest("[hidden]") ? [control] : [];
}
