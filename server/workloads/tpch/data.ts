import { NATIONS, REGIONS } from "./geography";
import { rowMakers, selectRows } from "./rows";

/** SQL that fills the empty schema, the same way every time. Scale 1 is about six million line items. */
export function tpchData(scale: number): string {
  const regions = REGIONS.map((name, key) => `(${key}, '${name}')`);
  const nations = NATIONS.map((name, key) => `(${key}, '${name}', ${Math.floor(key / 5)})`);
  return [
    `INSERT INTO region VALUES ${regions.join(", ")}`,
    `INSERT INTO nation VALUES ${nations.join(", ")}`,
    ...Object.entries(rowMakers(scale)).map(
      ([table, maker]) =>
        `INSERT INTO ${table} ${selectRows(maker, `SELECT generate_series(1, ${maker.keyCount})`, 0)}`,
    ),
    "ANALYZE region, nation, supplier, customer, part, partsupp, orders, lineitem",
  ].join(";\n");
}
