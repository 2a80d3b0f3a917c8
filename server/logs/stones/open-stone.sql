-- The number of the stone that writers append to. setval is not transactional, so only the sequence knows.
CREATE OR REPLACE FUNCTION tidemark.open_stone(log_id integer) RETURNS smallint
LANGUAGE sql STABLE AS $$
  SELECT tidemark.peek(format('SELECT tidemark.stone_in(''tidemark.log_%s_open'')', log_id))::smallint
$$;
