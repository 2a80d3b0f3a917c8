-- About how many rows the caller sees in a table of so many pages, from a small sample. NULL if it may not look.
CREATE OR REPLACE FUNCTION tidemark.estimate_visible_rows(relation regclass, pages bigint) RETURNS float8
LANGUAGE plpgsql AS $$
DECLARE
  share float8 := least(1, 64.0 / pages);
  sampled bigint;
BEGIN
  EXECUTE format('SELECT count(*) FROM ONLY %s TABLESAMPLE SYSTEM ($1)', relation) INTO sampled USING 100 * share;
  RETURN sampled / share;
EXCEPTION WHEN insufficient_privilege THEN
  RETURN NULL;
END $$;
