-- Logs a row of weight 0, which says that the table changed in a way the log cannot describe: 'T' for
-- TRUNCATE, 'E' for a log emptied by hand and '?' for doubt. If the log or its open stone was dropped by hand
-- the write goes on; its readers cannot.
CREATE OR REPLACE FUNCTION tidemark.log_marker(log_id integer, is_timestamp_log boolean, op "char") RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format(
    $sql$INSERT INTO tidemark.log_%1$s (stone, seq, at, xid, op, weight)
         VALUES (tidemark.stone_for_writer('tidemark.log_%1$s_open'), tidemark.row_seq(),
                 $2, %2$s, $1, 0)$sql$, log_id, tidemark.stamp_expression(is_timestamp_log, '$2'))
  USING op, clock_timestamp();
EXCEPTION WHEN undefined_table OR check_violation THEN
  NULL;
END $$;
