/**
 * A segment of a message. Each interface renders the object parts in its own syntax: `{ option: "k", value: 3 }` is
 * `k: 3` in the library and `-k 3` in the command, and `{ row }` is an index or a line of a file.
 */
export type MessagePart =
  string | { option: string; value?: unknown } | { value: unknown } | { row: number } | { column: string };

/** A note or an error. Code branches on `code`, never on the text. */
export interface Diagnostic {
  /** A stable identifier, such as "K_REDUCED". */
  code: string;
  /** `parts`, rendered in library syntax. */
  message: string;
  parts: MessagePart[];
}

/** How an interface renders each kind of part. An absent function defaults to library syntax. */
export interface MessageSyntax {
  /** `value` is undefined where the message only names the option. */
  formatOption?(name: string, value: unknown): string;
  formatValue?(value: unknown): string;
  /** `row` is a zero-based index into the data. */
  formatRow?(row: number): string;
  formatColumn?(name: string): string;
}

/** What a message template interpolates. Arrays are flattened. */
export type MessageArgument = MessagePart | number | readonly MessageArgument[];

type MessageTemplate<Result> = (strings: TemplateStringsArray, ...args: MessageArgument[]) => Result;

/** Invalid data or options, as opposed to a bug in distcut. The message names the parameter, its value and the remedy. */
export class InputError extends RangeError implements Diagnostic {
  override name = "InputError";
  readonly code: string;
  readonly parts: MessagePart[];

  constructor(diagnostic: Pick<Diagnostic, "code" | "parts"> | string, options?: ErrorOptions) {
    const { code, parts } =
      typeof diagnostic === "string" ? { code: "INVALID_INPUT", parts: [diagnostic] } : diagnostic;
    super(renderMessage({ parts }), options);
    this.code = code;
    this.parts = parts;
  }
}

/** The part for an option's name or, with `value`, for an assignment to it. */
export function option(name: string, value?: unknown): MessagePart {
  return value === undefined ? { option: name } : { option: name, value };
}

/** The part for a caller's value. It holds only data that survives structured cloning. */
export function value(received: unknown): MessagePart {
  const isPrimitive = (item: unknown): boolean => Object(item) !== item && typeof item !== "symbol";
  return (Array.isArray(received) ? received.every(isPrimitive) : isPrimitive(received))
    ? { value: received }
    : formatValue(received);
}

/** A template tag for a message fragment, to be interpolated into another template. */
export function createParts(strings: TemplateStringsArray, ...args: MessageArgument[]): MessagePart[] {
  return (strings.map((text, index) => [text, args[index] ?? ""]) as unknown[])
    .flat(Number.POSITIVE_INFINITY)
    .map((part) => (typeof part === "number" ? String(part) : (part as MessagePart)))
    .filter((part) => part !== "");
}

/** The items with `separator` between them. */
export function joinParts(items: readonly MessageArgument[], separator = ", "): MessageArgument {
  return items.map((item, index) => (index > 0 ? [separator, item] : item));
}

/** A template tag for a note: createDiagnostic("K_REDUCED")`${option("k")} was reduced to ${k}.` */
export function createDiagnostic(code: string): MessageTemplate<Diagnostic> {
  return (strings, ...args) => {
    const parts = createParts(strings, ...args);
    return { code, message: renderMessage({ parts }), parts };
  };
}

/** A template tag for an error: createInputError("INVALID_OPTION")`${option("k")} must be ...; received ${value(k)}.` */
export function createInputError(code: string, options?: ErrorOptions): MessageTemplate<InputError> {
  return (strings, ...args) => new InputError({ code, parts: createParts(strings, ...args) }, options);
}

/** The text of a note or an error in the given syntax. */
export function renderMessage({ parts }: Pick<Diagnostic, "parts">, syntax: MessageSyntax = {}): string {
  const renderPart = (part: MessagePart): string => {
    if (typeof part === "string") return part;
    if ("option" in part) return (syntax.formatOption ?? formatOption)(part.option, part.value);
    if ("row" in part) return syntax.formatRow?.(part.row) ?? `row ${part.row}`;
    if ("column" in part) return (syntax.formatColumn ?? formatValue)(part.column);
    return (syntax.formatValue ?? formatValue)(part.value);
  };
  return parts.map(renderPart).join("");
}

function formatOption(name: string, value: unknown): string {
  return value === undefined ? name : `${name}: ${formatValue(value)}`;
}

/** A caller's value in JavaScript syntax, truncated. */
export function formatValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (!Array.isArray(value)) return Symbol.iterator in value ? "an iterable" : "an object";
  const items = value.slice(0, 6).map((item) => (Array.isArray(item) ? "[…]" : formatValue(item)));
  return `[${items.join(", ")}${value.length > 6 ? ", …" : ""}]`;
}

/** A count with its noun: "1 value", "1,200 values". */
export function formatQuantity(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}
