-- SQL for what a writer puts in a log row's xid column, given SQL for the time of the write.
CREATE OR REPLACE FUNCTION tidemark.stamp_expression(is_timestamp_log boolean, moment text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN is_timestamp_log THEN format('(SELECT tidemark.stamp(%s, true)::text::xid8)', moment) ELSE 'pg_current_xact_id()' END
$$;
