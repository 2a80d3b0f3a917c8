-- As a subquery, a value that differs from one query to the next, even within a statement. STABLE, so that the
-- planner may leave it out.
CREATE OR REPLACE FUNCTION tidemark.query_mark() RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN extract(epoch FROM clock_timestamp());
END $$;
