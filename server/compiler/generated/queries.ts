import type { Dice } from "../../testing/dice";
import { aggregate, condition, plainValue, type Reach, someType, value, windowCall } from "./expressions";
import { type Column, literal, type Relation, TYPES, type Type } from "./schema";

interface FromClause {
  text: string;
  columns: Column[];
}

export function outputsOf(types: Type[]): Column[] {
  return types.map((type, index) => ({ name: `a${index}`, type }));
}

/** Writes one query whose answer SQL does not leave open. */
export class QueryWriter {
  private aliases = 0;
  private subqueriesLeft: number;

  constructor(
    private readonly dice: Dice,
    private relations: Relation[],
  ) {
    this.subqueriesLeft = dice.between(0, 4);
  }

  someTypes(): Type[] {
    return ["int", ...this.dice.times(1, 3, () => (this.dice.chance(40) ? "int" : this.dice.pick(TYPES)))];
  }

  query(types: Type[], outer: Column[] = []): string {
    const { dice } = this;
    const select = (): string => this.select(types, outer);
    const nested = (write: () => string) => (): string => (this.mayNest() ? write() : select());
    const operator = `${dice.pick(["UNION", "UNION", "INTERSECT", "EXCEPT", "EXCEPT"])} ${dice.pick(["", "ALL"])}`;
    const order = `ORDER BY ${types.map((_, index) => `${index + 1} ${dice.pick(["", "DESC", "NULLS FIRST"])}`).join(", ")}`;
    return dice.oneOf(
      [14, select],
      [3, nested(() => `(${this.query(types, outer)}) ${operator} (${this.query(types, outer)})`)],
      [3, nested(() => this.withCte(types, outer))],
      [2, () => `${select()} ${order} LIMIT ${dice.between(1, 4)} OFFSET ${dice.pick([0, 0, 1])}`],
      [1, () => `${select()} ${order}`],
    );
  }

  private mayNest(): boolean {
    return this.subqueriesLeft-- > 0;
  }

  private alias(): string {
    return `r${++this.aliases}`;
  }

  private reach(columns: Column[]): Reach {
    return {
      dice: this.dice,
      columns,
      subquery: (types, outer, isScalar) => {
        if (!this.mayNest()) return undefined;
        if (!isScalar) return this.query(types, outer);
        return this.dice.chance(70)
          ? this.select(types, outer, true)
          : `${this.select(types, outer)} ORDER BY 1 LIMIT 1`;
      },
    };
  }

  private withCte(types: Type[], outer: Column[]): string {
    const own = this.someTypes();
    const cte = { name: this.alias(), columns: outputsOf(own) };
    const definition = this.query(own);
    const before = this.relations;
    this.relations = [...before, ...before.map(() => cte)];
    const body = this.select(types, outer);
    this.relations = before;
    return `WITH ${cte.name} AS (${definition}) ${body}`;
  }

  private item(lateral: Column[]): FromClause {
    const { dice } = this;
    const alias = this.alias();
    const named = (source: string, columns: Column[]): FromClause => ({
      text: `${source} AS ${alias} (${columns.map(({ name }) => name).join(", ")})`,
      columns: columns.map(({ name, type }) => ({ name: `${alias}.${name}`, type })),
    });
    const relation = (): FromClause => {
      const { name, columns } = dice.pick(this.relations);
      return named(name, columns);
    };
    const types = this.someTypes();
    const subquery = (keyword: string, outer: Column[]) => (): FromClause =>
      this.mayNest() ? named(`${keyword}(${this.query(types, outer)})`, outputsOf(types)) : relation();
    const rows = dice.times(1, 3, () => `(${types.map((type) => literal(dice, type)).join(", ")})`);
    const number = (): string => plainValue(this.reach(lateral), "int");
    const call = dice.pick([
      `generate_series(0, ${number()} % 3)`,
      `unnest(ARRAY[${number()}, ${number()}])`,
    ]);
    return dice.oneOf(
      [14, relation],
      [7, subquery("", [])],
      [lateral.length > 0 ? 4 : 0, subquery("LATERAL ", lateral)],
      [1, () => named(`(VALUES ${rows.join(", ")})`, outputsOf(types))],
      [1, () => named("(SELECT 1, now() - interval '200 ms')", outputsOf(["int", "timestamptz"]))],
      [1, () => named(call, outputsOf(["int"]))],
    );
  }

  /** An equality between two sets of columns, mostly, since that is what joins are made of. */
  private link(left: Column[], right: Column[], operators = ["=", "=", "=", "=", "=", "<", "<>"]): string {
    const type = this.dice.chance(75) ? "int" : someType(this.reach(right));
    const shared = left.some((column) => column.type === type) ? type : "int";
    const [first, second] = [left, right].map((side) =>
      (this.dice.chance(15) ? value : plainValue)({ ...this.reach(side), subquery: () => undefined }, shared),
    );
    return `${first} ${this.dice.pick(operators)} ${second}`;
  }

  private from(): FromClause {
    const { dice } = this;
    let joined = this.item([]);
    for (let joins = dice.pick([0, 0, 0, 1, 1, 2]); joins > 0; joins--) {
      const type = dice.pick(["", "", "", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL"]);
      const right = this.item(type === "" || type === "LEFT" ? joined.columns : []);
      const columns = [...joined.columns, ...right.columns];
      const on = [this.link(joined.columns, right.columns, type === "FULL" ? ["="] : undefined)];
      if (dice.chance(25)) on.push(condition(this.reach(dice.pick([columns, right.columns]))));
      joined = { text: `${joined.text} ${type} JOIN ${right.text} ON ${on.join(" AND ")}`, columns };
    }
    return joined;
  }

  private grouped(types: Type[], from: Reach, isOneRow: boolean): [values: string[], clauses: string] {
    const { dice } = this;
    const hasSets = !isOneRow && dice.chance(15);
    // PostgreSQL's own answer is erratic where a grouping set's key folds to a constant.
    const key = (type: Type): Column =>
      hasSets ? dice.pick(from.columns) : { type, name: value(from, type) };
    const keys = isOneRow
      ? []
      : dice.times(hasSets || dice.chance(75) ? 1 : 0, 2, () => key(dice.pick(types)));
    // A subquery above a grouping may mention only keys that are plain columns.
    const above: Reach = {
      ...from,
      columns: [...keys, ...types.map((type) => ({ type, name: aggregate(from, type) }))],
      subquery: (wanted, outer, isScalar) =>
        from.subquery(
          wanted,
          outer.filter(({ name }) => /^\w+\.\w+$/.test(name)),
          isScalar,
        ),
    };
    const names = keys.map(({ name }) => name);
    const values = types.map((type, index) => {
      if (hasSets && type === "int" && dice.chance(30)) return `grouping(${names.join(", ")})`;
      if (isOneRow) return above.columns[index]?.name ?? "";
      const subquery = dice.chance(25) ? above.subquery([type], keys, true) : undefined;
      if (subquery) return `(${subquery})`;
      return dice.chance(10) ? windowCall(above, type) : value(above, type);
    });
    const list = hasSets
      ? `${dice.pick(["ROLLUP", "CUBE"])} (${names.join(", ")})`
      : names.join(", ") || "()";
    return [values, `GROUP BY ${list} ${dice.chance(20) ? `HAVING ${condition(above)}` : ""}`];
  }

  private select(types: Type[], outer: Column[], isOneRow = false): string {
    const { dice } = this;
    const from = this.from();
    const own = this.reach(from.columns);
    const visible = this.reach([...from.columns, ...from.columns, ...outer]);
    const where = [
      ...(outer.length > 0 ? [this.link(outer, from.columns)] : []),
      ...(dice.chance(45) ? [condition(visible)] : []),
    ];
    const write = (start: string, values: string[], end = ""): string =>
      `${start} ${values.map((each, index) => `${each} AS a${index}`).join(", ")} FROM ${from.text} WHERE ${where.join(" AND ") || "true"} ${end}`;
    const values = (): string[] => types.map((type) => value(visible, type));
    const grouped = (): string => write("SELECT", ...this.grouped(types, own, isOneRow));
    const windowed = (): string[] =>
      types.map((type) => (dice.chance(50) ? windowCall(own, type) : value(visible, type)));
    const firstOfEach = (): string => {
      const order = types.map((_, index) => `${index + 1} ${dice.pick(["", "DESC"])}`);
      return `SELECT * FROM (${write("SELECT DISTINCT ON (1)", values(), `ORDER BY ${order.join(", ")}`)}) ${this.alias()}`;
    };
    if (isOneRow) return grouped();
    return dice.oneOf(
      [9, () => write("SELECT", values())],
      [7, grouped],
      [2, () => write("SELECT DISTINCT", values())],
      [2, () => write("SELECT", windowed())],
      [1, firstOfEach],
    );
  }
}
