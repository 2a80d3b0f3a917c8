-- covers(), for the rows of a log of one kind.
CREATE OR REPLACE FUNCTION tidemark.covers_in(kind text, later tidemark.log_position, earlier tidemark.log_position)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT tidemark.covers(later, earlier) AND (kind <> 'timestamp' OR later.taken_at >= earlier.taken_at)
$$;
