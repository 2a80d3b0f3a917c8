import type { Node, SelectStmt, TypeName } from "libpg-query";
import type { DefinitionFacts } from "../facts";
import { expression } from "../syntax/text";
import { as, findAll, nameParts, required, rewrite, rewriteChildren } from "../syntax/tree";
import { mentionsClock } from "./purity";

const JSON_TO_RECORD = /^jsonb?_(to|populate)_record(set)?$/;

/** The clock itself, cut or shifted, as in (now() - interval '1 day')::date. It must stay recognisable. */
function isClock(value: Node): boolean {
  const texts = findAll("TypeCast", value).filter(({ typeName }) => /text|char/.test(lastName(typeName)));
  return mentionsClock(value) && findAll("ColumnRef", value).length === 0 && texts.length === 0;
}

const lastName = (type: TypeName | undefined): string => nameParts(type?.names).at(-1) ?? "";

/** Puts tidemark.fixed_time() around whatever a query may read as a date or time from text. */
export function guardClockText({ timesFromText }: DefinitionFacts, select: SelectStmt): SelectStmt {
  if (timesFromText.length === 0) return select;
  const isTime = (type: TypeName | undefined): boolean => timesFromText.includes(lastName(type));
  const guard = (value: Node): Node => expression("tidemark.fixed_time($1)", rewrite(value, replace));
  const replace = (node: Node): Node | undefined => {
    const cast = as("TypeCast", node);
    if (cast?.arg && isTime(cast.typeName) && !as("A_Const", cast.arg) && !isClock(cast.arg)) {
      return { TypeCast: { ...cast, arg: guard(cast.arg) } };
    }
    const call = as("FuncCall", node);
    const [, verb] = JSON_TO_RECORD.exec(nameParts(call?.funcname).at(-1) ?? "") ?? [];
    if (call && verb) {
      const jsonAt = verb === "to" ? 0 : 1;
      const args = call.args?.map((arg, index) => (index === jsonAt ? guard(arg) : rewrite(arg, replace)));
      return { FuncCall: { ...call, args } };
    }
    const query = as("JsonFuncExpr", node);
    if (query && isTime(query.output?.typeName)) {
      const context_item = { ...query.context_item, raw_expr: guard(required(query.context_item?.raw_expr)) };
      return { JsonFuncExpr: { ...rewriteChildren(query, replace), context_item } };
    }
    return undefined;
  };
  return rewrite(select, replace);
}
