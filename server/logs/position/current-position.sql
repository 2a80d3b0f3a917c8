-- Where the calling statement stands: what its snapshot sees, and its own transaction's writes so far.
-- STABLE, so that it reports its caller's snapshot rather than taking a new one. Primary only.
CREATE OR REPLACE FUNCTION tidemark.current_position() RETURNS tidemark.log_position
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (pg_current_snapshot(), pg_current_xact_id(), nextval('tidemark.position_seq'), clock_timestamp());
END $$;
