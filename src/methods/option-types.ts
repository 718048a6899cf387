// The public option types, derived from the registries. This file has no runtime code.
import type { CommonOptions, Distribution, PreprocessingOptions } from "../options/fit-options.ts";
import type { OptionValues } from "../options/spec.ts";
import type { BREAK_METHODS } from "./breaks-registry.ts";
import type { Registry } from "./registry.ts";

type VariantOptions<Method, Key> = Key extends keyof Method
  ? NonNullable<Method[Key]> extends { options: infer Specs }
    ? OptionValues<Specs>
    : unknown
  : unknown;

/** The options of either variant of a method. */
type OwnOptions<Method> = VariantOptions<Method, "univariate"> & VariantOptions<Method, "multivariate">;

type OwnOptionName<Methods> = { [Name in keyof Methods]: keyof OwnOptions<Methods[Name]> }[keyof Methods];

/** How a caller selects the method `Name`. The default method needs no name, and `cuts` implies "manual". */
type MethodSelector<Name, DefaultName> = Name extends "custom"
  ? { method: Distribution }
  : Name extends "manual"
    ? { method?: Name; cuts: readonly number[] }
    : Name extends DefaultName
      ? { method?: Name }
      : { method: Name };

/** A union with one member for each of `Names`, which allows only that method's options. */
type MethodOptions<Methods, Names extends keyof Methods, DefaultName> = {
  [Name in Names]: MethodSelector<Name, DefaultName> &
    OwnOptions<Methods[Name]> & {
      [Other in Exclude<OwnOptionName<Registry>, keyof OwnOptions<Methods[Name]>>]?: undefined;
    };
}[Names];

type CutMethodName =
  | { [Name in keyof Registry]: Registry[Name] extends { univariate: object } ? Name : never }[keyof Registry]
  | "fuzzy";

/** The property names of object rows, or the keys of an object of columns. Any string if they are not known. */
export type ColumnName<Input> = Input extends { getChild: unknown }
  ? string
  : Input extends Iterable<infer Row>
    ? NonNullable<Row> extends ArrayLike<unknown> | number | bigint | Date
      ? string
      : KeyName<NonNullable<Row>>
    : KeyName<Input>;

type KeyName<Value> = Value extends unknown
  ? [keyof Value] extends [never]
    ? string
    : keyof Value & string
  : never;

/** The type of the rows that an accessor function receives. */
export type RowOf<Input> = Input extends Iterable<infer Row> ? NonNullable<Row> : never;

/** The options of `cluster`. Each method allows only its own. */
export type ClusterOptions<Name extends string = string, Row = never> = CommonOptions<Name, Row> &
  PreprocessingOptions<Name> &
  MethodOptions<Registry, keyof Registry, "auto">;

/** The options of the methods that give cuts on one column. */
export type CutOptions = CommonOptions &
  Pick<PreprocessingOptions, "transform"> &
  MethodOptions<Registry, CutMethodName, "auto">;

/** The options of `breaks`. */
export type BreaksOptions<Name extends string = string, Row = never> = CommonOptions<Name, Row> & {
  k?: number;
} & MethodOptions<typeof BREAK_METHODS, keyof typeof BREAK_METHODS, "kmeans">;

/** Rejects a literal column name that `Input` lacks. A name of type `string` cannot be checked, and passes. */
export type ColumnNameCheck<Input, Name extends string> = string extends Name
  ? unknown
  : [Name] extends [ColumnName<Input>]
    ? unknown
    : CommonOptions<ColumnName<Input>, RowOf<Input>> &
        PreprocessingOptions<ColumnName<Input>> & { by?: ColumnName<Input> };

/** The options of `cluster` on data of type `Input`. */
export type ClusterOptionsFor<Input, Name extends string> = ClusterOptions<Name, RowOf<Input>> &
  NoInfer<ColumnNameCheck<Input, Name>>;
