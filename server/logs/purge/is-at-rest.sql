-- Whether a round may pass a log by: it is empty, has a spare stone and no policy to keep track of. This takes
-- no look at its readers, so a quiet table costs the same however many views it has.
CREATE OR REPLACE FUNCTION tidemark.is_at_rest(log_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  RETURN tidemark.log_bytes(log_id, true) = 0 AND NOT tidemark.log_was_restored(log_id)
     AND (SELECT count(*) = count(*) FILTER (WHERE s.sealed_below IS NULL) AND count(*) > 1 FROM tidemark.stones s WHERE s.log_id = log_id)
     AND NOT EXISTS (SELECT FROM tidemark.log_policies p WHERE p.log_id = log_id);
END $$;
