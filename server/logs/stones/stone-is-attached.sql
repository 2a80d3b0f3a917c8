-- False once a stone has been dropped or detached by hand. It sees the latest catalog, whatever the snapshot.
CREATE OR REPLACE FUNCTION tidemark.stone_is_attached(log_id integer, number smallint) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT pg_partition_root(to_regclass(tidemark.stone_table(log_id, number))) IS NOT NULL
$$;
