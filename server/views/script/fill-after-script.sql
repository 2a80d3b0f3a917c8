-- Gives a view from a script its first refresh, unless it has had one. If the set-up has not committed, writers
-- are still waiting behind it, and may be kept waiting only for the moment that small tables take.
CREATE OR REPLACE FUNCTION tidemark.fill_after_script(view regclass) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  view_id integer := tidemark.view_id(view);
  tables oid[] := ARRAY(
    SELECT coalesce(part.relid::oid, i.input::oid) FROM tidemark.view_inputs(view_id) i LEFT JOIN pg_partition_tree(i.input) part ON true);
  bytes numeric := (SELECT sum(pg_table_size(t)) FROM unnest(tables) t);
BEGIN
  IF (SELECT s.last_refresh_at FROM tidemark.mview_states s WHERE s.view_id = view_id) IS NOT NULL THEN
    RETURN;
  END IF;
  IF bytes > pg_size_bytes('32 MB') AND EXISTS (
    SELECT FROM pg_catalog.pg_locks l
    WHERE l.pid = pg_backend_pid() AND l.relation = ANY (tables) AND l.mode = 'ShareRowExclusiveLock'
  ) THEN
    RAISE 'filling % in this transaction would block writers for as long as it takes to read %', view, pg_size_pretty(bytes)
    USING ERRCODE = 'active_sql_transaction',
          HINT = 'Run the script outside a transaction, or move its last statement to a later one.';
  END IF;
  PERFORM tidemark.refresh(view);
END $$;
