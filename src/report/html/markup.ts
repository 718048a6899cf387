/** HTML that is known to be safe. Anything else that goes into {@link html} is escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A template argument. `false` and `undefined` render as nothing, for conditional parts. */
export type HtmlContent = Markup | string | number | false | undefined | readonly HtmlContent[];

/** A template tag that escapes every argument except `Markup`. */
export function html(parts: TemplateStringsArray, ...values: HtmlContent[]): Markup {
  return new Markup(parts.map((part, index) => part + renderContent(values[index])).join(""));
}

function renderContent(content: HtmlContent): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(renderContent).join("");
  if (content === false || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
