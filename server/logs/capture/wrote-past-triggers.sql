-- Whether the caller has written a table whose triggers were altered after its snapshot. That snapshot still shows
-- them as they were, with the id of the later transaction that replaced their rows.
CREATE OR REPLACE FUNCTION tidemark.wrote_past_triggers(log_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  base regclass := tidemark.log_base_table(log_id);
  altered oid[] := ARRAY(
    SELECT t.tgrelid FROM pg_catalog.pg_trigger t
    WHERE t.tgrelid = ANY (ARRAY(SELECT base::oid UNION SELECT relid FROM pg_partition_tree(base)))
      AND starts_with(t.tgname, format('tidemark_%s_', log_id))
      AND age(t.xmax) <= age(pg_snapshot_xmin(pg_current_snapshot())::xid));
BEGIN
  RETURN altered <> '{}' AND EXISTS (
    SELECT FROM pg_catalog.pg_locks l WHERE l.pid = pg_backend_pid() AND l.mode = 'RowExclusiveLock' AND l.relation = ANY (altered));
END $$;
