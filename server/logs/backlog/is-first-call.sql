-- Whether this is the first call with a query_mark(). The answer decides only the cost of a query, never its result.
CREATE OR REPLACE FUNCTION tidemark.is_first_call(mark text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN current_setting('tidemark.query_mark', true) IS DISTINCT FROM mark AND set_config('tidemark.query_mark', mark, true) = mark;
END $$;
