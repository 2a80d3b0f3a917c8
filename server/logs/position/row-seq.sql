-- The `seq` of a log row written now: above every position taken so far, and above none taken later.
-- Writers only read the sequence, because nextval() would change what lastval() gives the application.
CREATE OR REPLACE FUNCTION tidemark.row_seq() RETURNS bigint
LANGUAGE sql VOLATILE AS $$
  SELECT coalesce(pg_catalog.pg_sequence_last_value('tidemark.position_seq'), 0) + 1
$$;
