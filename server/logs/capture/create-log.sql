-- Creates an empty log, with no data columns yet, for a table that has none. Returns its id.
CREATE OR REPLACE FUNCTION tidemark.create_log(base regclass, kind text) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  log_id integer;
BEGIN
  INSERT INTO tidemark.mlogs (created_name, kind) VALUES (tidemark.qualified_name(base), kind) RETURNING id INTO log_id;
  EXECUTE format($sql$
    CREATE VIEW tidemark.log_%1$s_table AS SELECT FROM %2$s;
    CREATE TABLE tidemark.log_%1$s (
      stone smallint NOT NULL, weight smallint NOT NULL, op "char" NOT NULL,
      xid xid8 NOT NULL, seq bigint NOT NULL, at timestamptz NOT NULL%3$s
    ) PARTITION BY LIST (stone);
    CREATE INDEX ON tidemark.log_%1$s (xid);
    CREATE TRIGGER emptied AFTER DELETE ON tidemark.log_%1$s EXECUTE FUNCTION tidemark.note_emptied(%1$s);
    ALTER TABLE tidemark.log_%1$s ENABLE ALWAYS TRIGGER emptied;
    CREATE SEQUENCE tidemark.log_%1$s_open MINVALUE 0;
    SELECT setval('tidemark.log_%1$s_open', 0)$sql$,
    log_id, base, CASE WHEN tidemark.is_partitioned(base) THEN ', partition oid' END);
  PERFORM tidemark.add_stone(log_id) FROM generate_series(1, 2);
  PERFORM tidemark.make_private(format('log_%s', log_id));
  UPDATE tidemark.mlogs SET origin = tidemark.log_origin(log_id) WHERE id = log_id;
  RETURN log_id;
END $$;
