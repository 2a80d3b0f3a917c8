-- The open transactions that delay the return of a log's space, oldest first. One that has written to a stone,
-- or read it, keeps it from being truncated until it ends; an old snapshot does so for ten seconds.
-- On the open stone that is every writer, so there only those older than ten seconds count.
-- PostgreSQL shows the age of another role's transaction only to a member of pg_read_all_stats.
CREATE OR REPLACE FUNCTION tidemark.log_blockers(log_id integer)
RETURNS TABLE (pid integer, prepared_as text, role text, application text, age interval, cause text, bytes bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
DECLARE
  open_number smallint := tidemark.open_stone(log_id);
  snapshots integer[] := ARRAY(SELECT tidemark.older_snapshots(log_id));
BEGIN
  RETURN QUERY
  WITH locks AS MATERIALIZED (
    SELECT * FROM pg_locks l WHERE l.granted AND l.pid IS DISTINCT FROM pg_backend_pid()
  ), transactions AS (
    SELECT l.virtualtransaction, a.pid, NULL AS gid, a.usename, a.application_name, a.xact_start
    FROM locks l JOIN pg_stat_activity a USING (pid) WHERE l.locktype = 'virtualxid' AND a.usesysid IS NOT NULL
    UNION
    SELECT l.virtualtransaction, NULL, p.gid, p.owner, NULL, p.prepared
    FROM locks l JOIN pg_prepared_xacts p ON p.transaction = l.transactionid WHERE l.pid IS NULL
  ), locked AS (
    SELECT l.virtualtransaction, bool_or(l.mode = 'RowExclusiveLock') AS has_written, s.number,
           tidemark.relation_bytes(l.relation, false) AS bytes
    FROM tidemark.stones s JOIN locks l ON l.relation = to_regclass(tidemark.stone_table(s.log_id, s.number))
    WHERE s.log_id = log_blockers.log_id AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND tidemark.relation_bytes(l.relation, true) > 0
    GROUP BY l.virtualtransaction, s.number, l.relation
  )
  SELECT t.pid, t.gid, t.usename::text, nullif(t.application_name, ''), clock_timestamp() - t.xact_start,
         CASE WHEN held.has_written THEN 'write' WHEN held.bytes IS NOT NULL THEN 'lock' ELSE 'snapshot' END,
         coalesce(held.bytes, 0)::bigint
  FROM transactions t, LATERAL (
    SELECT bool_or(k.has_written) AS has_written, sum(k.bytes) AS bytes FROM locked k
    WHERE k.virtualtransaction = t.virtualtransaction
      AND (k.number <> open_number OR t.xact_start < clock_timestamp() - interval '10 seconds')
  ) AS held
  WHERE held.bytes IS NOT NULL OR t.pid = ANY (snapshots)
  ORDER BY t.xact_start, t.pid;
END $$;
