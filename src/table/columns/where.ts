import { createInputError, formatValue, option, value } from "../../diagnostics/diagnostic.ts";

export interface Comparison {
  operator: "=" | "!=" | "<" | "<=" | ">" | ">=";
  /** As the user typed it. */
  column: string;
  value: string;
}

export type Filter = Comparison | { operator: "and" | "or"; operands: Filter[] };

const QUOTED = `"(?:[^"]|"")*"|'(?:[^']|'')*'`;
const OPERATOR = String.raw`[<>!=]=|<>|[<>=]|\s(?:not\s+)?in\s*\(`;
const CONJUNCTION = String.raw`\s+(?:and|or)\s|\s*(?:&&|\|\|)`;
const COLUMN = String.raw`${QUOTED}|\x60[^\x60]*\x60|(?:(?!${OPERATOR}).)+`;
const MAX_NESTING_DEPTH = 50;
const OPERATOR_ALIASES: Record<string, string> = { "==": "=", "<>": "!=" };

/**
 * Parses conditions such as `year >= 2020 and (country in (DE, FR) or name != "Euro area")`. A name or a value needs
 * quotes only if it contains an operator, a conjunction or a parenthesis. All conditions of a list must hold.
 */
export function parseWhere(where: string | readonly string[]): Filter {
  return { operator: "and", operands: [where].flat().map(parseCondition) };
}

function parseCondition(text: string): Filter {
  let offset = 0;
  const accept = (pattern: string): string | undefined => {
    const expression = new RegExp(`\\s*?(?:${pattern})`, "iy");
    expression.lastIndex = offset;
    const token = expression.exec(text)?.[0];
    offset += token?.length ?? 0;
    return token?.trim();
  };
  const expect = (pattern: string, description: string): string => {
    const token = accept(pattern);
    if (token) return token;
    const found = text.slice(offset).trim();
    throw createInputError(
      "INVALID_FILTER",
    )`${option("where")} expected ${description} at ${found ? formatValue(found) : "the end"}; received ${value(text)}. Write a condition such as year >= 2020 and country != "Euro area".`;
  };
  const expectText = (pattern: string, description: string): string => {
    accept(String.raw`\s+`);
    const token = expect(pattern, description);
    const isQuoted = /^(["'`]).*\1$/s.test(token);
    return isQuoted ? token.slice(1, -1).replaceAll(token[0].repeat(2), token[0]) : token;
  };

  function parseComparison(): Filter {
    const column = expectText(COLUMN, "a column");
    const operator = expect(OPERATOR, "one of = != < <= > >= in");
    if (!operator.endsWith("(")) {
      const pattern = String.raw`${QUOTED}|(?!["'])(?:\([^()]*\)|(?!${CONJUNCTION})[^()<>=])+`;
      const normalized = (OPERATOR_ALIASES[operator] ?? operator) as Comparison["operator"];
      return { operator: normalized, column, value: expectText(pattern, "a value") };
    }
    const isNegated = /^not/i.test(operator);
    const operands: Comparison[] = [];
    do
      operands.push({
        operator: isNegated ? "!=" : "=",
        column,
        value: expectText(`${QUOTED}|[^,)]+`, "a value"),
      });
    while (accept(","));
    expect(String.raw`\)`, '")"');
    return { operator: isNegated ? "and" : "or", operands };
  }

  function parseOperand(depth: number): Filter {
    if (depth === MAX_NESTING_DEPTH || !accept(String.raw`\(`)) return parseComparison();
    const filter = parseSequence("or", depth + 1);
    expect(String.raw`\)`, '")"');
    return filter;
  }

  function parseSequence(operator: "and" | "or", depth: number): Filter {
    const operands: Filter[] = [];
    do operands.push(operator === "or" ? parseSequence("and", depth) : parseOperand(depth));
    while (accept(operator === "or" ? String.raw`or\b|\|\|` : String.raw`and\b|&&`));
    return operands.length === 1 ? operands[0] : { operator, operands };
  }

  const filter = parseSequence("or", 0);
  if (text.slice(offset).trim() !== "") expect("(?!)", '"and" or "or"');
  return filter;
}

export function listComparisons(filter: Filter): Comparison[] {
  return "operands" in filter ? filter.operands.flatMap(listComparisons) : [filter];
}
