import { runOnce, type TestDatabase, testDatabase } from "../../testing/database";
import { postgresProgram } from "../../testing/programs";

export const ORDERS = `
  CREATE TABLE orders (id int PRIMARY KEY, region varchar(10), amount numeric(10, 2), note text);
  INSERT INTO orders SELECT n, (ARRAY['north', 'south', 'east'])[n % 3 + 1], n, 'note ' || n FROM generate_series(1, 30) n;`;
export const TOTALS = "SELECT region, sum(amount) AS total, count(*) AS orders FROM orders GROUP BY region";
export const SOME_WRITES = `
  INSERT INTO orders SELECT max(id) + 1, 'west', 7, 'new' FROM orders;
  UPDATE orders SET amount = amount + 1 WHERE id % 4 = 0; DELETE FROM orders WHERE id = (SELECT min(id) FROM orders);`;

/** Orders, and the native view `totals` with a unique index. */
export async function withTotals(options?: Parameters<typeof testDatabase>[0]): Promise<TestDatabase> {
  const database = await testDatabase(options);
  await database.run(
    `${ORDERS} CREATE MATERIALIZED VIEW totals AS ${TOTALS}; CREATE UNIQUE INDEX totals_key ON totals (region)`,
  );
  return database;
}

/** `pg_dump -s`, less the key that it draws at random. */
export async function schemaDump({ urlFor }: TestDatabase, ...options: string[]): Promise<string> {
  const dump = await postgresProgram("pg_dump", ["-s", ...options, urlFor("postgres")]);
  return dump.replace(/^\\(un)?restrict .*$/gm, "");
}

/** A role of which `dba` is a member, and that may create in schema public. */
export async function lesserRole(database: TestDatabase): Promise<string> {
  const role = await database.createRole();
  await runOnce(
    database.urlFor("postgres"),
    `GRANT ${role} TO dba; GRANT CREATE ON SCHEMA public TO ${role}`,
  );
  return role;
}

export const ODD = `"Säles; ""Q1"" 🙂"."select ' $1 \\ daily"`;
export const ODD_QUERY = `
  SELECT region AS "Re""gion", sum(amount) AS o1, count(*) AS shown, max(note) AS hash, array_agg(id ORDER BY id) AS ids,
    int4range(min(id), max(id), '[]') AS span, point(min(id), max(id))::text AS "日本"
  FROM orders WHERE amount BETWEEN 1 AND 1000 AND region IN ('north', 'south', 'west') AND note <> E'a\\\\b'
  GROUP BY region ORDER BY region`;

/** The view ODD, with all that a materialized view can have, and all that can depend on one. */
export function estate(owner: string, manager: string, reader: string): string {
  const schema = ODD.split(".")[0];
  return `${ORDERS}
    CREATE SCHEMA ${schema}; GRANT USAGE ON SCHEMA ${schema} TO PUBLIC; GRANT CREATE ON SCHEMA ${schema} TO ${owner};
    GRANT SELECT ON orders TO ${owner};
    CREATE MATERIALIZED VIEW ${ODD} WITH (fillfactor = 70, autovacuum_enabled = false, toast.autovacuum_enabled = false) AS ${ODD_QUERY};
    ALTER MATERIALIZED VIEW ${ODD} OWNER TO ${owner};
    ALTER MATERIALIZED VIEW ${ODD} ALTER o1 SET STATISTICS 500, ALTER hash SET STORAGE EXTERNAL, ALTER hash SET COMPRESSION pglz,
      ALTER shown SET (n_distinct = 4);
    CREATE UNIQUE INDEX "Key ""1""" ON ${ODD} ("Re""gion") INCLUDE (o1) NULLS NOT DISTINCT WITH (fillfactor = 80);
    CREATE INDEX by_expression ON ${ODD} (lower(hash) COLLATE "C" text_pattern_ops, (o1 + shown) DESC NULLS LAST);
    CREATE INDEX by_predicate ON ${ODD} (o1) WHERE shown BETWEEN 1 AND 99 AND "Re""gion" IN ('north', 'west');
    CREATE INDEX by_either ON ${ODD} (shown) WHERE o1 > 5 OR hash IS NULL;
    CREATE INDEX by_hash ON ${ODD} USING hash (hash);
    CREATE INDEX by_gin ON ${ODD} USING gin (ids) WITH (fastupdate = off);
    CREATE INDEX by_gist ON ${ODD} USING gist (span);
    CREATE INDEX by_spgist ON ${ODD} USING spgist ("日本");
    CREATE INDEX by_brin ON ${ODD} USING brin (shown int8_bloom_ops (n_distinct_per_range = 20));
    ALTER INDEX ${schema}.by_expression ALTER COLUMN 2 SET STATISTICS 300;
    ALTER MATERIALIZED VIEW ${ODD} CLUSTER ON "Key ""1""";
    CREATE STATISTICS paired (dependencies) ON o1, shown FROM ${ODD}; COMMENT ON STATISTICS paired IS 'paired';
    COMMENT ON MATERIALIZED VIEW ${ODD} IS E'It''s \\\\ the\\nsales'; COMMENT ON COLUMN ${ODD}.o1 IS 'total';
    COMMENT ON INDEX ${schema}.by_gin IS 'for containment';
    GRANT SELECT ON ${ODD} TO ${manager} WITH GRANT OPTION; GRANT SELECT (o1, "Re""gion") ON ${ODD} TO PUBLIC;
    REVOKE TRUNCATE ON ${ODD} FROM ${owner};
    SET ROLE ${manager}; GRANT SELECT ON ${ODD} TO ${reader}; GRANT SELECT (hash) ON ${ODD} TO ${reader}; RESET ROLE;
    GRANT SELECT (ids) ON ${ODD} TO ${reader} WITH GRANT OPTION;

    CREATE VIEW plain WITH (security_barrier) AS SELECT "Re""gion" AS region, o1 FROM ${ODD} WHERE "Re""gion" IN ('north', 'west');
    GRANT SELECT ON plain TO ${reader}; COMMENT ON VIEW plain IS 'plain';
    CREATE MATERIALIZED VIEW over_plain AS SELECT * FROM plain;
    CREATE MATERIALIZED VIEW second AS SELECT a."Re""gion" AS region, a.o1, (SELECT sum(o1) FROM ${ODD}) AS whole FROM ${ODD} a;
    CREATE UNIQUE INDEX ON second (region); GRANT SELECT ON second TO ${reader};
    CREATE VIEW over_second AS SELECT to_jsonb(second) AS row FROM second;
    CREATE MATERIALIZED VIEW third AS WITH second AS (SELECT * FROM second) SELECT region, second.o1, plain.o1 AS again
      FROM second JOIN plain USING (region);
    CREATE MATERIALIZED VIEW unfilled AS SELECT region FROM third UNION SELECT hash FROM ${ODD} WITH NO DATA;
    CREATE FUNCTION best() RETURNS numeric BEGIN ATOMIC SELECT max(o1) FROM ${ODD}; END;
    CREATE TABLE notes (region text); CREATE POLICY known ON notes USING (region IN (SELECT region FROM second));
    CREATE RULE echo AS ON INSERT TO notes DO ALSO SELECT count(*) FROM second;
    ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${reader};`;
}

export const WAITING_FOR_LOCK =
  "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
