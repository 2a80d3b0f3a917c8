-- The triggers that a table needs for every write to reach its log.
--
-- Statement triggers are the fast path, but they miss writes that are routed through a parent or aimed
-- at a partition, and those applied by logical replication. Row triggers cover each of these.
CREATE OR REPLACE FUNCTION tidemark.expected_triggers(base regclass)
RETURNS TABLE (suffix text, enabled "char", events text, clause text)
LANGUAGE sql STABLE AS $$
  SELECT t.suffix, t.enabled::"char", t.events, t.clause
  FROM (VALUES
    ('insert', 'O', 'INSERT', 'REFERENCING NEW TABLE AS new_rows', false),
    ('update', 'O', 'UPDATE', 'REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows', false),
    ('delete', 'O', 'DELETE', 'REFERENCING OLD TABLE AS old_rows', false),
    ('replica', 'R', 'INSERT OR UPDATE OR DELETE', 'FOR EACH ROW', false),
    ('row', 'A', 'INSERT OR UPDATE OR DELETE', 'FOR EACH ROW', true),
    ('truncate', 'A', 'TRUNCATE', '', NULL)
  ) AS t (suffix, enabled, events, clause, for_hierarchy)
  WHERE t.for_hierarchy IS NULL OR t.for_hierarchy = (
    SELECT c.relkind = 'p' OR EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = base)
    FROM pg_catalog.pg_class c WHERE c.oid = base)
$$;
