-- Writes a log's trigger function for the columns as they are named now.
--
-- The static INSERTs are the fast path. They stand behind a guard that is folded at plan time; when a
-- column has been renamed or dropped the function builds its INSERT by column number instead, and when
-- it cannot trust the numbers it logs a marker. No write fails, whatever has happened to the schema.
--
-- A session keeps the plans that were made for its first write, so after a bulk load JIT would compile every
-- later one. The result is ignored; a variable is returned because NULL is an expression to set up in each transaction.
CREATE OR REPLACE FUNCTION tidemark.write_capture(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  open_stone text := format('%L::regclass', format('tidemark.log_%s_open', log_id)::regclass::oid);
  is_timestamp_log boolean := tidemark.is_timestamp_log(log_id);
  stamp text := 'stone, seq, at, ' || tidemark.stamp_expression(is_timestamp_log, 'at');
  is_partitioned boolean := tidemark.is_partitioned(tidemark.log_base_table(log_id));
  log_columns text[];
  names text[];
  guard text;
  inserts text;
BEGIN
  IF NOT tidemark.lock_capture(log_id) THEN
    RETURN;
  END IF;
  SELECT coalesce(array_agg(c.log_column), '{}'), coalesce(array_agg(c.name), '{}'),
         format('(CASE WHEN tidemark.is_this_cluster(%s) THEN '
                'tidemark.captured_names(%s, %L::regclass, %s, %L::regclass, ARRAY[%s]::regclass[], %L) END)',
                (pg_control_system()).system_identifier, log_id, format('tidemark.log_%s', log_id)::regclass::oid, open_stone,
                tidemark.log_base_table(log_id)::oid,
                string_agg(format('%L::regclass', ('tidemark.' || c.anchor)::regclass::oid), ', '),
                coalesce(array_agg(c.attnum), '{}'))
  INTO log_columns, names, guard
  FROM tidemark.log_columns(log_id) c WHERE c.name IS NOT NULL;

  SELECT string_agg(
    format(E'TG_OP = %L AND TG_LEVEL = %L THEN\n      %s;', operation, fired.level,
           CASE operation WHEN 'UPDATE' THEN tidemark.capture_update(log_id, log_columns, names, fired.level, stamp, plain) ELSE plain END),
    E'\n    ELSIF ' ORDER BY fired.level DESC, operation DESC)
  INTO inserts
  FROM unnest('{INSERT,UPDATE,DELETE}'::text[]) AS operation,
       (VALUES ('STATEMENT', 'old_rows', 'new_rows'), ('ROW', '(SELECT OLD.*)', '(SELECT NEW.*)')) AS fired (level, old_rows, new_rows),
       tidemark.capture_insert(log_id, log_columns, names, operation, stamp, fired.old_rows, fired.new_rows,
                               CASE WHEN is_partitioned THEN 'TG_RELID' END) AS plain
  -- A partitioned table has only row triggers.
  WHERE fired.level = 'ROW' OR NOT is_partitioned;

  EXECUTE format(
    'CREATE OR REPLACE FUNCTION tidemark.log_%s_capture() RETURNS trigger
     LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS %L',
    log_id, format($body$
#variable_conflict use_variable
DECLARE
  stone smallint;
  seq bigint := tidemark.row_seq();
  at timestamptz := clock_timestamp();
  is_unchanged boolean;
BEGIN
  IF %2$s = %3$L::text[] THEN
    stone := tidemark.stone_for_writer(%4$s);
    IF %5$s
    ELSE
      PERFORM tidemark.log_marker(%1$s, %7$L, 'T');
    END IF;
  ELSIF TG_OP = 'TRUNCATE' OR %2$s IS NULL THEN
    PERFORM tidemark.log_marker(%1$s, %7$L, (CASE TG_OP WHEN 'TRUNCATE' THEN 'T' ELSE '?' END)::"char");
  ELSE
    EXECUTE tidemark.capture_insert(%1$s, %6$L, %2$s, TG_OP, '$1, $2, $3, ' || tidemark.stamp_expression(%7$L, '$3'),
      CASE TG_LEVEL WHEN 'ROW' THEN '(SELECT ($4).*)' ELSE 'old_rows' END,
      CASE TG_LEVEL WHEN 'ROW' THEN '(SELECT ($5).*)' ELSE 'new_rows' END, %8$L)
    USING tidemark.stone_for_writer(%4$s), seq, at, OLD, NEW, TG_RELID;
  END IF;
  RETURN NEW;
END$body$, log_id, guard, names, open_stone, inserts, log_columns, is_timestamp_log, CASE WHEN is_partitioned THEN '$6' END));

  UPDATE tidemark.mlogs SET captured_names = names WHERE id = log_id;
END $$;
