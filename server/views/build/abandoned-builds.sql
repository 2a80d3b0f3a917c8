-- Unfinished builds that nobody is at work on. A young one may only be between two transactions.
CREATE OR REPLACE FUNCTION tidemark.abandoned_builds() RETURNS SETOF integer
LANGUAGE sql STABLE AS $$
  SELECT view_id FROM tidemark.unfinished_builds() WHERE pid IS NULL AND age > interval '10 seconds'
$$;
