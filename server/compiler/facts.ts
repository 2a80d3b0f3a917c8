/** What the probe learns from PostgreSQL. The rest of the compiler infers none of it. */

export interface SourceRelation {
  schema: string;
  name: string;
  /** Schema-qualified, and quoted where SQL needs it. */
  sqlName: string;
  /** Whether the search path finds it, in which case definitions print it without its schema. */
  isVisible: boolean;
  kind: "table" | "view" | "materialized view";
  isPartitioned: boolean;
  columns: string[];
  /** The name of each column's base type, if that is built in. */
  types: string[];
  primaryKey: string[];
  estimatedRows: number;
  /** The leading columns of its indexes. */
  indexedColumns: string[];
  /** For a plain view. */
  definition: string | null;
}

export interface Routine {
  name: string;
  signature: string;
  isBuiltIn: boolean;
  kind: "function" | "aggregate" | "window";
  volatility: "immutable" | "stable" | "volatile";
  returnsSet: boolean;
  /** Logs hold base types, for which a call might resolve to another function of its name. */
  isOverloadedOnDomain: boolean;
  /** Any role may call it, and no name in its body is looked up on the caller's search path. */
  isSameForAnyCaller: boolean;
}

export interface DefinitionFacts {
  /** The query as PostgreSQL prints it: names resolved, `*` expanded and literals typed. */
  text: string;
  relations: SourceRelation[];
  routines: Routine[];
  /** The types that it makes from text and that are or hold a date or time, by name. */
  timesFromText: string[];
  /** Whether its result may depend on the session settings that a view pins. */
  readsSettings: boolean;
  /** Whether it may turn a value such as a regclass into text, which a rename would change. */
  mayPrintNames: boolean;
  /** Why no plan could be fast, whatever the query's shape. */
  obstacle: string | null;
}

export interface ColumnType {
  /** With its modifier, and with any domain replaced by its base type. */
  type: string;
  /** As the query returns it. Differs from `type` for a domain. */
  declaredType: string;
  /** A COLLATE clause, or empty. */
  collate: string;
  /** The base type's name if it is built in. */
  builtIn: string | null;
  hasModifier: boolean;
  isFixedLength: boolean;
  /** Values that compare equal are identical, unlike 1.0 and 1.00. */
  equalMeansIdentical: boolean;
  isHashable: boolean;
  /** The type's own equality operator. */
  equals: string;
}
