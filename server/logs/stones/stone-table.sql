-- A stone's qualified name. Text rather than regclass, because its log may be dropped at any moment.
CREATE OR REPLACE FUNCTION tidemark.stone_table(log_id integer, number smallint) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT 'tidemark.log_' || log_id::text || '_stone_' || number::text
$$;
