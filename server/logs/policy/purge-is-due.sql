-- Whether the background should purge a log now. A purge that has started goes on to the watermark, and
-- a log that is over a cap is purged whatever its policy says.
CREATE OR REPLACE FUNCTION tidemark.purge_is_due(log_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  policy tidemark.log_policies := tidemark.policy_of(log_id);
  log tidemark.mlogs := (SELECT l FROM tidemark.mlogs l WHERE l.id = log_id);
BEGIN
  RETURN tidemark.is_over_cap(log_id) OR CASE
    WHEN policy.purge_when = 'manual' THEN false
    WHEN log.is_purging THEN true
    WHEN policy.purge_when = 'size' THEN tidemark.log_bytes(log_id, false) >= policy.purge_above
    WHEN policy.purge_when = 'refresh' OR policy.purge_every IS NULL THEN true
    ELSE date_bin(policy.purge_every, now(), coalesce(policy.purge_from, 'epoch')) > greatest(log.caught_up_at, policy.changed_at)
         AND (policy.purge_from > now()) IS NOT TRUE
  END;
END $$;
