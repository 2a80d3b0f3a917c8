-- The table that a log records; NULL when it is gone.
CREATE OR REPLACE FUNCTION tidemark.log_base_table(log_id integer) RETURNS regclass
LANGUAGE sql STABLE AS $$
  SELECT (tidemark.anchor_target('log_' || log_id::text || '_table')).base
$$;
