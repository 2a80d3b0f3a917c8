-- purge_step() for the background, if the log's policy says that it is due. A step with nothing to remove
-- counts a sealed stone instead.
CREATE OR REPLACE FUNCTION tidemark.background_step(
  log_id integer, OUT status text, OUT row_count bigint, OUT freed_bytes bigint, OUT more boolean
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  policy tidemark.log_policies;
  is_pressing boolean;
BEGIN
  IF tidemark.purge_is_due(log_id) THEN
    policy := tidemark.policy_of(log_id);
    -- What a scheduled purge leaves would stay until the next.
    is_pressing := tidemark.is_over_cap(log_id) OR (policy.purge_when = 'schedule' AND policy.purge_every IS NOT NULL);
    SELECT s.status, s.row_count, s.freed_bytes, s.more INTO status, row_count, freed_bytes, more
    FROM tidemark.purge_step(log_id, NULL, NULL, CASE WHEN is_pressing THEN 'brief' ELSE 'long' END) AS s;
    PERFORM tidemark.note_progress(log_id, more);
  ELSE
    PERFORM tidemark.mark_retention(log_id);
    SELECT 'idle', 0, 0, false INTO status, row_count, freed_bytes, more;
  END IF;
  IF status = 'idle' THEN
    PERFORM tidemark.count_sealed(log_id);
  END IF;
END $$;
