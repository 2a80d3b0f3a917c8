-- Ends a complete refresh. If its own transaction has altered a log's triggers or given a partition a new file,
-- it could do so again and leave the same fingerprint, so the view gives up its position.
CREATE OR REPLACE FUNCTION tidemark.release_if_altering(view_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  altered integer;
BEGIN
  -- The age alone would mislead about a row from before a wraparound.
  SELECT min(r.log_id) INTO altered
  FROM tidemark.mlog_readers r, tidemark.log_base_table(r.log_id) AS base,
       LATERAL (SELECT base UNION SELECT relid FROM pg_partition_tree(base)) AS part (relid)
  WHERE r.view_id = view_id
    AND (EXISTS (SELECT FROM pg_catalog.pg_trigger t
                 WHERE t.tgrelid = part.relid AND starts_with(t.tgname, format('tidemark_%s_', r.log_id)) AND age(t.xmin) <= 0)
         OR EXISTS (SELECT FROM pg_catalog.pg_class c WHERE c.oid = part.relid AND c.oid <> base AND age(c.xmin) <= 0))
    AND part.relid IN (
      SELECT l.relation FROM pg_catalog.pg_locks l
      WHERE l.pid = pg_backend_pid() AND l.mode IN ('ShareRowExclusiveLock', 'AccessExclusiveLock'));
  UPDATE tidemark.mview_states s
  SET position = NULL,
      released_because = format('its last refresh was in a transaction that altered the triggers or partitions of %s', tidemark.log_name(altered))
  WHERE s.view_id = view_id AND altered IS NOT NULL;
END $$;
