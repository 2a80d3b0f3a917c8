import { isDeepStrictEqual } from "node:util";
import { type Node, parseSync, type SelectStmt } from "libpg-query";
import { deparseSync } from "pgsql-deparser";
import { Unsupported } from "../unsupported";
import { as, required, rewrite } from "./tree";

const SOURCE_POSITION = /location$|list_(start|end)$/;

/** Needs libpg-query's loadModule() to have finished, as does everything in this file. */
export function parseSelect(text: string): SelectStmt {
  const statement = parseSync(text).stmts?.[0]?.stmt;
  const bare: Node = JSON.parse(
    JSON.stringify(statement, (key, value) => (SOURCE_POSITION.test(key) ? undefined : value)),
  );
  return required(as("SelectStmt", bare));
}

export function targetsOf(select: SelectStmt): Node[] {
  return (select.targetList ?? []).map((target) => required(as("ResTarget", target)?.val));
}

export function selectOf(targets: Node[], clauses: Partial<SelectStmt> = {}): SelectStmt {
  const targetList = targets.map((val): Node => ({ ResTarget: { val } }));
  return { limitOption: "LIMIT_OPTION_DEFAULT", op: "SETOP_NONE", ...clauses, targetList };
}

/** Builds an expression from SQL in which $1, $2… stand for the given nodes. */
export function expression(template: string, ...nodes: Node[]): Node {
  return rewrite(required(targetsOf(parseSelect(`SELECT ${template}`))[0]), (node) => {
    const parameter = as("ParamRef", node)?.number;
    return parameter ? nodes[parameter - 1] : undefined;
  });
}

/** What a tree means: without empty fields, and with nested ANDs and ORs merged as the parser merges them. */
function meaning(tree: SelectStmt): SelectStmt {
  const canonical = (_: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.length > 0 ? value : undefined;
    const bool = as("BoolExpr", value as Node);
    if (!bool || bool.boolop === "NOT_EXPR") return value;
    const operands = (node: Node): Node[] => {
      const inner = as("BoolExpr", node);
      return inner?.boolop === bool.boolop ? required(inner?.args).flatMap(operands) : [node];
    };
    return { BoolExpr: { ...bool, args: operands(value as Node) } };
  };
  return JSON.parse(JSON.stringify(tree, canonical));
}

const OPERATORS = ["A_Expr", "BoolExpr", "NullTest", "BooleanTest"];

/** The deparser omits some parentheses that an operand needs. A row of one value prints as just those. */
function withParentheses(select: SelectStmt): SelectStmt {
  const enclose = (field: string, value: Node): Node =>
    ["lexpr", "rexpr", "testexpr", "arg"].includes(field) && OPERATORS.some((kind) => kind in value)
      ? { RowExpr: { args: [value], row_format: "COERCE_IMPLICIT_CAST" } }
      : value;
  return JSON.parse(JSON.stringify(select), enclose);
}

/** The deparser gets some syntax silently wrong, so what it prints is parsed again and compared. */
export function printSelect(select: SelectStmt): string {
  let text = "";
  try {
    const meant = meaning(select);
    text = deparseSync({ SelectStmt: withParentheses(meant) }, { pretty: false });
    if (isDeepStrictEqual(meaning(parseSelect(text)), meant)) return text;
  } catch {
    // Reported below, like a wrong rendering.
  }
  throw new Unsupported(`it uses syntax that Tidemark cannot rewrite faithfully: ${text.slice(0, 200)}`);
}

export function printExpression(node: Node): string {
  return `(${printSelect(selectOf([node])).slice("SELECT ".length)})`;
}
