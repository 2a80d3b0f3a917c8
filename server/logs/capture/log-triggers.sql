-- The state of a log's triggers on its table and that table's partitions.
--
-- `sound` says that every write is being logged exactly once. `version` changes whenever that may have
-- been untrue for a while, or rows came or went unseen: ALTER TABLE rewrites a trigger's catalog row,
-- attaching and detaching change the set of rows, and truncating a partition gives it a new file.
--
-- A partition that came after the caller's snapshot shows no trigger. It is left out if it has never held a row.
--
-- Given what an earlier call found to be the `newest` trigger, the version leaves out those made since,
-- and `added` lists their tables.
CREATE OR REPLACE FUNCTION tidemark.log_triggers(
  log_id integer, base regclass, up_to oid DEFAULT NULL, OUT sound boolean, OUT version text, OUT newest oid, OUT added oid[]
) LANGUAGE plpgsql STABLE AS $$
DECLARE
  capture oid := to_regprocedure(format('tidemark.log_%s_capture()', log_id));
  prefix text := format('tidemark_%s_', log_id);
BEGIN
  SELECT bool_and(t.tgenabled IS NOT DISTINCT FROM e.enabled),
         md5(string_agg(concat_ws(' ', t.oid, t.xmin, tree.file, tree.attached), ',' ORDER BY t.oid) FILTER (WHERE (t.oid > up_to) IS NOT TRUE)),
         max(t.oid), array_agg(tree.relid) FILTER (WHERE t.oid > up_to)
  INTO sound, version, newest, added
  FROM (
    SELECT base::oid, NULL, (SELECT string_agg(xmin::text, ' ') FROM pg_catalog.pg_inherits WHERE inhrelid = base)
    UNION ALL
    SELECT relid, pg_relation_filenode(relid), NULL FROM pg_partition_tree(base) WHERE level > 0
  ) AS tree (relid, file, attached)
  JOIN tidemark.expected_triggers(base) e ON tree.relid = base OR e.suffix = 'row'
  LEFT JOIN pg_catalog.pg_trigger t ON t.tgrelid = tree.relid AND t.tgname = (prefix || e.suffix)::name AND t.tgfoid = capture
  WHERE CASE WHEN t.oid IS NOT NULL OR tree.relid = base THEN true
             ELSE pg_relation_size(tree.relid) > 0 OR EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = tree.relid) END;
END $$;
