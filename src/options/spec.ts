import { formatValue } from "../diagnostics/diagnostic.ts";

/** The test of an option's value. */
export interface OptionRule<Value = unknown> {
  isValid(value: unknown): value is Value;
  /** What passes the test, as in "k must be ...": "a number > 1". */
  expected: string;
}

/** An option that interfaces expose. Flags, form fields, help and the option types derive from it. */
export interface OptionSpec<Value = unknown> extends OptionRule<Value> {
  /** One line, without a final period. Interfaces read it from `ALL_OPTION_SPECS`, and omit an option without one. */
  help?: string;
  /** How an interface parses the value. "custom" needs a parser of the interface's own. */
  type: OptionType;
  /** The values of an "enum", or the keywords that another type also accepts. */
  choices?: readonly string[];
  conflictsWith?: readonly string[];
  /** Whether the method cannot run without the option. */
  isRequired?: boolean;
  /** Whether the option disables the selection of k. */
  requiresFixedK?: boolean;
  /** The k that the value implies, if any. */
  getImpliedK?(value: Value): number | undefined;
}

export type OptionType =
  "number" | "integer" | "fraction" | "boolean" | "enum" | "string" | "numberList" | "columnList" | "custom";

/** A spec for each property of `Options`. */
export type OptionSpecs<Options = Record<string, unknown>> = {
  [Name in keyof Options]-?: OptionSpec<Exclude<Options[Name], undefined>>;
};

/** The options object that a table of rules or specs accepts. */
export type OptionValues<Rules> = {
  [Name in keyof Rules]?: Rules[Name] extends { isValid(value: unknown): value is infer Value }
    ? Value
    : never;
};

/** Whether `value` is an array or a typed array whose items all pass `isItem`. */
export function isValidList<Item = number>(
  value: unknown,
  isItem: (item: unknown) => boolean,
): value is Item[] {
  return (Array.isArray(value) || ArrayBuffer.isView(value)) && Array.from(value as unknown[]).every(isItem);
}

/** A rule from a plain predicate. */
export function createRule<Value>(expected: string, isValid: (value: unknown) => boolean): OptionRule<Value> {
  return { expected, isValid: isValid as OptionRule<Value>["isValid"] };
}

export function createBooleanSpec(help?: string): OptionSpec<boolean> {
  return { type: "boolean", help, ...createRule("true or false", (value) => typeof value === "boolean") };
}

export function createEnumSpec<const Choice extends string>(
  choices: readonly Choice[],
  help?: string,
): OptionSpec<Choice> {
  const expected = `one of ${choices.map(formatValue).join(", ")}`;
  return {
    type: "enum",
    choices,
    help,
    ...createRule(expected, (value) => choices.includes(value as Choice)),
  };
}

/** An integer >= `min`. */
export function createIntegerSpec(min: number, help?: string): OptionSpec<number> {
  const isValid = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= min;
  return { type: "integer", help, ...createRule(`an integer >= ${min}`, isValid) };
}

/** A finite number > `exclusiveMin`, or any finite number if that is undefined. */
export function createNumberSpec(exclusiveMin: number | undefined, help?: string): OptionSpec<number> {
  const expected = exclusiveMin === undefined ? "a finite number" : `a number > ${exclusiveMin}`;
  const isValid = (value: unknown): boolean =>
    Number.isFinite(value) && (value as number) > (exclusiveMin ?? Number.NEGATIVE_INFINITY);
  return { type: "number", help, ...createRule(expected, isValid) };
}
