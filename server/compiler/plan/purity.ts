import type { DefinitionFacts, Routine } from "../facts";
import { findAll, nameParts } from "../syntax/tree";
import { Unsupported } from "../unsupported";

const CLOCK_FUNCTIONS = ["now", "transaction_timestamp"];
const CLOCK_KEYWORDS = /^SVFOP_(CURRENT_(DATE|TIME)|LOCALTIME)/;

/** STABLE built-ins whose result depends on nothing but their arguments and the settings that a view pins. */
const SETTINGS_ONLY = [
  /^(date|time|timetz|timestamp|timestamptz|timezone|date_trunc|date_part|extract|date_add|date_subtract)$/,
  /^(make_timestamptz|overlaps|in_range|generate_series|to_char|to_date|to_timestamp|to_number)$/,
  /^(date|timestamp|timestamptz|interval)_(eq|ne|lt|le|gt|ge|cmp|pl|mi)(_\w+)?$/,
  /^(concat|concat_ws|format|anytextcat|textanycat|quote_literal|quote_nullable|array_to_string)$/,
  /^(to_jsonb?|row_to_json|array_to_json|jsonb?_build_\w+|jsonb?_\w*agg\w*|jsonb?_to_record(set)?)$/,
  /^(jsonb?_populate_record(set)?|jsonb_path_\w+_tz|money|numeric|convert|convert_(from|to)|length|xml)$/,
  /^(jsonb?_to_tsvector|to_tsvector|(to|plainto|phraseto|websearch_to)_tsquery|ts_headline|ts_match_t[tq])$/,
];

/** With one argument, age() counts from today. */
function readsClock({ name, signature }: Routine): boolean {
  return CLOCK_FUNCTIONS.includes(name) || (name === "age" && /^age\(timestamp[^,]*$/.test(signature));
}

/** The probe has already vetted functions outside pg_catalog. */
export function requirePure({ routines, mayPrintNames }: DefinitionFacts, query: unknown): void {
  for (const routine of routines) {
    if (routine.isOverloadedOnDomain)
      throw new Unsupported(`function ${routine.signature} is overloaded on a domain`);
    if (!routine.isBuiltIn || routine.volatility === "immutable" || readsClock(routine)) continue;
    if (routine.volatility === "volatile") throw new Unsupported(`function ${routine.signature} is VOLATILE`);
    if (!SETTINGS_ONLY.some((pattern) => pattern.test(routine.name))) {
      throw new Unsupported(`function ${routine.signature} can change its result with no change to a table`);
    }
  }
  const session = findAll("SQLValueFunction", query).find(({ op }) => !CLOCK_KEYWORDS.test(op ?? ""));
  if (session) throw new Unsupported(`${session.op?.replace("SVFOP_", "")} depends on the session`);
  const catalogCast = findAll("TypeCast", query).find(({ typeName, arg }) => {
    const type = nameParts(typeName?.names).at(-1) ?? "";
    return /^reg(class|type|proc|procedure|role|namespace)$/.test(type) && !(arg && "A_Const" in arg);
  });
  if (catalogCast || mayPrintNames) throw new Unsupported("it looks up names in the system catalog");
}

export function mentionsClock(tree: unknown): boolean {
  return (
    findAll("SQLValueFunction", tree).length > 0 ||
    findAll("FuncCall", tree).some(({ funcname, args }) => {
      const name = nameParts(funcname).at(-1) ?? "";
      return (CLOCK_FUNCTIONS.includes(name) && !args) || (name === "age" && args?.length === 1);
    })
  );
}
