-- What keeps a log large. Only a DBA can decide on these, so they have a hint and no repair.
CREATE OR REPLACE FUNCTION tidemark.space_findings(log_id integer)
RETURNS TABLE (code text, view_id integer, message text, hint text) LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  name text := tidemark.log_name(log_id);
  size_target bigint := (tidemark.policy_of(log_id)).size_target;
BEGIN
  IF tidemark.log_bytes(log_id, true) = 0 THEN RETURN; END IF;
  IF tidemark.log_bytes(log_id, false) > size_target THEN
    RETURN QUERY
    SELECT 'held_log', h.view_id,
           format('%s holds %s of the log of %s, and was last refreshed %s ago.', view_name, pg_size_pretty(h.bytes), name,
                  date_trunc('second', now() - (h.refreshed_to).taken_at)),
           format('Refresh or release %s.', view_name)
    FROM tidemark.reader_holds(log_id) h, tidemark.view_name(h.view_id) AS view_name WHERE h.bytes > size_target ORDER BY h.bytes DESC;
  END IF;
  RETURN QUERY
  SELECT 'long_transaction', NULL::integer,
         format('%s of role %s, open for %s, keeps %s of the log of %s from being truncated.',
                coalesce('Session ' || b.pid, 'Prepared transaction ' || quote_literal(b.prepared_as)), b.role,
                coalesce(date_trunc('second', b.age)::text, 'an unknown time'), pg_size_pretty(b.bytes), name),
         coalesce('Let it finish, or end it: SELECT pg_terminate_backend(' || b.pid || ');', 'Commit it, or roll it back.')
  FROM tidemark.log_blockers(log_id) b WHERE b.bytes > 0 AND (b.age < interval '1 minute') IS NOT TRUE;
END $$;
