import { getElement } from "./dom.ts";
import { getState, openFile } from "./state.ts";

/** Opens each file that is chosen, or dropped anywhere on the page. */
export function listenForFiles(): void {
  const picker = getElement<HTMLInputElement>("file");
  const dropError = getElement("drop-error");
  const acceptFile = (file: File | undefined): void => {
    dropError.hidden = true;
    if (file) openFile(file);
  };
  for (const id of ["open", "open-another"]) getElement(id).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    acceptFile(picker.files?.[0]);
    // Otherwise choosing the same file again, after it has been edited, would fire no event.
    picker.value = "";
  });

  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dragging");
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || classList.remove("dragging"));
  addEventListener("drop", (event) => {
    classList.remove("dragging");
    const item = [...(event.dataTransfer?.items ?? [])].find(({ kind }) => kind === "file");
    if (!item) return;
    event.preventDefault();
    if (item.webkitGetAsEntry()?.isDirectory) dropError.hidden = false;
    else acceptFile(item.getAsFile() ?? undefined);
  });
  addEventListener("input", () => {
    dropError.hidden = true;
  });

  // An example can be restored from the URL; a local file cannot.
  addEventListener("beforeunload", (event) => {
    const { source } = getState();
    if (source && source.exampleId === undefined) event.preventDefault();
  });
}
