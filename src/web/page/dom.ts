import { type HtmlContent, html } from "../../report/html/markup.ts";

/** Some browsers read a download's URL only after the user has chosen a directory. */
const OBJECT_URL_LIFETIME_MS = 60_000;

/** An element of index.html. */
export function getElement<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The only way that markup enters the page. */
export function setMarkup(element: HTMLElement, content: HtmlContent): void {
  element.innerHTML = html`${content}`.text;
}

/** Sets an element's children without moving those already in order, so that they keep the focus. */
export function reconcileChildren(parent: HTMLElement, children: HTMLElement[]): void {
  const retained = new Set<Element>(children);
  for (const child of [...parent.children]) if (!retained.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export function downloadFile(file: File): void {
  const link = createElement("a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), OBJECT_URL_LIFETIME_MS);
}
