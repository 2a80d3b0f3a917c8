-- When the oldest change that is pending at a position was made; NULL if there is none.
CREATE OR REPLACE FUNCTION tidemark.oldest_change(log_id integer, p tidemark.log_position) RETURNS timestamptz
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT b.oldest_change FROM tidemark.log_backlog(log_id, ARRAY[p]) AS b WHERE p.snapshot IS NOT NULL);
END $$;
