-- What a log's stones need, given the bound of the purge that follows (NULL if none does). It writes
-- nothing, so an idle log can be left unlocked.
--
-- The open stone is closed when it is full; when it is old, unless sealed stones are already piling up
-- behind a slow reader; or when a purge has work in it, so that the work can be a TRUNCATE. For a small
-- stone that is worth it only when a DBA asked (`eager`). A log that is never truncated keeps its open stone.
-- A stray is neither open nor sealed, yet holds rows: its sealing was rolled back, or a writer came late.
CREATE OR REPLACE FUNCTION tidemark.plan_rotation(
  log_id integer, mark tidemark.log_position, eager boolean,
  OUT open smallint, OUT should_close boolean, OUT strays smallint[], OUT spares smallint[], OUT may_add boolean
) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  policy tidemark.log_policies := tidemark.policy_of(log_id);
  limits record := tidemark.stone_limits(policy.size_target);
  stone text;
  bytes bigint;
  is_old boolean;
BEGIN
  open := tidemark.open_stone(log_id);
  stone := tidemark.stone_table(log_id, open);
  bytes := tidemark.stone_bytes(stone, true);

  SELECT coalesce(array_agg(s.number) FILTER (WHERE s.unsealed_bytes > 0), '{}'),
         coalesce(array_agg(s.number ORDER BY s.ready_xid, s.number) FILTER (WHERE s.unsealed_bytes = 0), '{}'),
         count(*) < limits.max_stones AND NOT EXISTS (SELECT FROM pg_publication WHERE puballtables),
         count(s.sealed_below) = 0 AND bool_or(s.number = open AND s.opened_at < now() - interval '10 minutes')
  INTO strays, spares, may_add, is_old
  FROM (
    SELECT t.*, CASE WHEN t.sealed_below IS NULL AND t.number <> open
                     THEN tidemark.stone_bytes(tidemark.stone_table(log_id, t.number), true) END AS unsealed_bytes
    FROM tidemark.stones t WHERE t.log_id = log_id OFFSET 0
  ) AS s;

  may_add := may_add AND bytes IS NOT NULL;
  should_close := coalesce(CASE
    WHEN bytes = 0 OR policy.reclaim = 'delete' THEN false
    WHEN bytes >= limits.full_bytes OR is_old THEN true
    WHEN mark.snapshot IS NOT NULL AND (eager OR bytes > pg_size_bytes('1MB'))
      THEN tidemark.stone_holds(stone, mark, false) OR NOT tidemark.stone_holds(stone, mark, true)
  END, false);
END $$;
