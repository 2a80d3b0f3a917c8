import { seedOf } from "../draws";
import { NATIONS, REGIONS } from "./geography";
import { type RowMaker, rowMakers, type ScaledTable, selectRows } from "./rows";

export type TpchTable = ScaledTable | "nation" | "region";

export interface TpchChanges {
  /** The scale that the data was made at. */
  scale: number;
  /** 1, 2, 3… Each round changes other rows. */
  round: number;
  /** How many keys of each table are inserted, how many updated and how many deleted; at most a tenth of them. */
  size: number;
  /** All eight unless given. A change to a nation or a supplier reaches many line items. */
  tables?: TpchTable[];
}

function changeRows(table: string, maker: RowMaker, round: number, size: number): string {
  const { primaryKey, keyCount, columns } = maker;
  const [key] = primaryKey;
  const count = Math.min(size, Math.ceil(keyCount / 10));
  // Salted by the count of keys, which an order shares with its lines and a part with its partsupp rows.
  const someKeys = (purpose: string, ofRound: number): string =>
    `SELECT DISTINCT draw(${seedOf("n", ofRound)}, '${purpose} ${keyCount}', 1, ${keyCount})
     FROM generate_series(1, ${count}) n`;
  const returning = Math.floor(count / 2);
  // Keys deleted in the round before come back, since other rows still refer to them.
  const newKeys = `(${someKeys("delete", round - 1)} ORDER BY 1 LIMIT ${round > 1 ? returning : 0})
    UNION SELECT (SELECT max(${key}) FROM ${table}) + generate_series(1, ${round > 1 ? count - returning : count})`;
  const assignments = Object.keys(columns).map((column) => `${column} = fresh.${column}`);
  return `
    INSERT INTO ${table} ${selectRows(maker, newKeys, round)} ON CONFLICT DO NOTHING;
    UPDATE ${table} old SET ${assignments.join(", ")}
    FROM (${selectRows(maker, someKeys("update", round), round)}) fresh
    WHERE ${primaryKey.map((column) => `old.${column} = fresh.${column}`).join(" AND ")};
    DELETE FROM ${table} WHERE ${key} IN (${someKeys("delete", round)})`;
}

/** The queries name nations and regions, so those are only moved about; the ones that come and go are extra. */
function changeGeography(round: number): Record<"nation" | "region", string> {
  const region = REGIONS.length + round;
  const nation = NATIONS.length + round;
  return {
    region: `
      INSERT INTO region VALUES (${region}, 'REGION ${round}');
      UPDATE region SET r_name = CASE r_name WHEN 'AFRICA' THEN 'ASIA' ELSE 'AFRICA' END WHERE r_regionkey = 0;
      DELETE FROM region WHERE r_regionkey = ${region - 1}`,
    nation: `
      INSERT INTO nation VALUES (${nation}, 'NATION ${round}', ${region});
      UPDATE nation SET n_regionkey = (n_regionkey + 1) % ${REGIONS.length}
      WHERE n_nationkey = draw(${round}, 'moved', 0, ${NATIONS.length - 1});
      DELETE FROM nation WHERE n_nationkey = ${nation - 1}`,
  };
}

/** SQL for one round of inserts, updates and deletes, the same every time. */
export function tpchChanges({ scale, round, size, tables }: TpchChanges): string {
  const scaled = Object.entries(rowMakers(scale)).map(([table, maker]) => [
    table,
    changeRows(table, maker, round, size),
  ]);
  return [...Object.entries(changeGeography(round)), ...scaled]
    .filter(([table]) => tables?.includes(table as TpchTable) ?? true)
    .map(([, statements]) => statements)
    .join(";\n");
}
