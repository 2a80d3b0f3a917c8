import type { CaseExpr, Node } from "libpg-query";
import type { Operator } from "../operators";
import { column, renameColumns } from "../syntax/columns";
import { expression, selectOf } from "../syntax/text";
import { as, required, rewrite, treeKey } from "../syntax/tree";
import { compute } from "./build";
import { covers } from "./conditions";
import type { PlanContext } from "./context";
import { isRowLocal } from "./hoist";

/** Rewrites an operand that is evaluated only where `reached` is true, or always if there is no such test. */
type Visit = (operand: Node, reached: Node | undefined) => Node;

function visitCase({ args = [], defresult, ...rest }: CaseExpr, visit: Visit): Node {
  const whens = args.map((node) => required(as("CaseWhen", node)));
  /** Whether the first `count` tests fail, or with `thenPasses` all but the last of them. */
  const reaches = (count: number, thenPasses: boolean): Node => {
    const tests = whens.slice(0, count).map(({ expr }, index): Node => {
      return { CaseWhen: { expr, result: expression(String(thenPasses && index === count - 1)) } };
    });
    return { CaseExpr: { ...rest, args: tests, defresult: expression(String(!thenPasses)) } };
  };
  const visited = whens.map(({ expr, result }, index): Node => {
    const test = visit(required(expr), index > 0 ? reaches(index, false) : undefined);
    return { CaseWhen: { expr: test, result: visit(required(result), reaches(index + 1, true)) } };
  });
  return {
    CaseExpr: {
      ...rest,
      args: visited,
      defresult: defresult && visit(defresult, reaches(whens.length, false)),
    },
  };
}

/** Visits the operands of a CASE, COALESCE, AND or OR. */
function visitConditional(node: Node, visit: Visit): Node | undefined {
  const inTurn = (args: Node[] | undefined, reached: (earlier: Node[]) => Node): Node[] =>
    required(args).map((arg, index, all) => visit(arg, index > 0 ? reached(all.slice(0, index)) : undefined));
  if ("CaseExpr" in node) return visitCase(node.CaseExpr, visit);
  if ("CoalesceExpr" in node) {
    const allNull = (args: Node[]): Node => expression("num_nulls($1) = 1", { CoalesceExpr: { args } });
    return { CoalesceExpr: { args: inTurn(node.CoalesceExpr.args, allNull) } };
  }
  if (!("BoolExpr" in node)) return undefined;
  const { boolop, args } = node.BoolExpr;
  const undecided = (earlier: Node[]): Node =>
    expression(
      boolop === "OR_EXPR" ? "NOT COALESCE($1, false)" : "COALESCE($1, true)",
      earlier.length > 1 ? { BoolExpr: { boolop, args: earlier } } : required(earlier[0]),
    );
  return { BoolExpr: { boolop, args: inTurn(args, undecided) } };
}

/**
 * A correlated subquery is about to be run for every row, though in `CASE WHEN n > 0 THEN (SELECT … / n)`
 * it would fail on some. This moves such a test inside it, and shows it NULLs for the rows that never
 * reached it, so that searches for the rows to run it again cannot fail either.
 */
export function guardSubqueries<Tree>(context: PlanContext, input: Operator, tree: Tree): [Operator, Tree] {
  let operator = input;
  const guarded = new Map<string, Node>();
  const add = (value: Node): string => {
    const [computed, [id]] = compute(context, operator, [value]);
    operator = computed;
    return required(id);
  };
  const guard = (subLink: Node, tests: Node[]): Node => {
    const reached = column(
      add(tests.reduce((outer, test) => expression("CASE WHEN $1 THEN $2 END", outer, test))),
    );
    const masked = context
      .freeColumns(subLink)
      .map((id) => [id, add(expression("CASE WHEN $1 THEN $2 END", reached, column(id)))]);
    // Under names of its own, as a source that is read twice cannot be searched by either condition.
    const copy = rewrite(renameColumns(subLink, Object.fromEntries(masked)), (node) => {
      const source = context.sources.get(as("RangeVar", node)?.relname ?? "");
      return source && context.sourceItem(source);
    });
    const subselect = { SelectStmt: selectOf([copy], { whereClause: reached }) };
    return { SubLink: { subLinkType: "EXPR_SUBLINK", subselect } };
  };
  const isComputable = (node: Node): boolean =>
    covers(context, [input], node) && !context.needsOtherRows(node) && !context.returnsSet(node);

  const under = <Part>(tests: Node[], part: Part): Part =>
    rewrite(part, (node) => {
      if (!("SubLink" in node)) {
        return visitConditional(node, (operand, reached) => {
          if (isRowLocal(operand)) return operand;
          if (!reached) return under(tests, operand);
          // A test that cannot be computed here may itself protect those within it.
          const isUsable = isRowLocal(reached) && isComputable(reached);
          return isUsable ? under([...tests, reached], operand) : operand;
        });
      }
      if (
        tests.length === 0 ||
        isRowLocal(node) ||
        context.freeColumns(node).length === 0 ||
        !isComputable(node)
      )
        return node;
      const key = treeKey([tests, node]);
      guarded.set(key, guarded.get(key) ?? guard(node, tests));
      return guarded.get(key);
    });
  const rewritten = isRowLocal(tree) ? tree : under([], tree);
  return [operator, rewritten];
}
