-- About how many rows the caller sees in a table, from a small sample. NULL if rights, a policy or a lock forbid the look.
CREATE OR REPLACE FUNCTION tidemark.estimate_visible_rows(relation regclass) RETURNS float8
LANGUAGE plpgsql AS $$
DECLARE
  share float8;
  sampled bigint;
BEGIN
  share := least(1, 64.0 * current_setting('block_size')::integer / pg_relation_size(relation));
  EXECUTE format('SELECT count(*) FROM ONLY %s TABLESAMPLE SYSTEM ($1)', relation) INTO sampled USING 100 * share;
  RETURN sampled / share;
EXCEPTION WHEN OTHERS THEN
  RETURN NULL;
END $$;
