-- The number of the stone that writers append to. setval is not transactional, so only the sequence knows.
CREATE OR REPLACE FUNCTION tidemark.open_stone(log_id integer) RETURNS smallint
LANGUAGE sql STABLE AS $$
  SELECT tidemark.peek(format('SELECT coalesce(pg_sequence_last_value(''tidemark.log_%s_open''), 0)', log_id))::smallint
$$;
