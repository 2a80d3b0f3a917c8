import { seedOf } from "../draws";
import { NATIONS } from "./geography";

export type ScaledTable = "supplier" | "customer" | "part" | "partsupp" | "orders" | "lineitem";

/** How to make a table's rows from a series of keys, `k`. */
export interface RowMaker {
  /** The first column takes `k`. A part has four partsupp rows, and an order up to seven lines. */
  primaryKey: [string, ...string[]];
  /** At first, `k` runs from 1 to this. */
  keyCount: number;
  /** FROM items that follow `k`, `seed` and `wanted`. */
  from?: string;
  /** An expression for each column, in the table's order. */
  columns: Record<string, string>;
}

const oneOf = (salt: string, options: string, seed = "seed"): string =>
  `pick(${seed}, '${salt}', '${options.split(",").join("', '")}')`;
const ifWanted = (wanted: string, otherwise: string): string =>
  `CASE WHEN wanted THEN ${wanted} ELSE ${otherwise} END`;
const numbered = (prefix: string, key: string): string => `'${prefix}#' || lpad(${key}::text, 9, '0')`;
const noise = (length: number): string => `left(md5(seed::text), ${length})`;

const COLOURS =
  "almond,amber,azure,beige,black,blue,brown,coral,cream,cyan,forest,green,grey,ivory,khaki,lemon,lime," +
  "linen,maroon,mint,navy,olive,orange,peach,pink,plum,red,rose,salmon,sky,snow,tan,violet,wheat,white";
const colour = (place: number): string => oneOf(`colour${place}`, COLOURS);

const WANTED_NATIONS = ["CANADA", "FRANCE", "GERMANY", "SAUDI ARABIA"].map((name) => NATIONS.indexOf(name));
// Nations take turns, so that each has a supplier even at the smallest scale.
const NATION = `, LATERAL (SELECT ${ifWanted(`${oneOf("nation", WANTED_NATIONS.join())}::int`, "seed % 25")}) n (nation)`;
const PHONE =
  "concat_ws('-', nation + 10, draw(seed, 'a', 100, 999), draw(seed, 'b', 100, 999), draw(seed, 'c', 1000, 9999))";
const BALANCE = "draw(seed, 'balance', -99999, 999999) / 100.0";
/** Depends on the key alone, so that an order and its lines agree whenever each was made. */
const ORDER_DATE = "(date '1992-01-01' + draw(k, 'ordered', 0, 2405))";
const TODAY = "date '1995-06-17'";
const retailPrice = (part: string): string => `draw(${part}, 'retail', 90000, 210000) / 100.0`;

export function rowMakers(scale: number): Record<ScaledTable, RowMaker> {
  if (!(scale >= 0.0025)) throw new RangeError("The scale must be at least 0.0025: one supplier a nation.");
  const [suppliers, customers, parts, orders] = [10_000, 150_000, 200_000, 1_500_000].map((count) =>
    Math.round(count * scale),
  ) as [number, number, number, number];
  const supplierOf = (part: string, nth: string): string =>
    `(draw(${part}, 'first', 1, ${suppliers}) + ${nth} * draw(${part}, 'step', 1, ${suppliers} / 4)) % ${suppliers} + 1`;

  return {
    supplier: {
      primaryKey: ["s_suppkey"],
      keyCount: suppliers,
      from: NATION,
      columns: {
        s_suppkey: "k",
        s_name: numbered("Supplier", "k"),
        s_address: noise(25),
        s_nationkey: "nation",
        s_phone: PHONE,
        s_acctbal: BALANCE,
        s_comment: `CASE WHEN chance(seed, 'complaint', ${ifWanted("25", "1")})
          THEN 'Customer sent Complaints' ELSE ${noise(32)} END`,
      },
    },
    customer: {
      primaryKey: ["c_custkey"],
      keyCount: customers,
      from: NATION,
      columns: {
        c_custkey: "k",
        c_name: numbered("Customer", "k"),
        c_address: noise(25),
        c_nationkey: "nation",
        c_phone: PHONE,
        c_acctbal: BALANCE,
        c_mktsegment: oneOf("segment", "AUTOMOBILE,BUILDING,FURNITURE,HOUSEHOLD,MACHINERY"),
        c_comment: noise(32),
      },
    },
    part: {
      primaryKey: ["p_partkey"],
      keyCount: parts,
      from: `, LATERAL (SELECT ${ifWanted("2", "draw(seed, 'maker', 1, 5)")}) m (maker)`,
      columns: {
        p_partkey: "k",
        p_name: `concat_ws(' ', ${ifWanted("'forest'", colour(1))}, ${colour(2)}, ${colour(3)})`,
        p_mfgr: "'Manufacturer#' || maker",
        p_brand: `'Brand#' || maker || ${ifWanted("3", "draw(seed, 'brand', 1, 5)")}`,
        p_type: ifWanted(
          oneOf("type", "ECONOMY ANODIZED STEEL,PROMO PLATED BRASS"),
          `concat_ws(' ', ${oneOf("grade", "ECONOMY,LARGE,MEDIUM,PROMO,SMALL,STANDARD")},
            ${oneOf("finish", "ANODIZED,BRUSHED,BURNISHED,PLATED,POLISHED")},
            ${oneOf("metal", "BRASS,COPPER,NICKEL,STEEL,TIN")})`,
        ),
        p_size: ifWanted(`${oneOf("size", "5,15")}::int`, "draw(seed, 'size', 1, 50)"),
        p_container: ifWanted(
          "'MED BOX'",
          `${oneOf("bulk", "JUMBO,LG,MED,SM,WRAP")} || ' ' || ${oneOf("wrap", "BAG,BOX,CAN,CASE,DRUM,JAR,PACK,PKG")}`,
        ),
        p_retailprice: retailPrice("k"),
        p_comment: noise(14),
      },
    },
    partsupp: {
      primaryKey: ["ps_partkey", "ps_suppkey"],
      keyCount: parts,
      from: ", generate_series(0, 3) nth",
      columns: {
        ps_partkey: "k",
        ps_suppkey: supplierOf("k", "nth"),
        ps_availqty: "draw(seed * 4 + nth, 'stock', 1, 9999)",
        ps_supplycost: "draw(seed * 4 + nth, 'cost', 100, 100000) / 100.0",
        ps_comment: noise(32),
      },
    },
    orders: {
      primaryKey: ["o_orderkey"],
      keyCount: orders,
      columns: {
        o_orderkey: "k",
        // Every third customer never orders.
        o_custkey: `3 * draw(seed, 'customer', 1, ${customers} / 3) - draw(seed, 'offset', 1, 2)`,
        o_orderstatus: `CASE WHEN ${ORDER_DATE} >= ${TODAY} THEN 'O' WHEN ${ORDER_DATE} + 121 > ${TODAY} THEN 'P' ELSE 'F' END`,
        o_totalprice: "draw(seed, 'total', 100000, 50000000) / 100.0",
        o_orderdate: ORDER_DATE,
        o_orderpriority: oneOf("priority", "1-URGENT,2-HIGH,3-MEDIUM,4-NOT SPECIFIED,5-LOW"),
        o_clerk: numbered("Clerk", "draw(seed, 'clerk', 1, 1000)"),
        o_shippriority: "0",
        o_comment: `CASE WHEN chance(seed, 'special', 1) THEN 'has special packing requests' ELSE ${noise(32)} END`,
      },
    },
    lineitem: {
      primaryKey: ["l_orderkey", "l_linenumber"],
      keyCount: orders,
      from: `, generate_series(1, draw(seed, 'lines', 1, 7)) line, LATERAL (SELECT seed * 8 + line) l (line_seed),
        LATERAL (SELECT draw(line_seed, 'part', 1, ${parts}),
                        draw(line_seed, 'quantity', ${ifWanted("40", "1")}, 50),
                        ${ORDER_DATE} + draw(line_seed, 'shipped', 1, 121)) d (part, quantity, shipped),
        LATERAL (SELECT shipped + draw(line_seed, 'received', 1, 30)) r (received)`,
      columns: {
        l_orderkey: "k",
        l_partkey: "part",
        l_suppkey: supplierOf("part", "draw(line_seed, 'supplier', 0, 3)"),
        l_linenumber: "line",
        l_quantity: "quantity",
        l_extendedprice: `quantity * ${retailPrice("part")}`,
        l_discount: "draw(line_seed, 'discount', 0, 10) / 100.0",
        l_tax: "draw(line_seed, 'tax', 0, 8) / 100.0",
        l_returnflag: `CASE WHEN received > ${TODAY} THEN 'N' ELSE ${oneOf("returned", "A,R", "line_seed")} END`,
        l_linestatus: `CASE WHEN shipped > ${TODAY} THEN 'O' ELSE 'F' END`,
        l_shipdate: "shipped",
        l_commitdate: `${ORDER_DATE} + draw(line_seed, 'promised', 30, 90)`,
        l_receiptdate: "received",
        l_shipinstruct: oneOf("handling", "COLLECT COD,DELIVER IN PERSON,NONE,TAKE BACK RETURN", "line_seed"),
        l_shipmode: oneOf("mode", "AIR,FOB,MAIL,RAIL,REG AIR,SHIP,TRUCK", "line_seed"),
        l_comment: noise(26),
      },
    },
  };
}

/**
 * The rows for the keys that the query `keys` returns. The initial data (round 0) is uniform. In later
 * rounds half the rows are `wanted`: they take values that the most selective queries ask for, whose
 * answers would otherwise hardly ever change.
 */
export function selectRows({ columns, from = "" }: RowMaker, keys: string, round: number): string {
  const list = Object.entries(columns).map(([name, value]) => `${value} AS ${name}`);
  return `SELECT ${list.join(", ")}
    FROM (${keys}) keys (k), LATERAL (SELECT ${seedOf("k", round)}) s (seed),
      LATERAL (SELECT ${round > 0} AND chance(seed, 'wanted', 50)) w (wanted) ${from}`;
}
