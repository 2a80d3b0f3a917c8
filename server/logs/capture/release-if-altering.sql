-- Ends a complete refresh. The view gives up its position if its own transaction is altering a table that it reads.
CREATE OR REPLACE FUNCTION tidemark.release_if_altering(view_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  altered integer;
BEGIN
  SELECT min(r.log_id) INTO altered
  FROM tidemark.mlog_readers r, tidemark.log_base_table(r.log_id) AS base,
       LATERAL (SELECT base UNION SELECT relid FROM pg_partition_tree(base)) AS part (relid)
  WHERE r.view_id = view_id AND tidemark.is_being_altered(r.log_id, part.relid);
  PERFORM tidemark.give_up_position(
    view_id, format('its last refresh was in a transaction that altered the triggers or partitions of %s', tidemark.log_name(altered)))
  WHERE altered IS NOT NULL;
END $$;
