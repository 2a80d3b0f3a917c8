import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../../database/connect";
import { worstViewIds } from "../rankings";
import { type Edge, edgesInto, edgesOutOf } from "./edges";
import { describeNodes, type GraphNode } from "./nodes";

export interface Graph {
  nodes: GraphNode[];
  edges: Edge[];
  /** The relation whose neighbourhood this is; null for the whole graph. */
  focus: number | null;
  /** Whether there are too many views to draw them all. */
  isLarge: boolean;
  /** Neighbours that did not fit. */
  leftOut: number;
}

const MOST_DRAWN_WHOLE = 30;
const MOST_EACH_WAY = 30;

/** Tidemark's views and the native ones. */
const allViews = sql`(SELECT relation::oid AS oid FROM tidemark.mviews
                      UNION ALL SELECT oid FROM pg_catalog.pg_class WHERE relkind = 'm') AS views`;

async function selectOids(db: Executor, query: SQL): Promise<number[]> {
  return (await queryRows<{ oid: number }>(db, query)).map(({ oid }) => oid);
}

/** The relation of that name or, failing that, the shortest name that has the text in it. */
async function findFocus(db: Executor, text: string): Promise<number | undefined> {
  const [oid] = await selectOids(
    db,
    sql`SELECT c.oid::bigint FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace,
               format('%I.%I', n.nspname, c.relname) AS name
        WHERE (c.relkind IN ('r', 'p', 'f', 'm') AND n.nspname !~ '^(pg_|(tidemark|information_schema)$)'
               OR c.relkind = 'v' AND c.oid IN (SELECT relation::oid FROM tidemark.mviews))
          AND strpos(lower(name), lower(${text}::text)) > 0
        ORDER BY name <> ${text}::text, length(name), name LIMIT 1`,
  );
  return oid;
}

/** Goes out from a relation one way, nearest first, until enough have been found. */
async function spread(db: Executor, focus: number, towards: keyof Edge): Promise<[number[], number]> {
  const found = new Set<number>();
  for (let frontier = [focus]; frontier.length > 0;) {
    const edges = await (towards === "input" ? edgesInto : edgesOutOf)(db, frontier);
    frontier = [...new Set(edges.map((edge) => edge[towards]))].filter((oid) => !found.has(oid));
    for (const oid of frontier) found.add(oid);
    if (found.size > MOST_EACH_WAY) break;
  }
  return [[...found].slice(0, MOST_EACH_WAY), Math.max(0, found.size - MOST_EACH_WAY)];
}

async function draw(db: Executor, oids: number[]): Promise<Pick<Graph, "nodes" | "edges">> {
  const nodes = await describeNodes(db, oids);
  const isDrawn = (oid: number): boolean => nodes.some((node) => node.oid === oid);
  const edges = (await edgesInto(db, oids)).filter(({ input, reader }) => isDrawn(input) && isDrawn(reader));
  return { nodes, edges };
}

async function worstView(db: Executor): Promise<number | undefined> {
  const [oid] = await selectOids(
    db,
    sql`SELECT relation::oid::bigint AS oid
        FROM unnest(${`{${await worstViewIds(db, MOST_DRAWN_WHOLE)}}`}::integer[]) WITH ORDINALITY AS worst (id, place),
             tidemark.view_relation(id) AS relation
        WHERE relation IS NOT NULL ORDER BY place LIMIT 1`,
  );
  return oid;
}

/** All of a small graph. Of a large one, or when asked, what one relation reads and what reads it. */
export async function readGraph(db: Executor, { focus: text }: { focus?: string }): Promise<Graph> {
  const views = await selectOids(
    db,
    sql`SELECT oid::bigint FROM ${allViews} LIMIT ${MOST_DRAWN_WHOLE + 1}::integer`,
  );
  const isLarge = views.length > MOST_DRAWN_WHOLE;
  const wanted = text?.trim();
  if (!wanted && !isLarge) {
    const inputs = (await edgesInto(db, views)).map(({ input }) => input);
    return { ...(await draw(db, [...new Set([...views, ...inputs])])), focus: null, isLarge, leftOut: 0 };
  }
  const focus = wanted ? await findFocus(db, wanted) : ((await worstView(db)) ?? views[0]);
  if (focus === undefined) return { nodes: [], edges: [], focus: null, isLarge, leftOut: 0 };
  const [inputs, moreInputs] = await spread(db, focus, "input");
  const [readers, moreReaders] = await spread(db, focus, "reader");
  return {
    ...(await draw(db, [focus, ...inputs, ...readers])),
    focus,
    isLarge,
    leftOut: moreInputs + moreReaders,
  };
}
