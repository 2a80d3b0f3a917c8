-- One step of rotation: sends writers to a spare stone if plan_rotation() says so, seals what they left,
-- and adds a spare ahead of need. Returns 'rotated', 'idle', or 'postponed' when the open stone should
-- close but the log is locked or has no spare yet.
--
-- A spare is unsealed in the committed catalog, so a rollback, which does not undo the setval, leaves
-- writers on an unsealed stone and the old one a stray. In the WAL the setval comes before the commit,
-- so no crash keeps the seal and loses the setval.
CREATE OR REPLACE FUNCTION tidemark.rotate_stones(log_id integer, eager boolean, before_purge boolean DEFAULT true) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
#variable_conflict use_variable
DECLARE
  plan record;
  spare smallint;
BEGIN
  PERFORM tidemark.require_read_committed();
  IF tidemark.log_was_restored(log_id) THEN RETURN 'idle'; END IF;

  -- The first pass only looks; the second decides, holding the log's row.
  FOR pass IN 1..2 LOOP
    plan := tidemark.plan_rotation(
      log_id, CASE WHEN before_purge THEN (tidemark.purge_limits(log_id, tidemark.observed_position())).bound END, eager);
    IF plan.strays = '{}' AND (CASE WHEN plan.spares = '{}' THEN NOT plan.may_add ELSE NOT plan.should_close END) THEN
      RETURN CASE WHEN plan.should_close THEN 'postponed' ELSE 'idle' END;
    END IF;
    IF pass = 1 AND NOT tidemark.try_lock_log(log_id) THEN RETURN 'postponed'; END IF;
  END LOOP;

  -- After its sequence was reset by hand, the open stone's old bound must go before writers leave it.
  UPDATE tidemark.stones s SET sealed_below = NULL, sealed_at = NULL, row_count = NULL
  WHERE s.log_id = log_id AND s.number = plan.open AND s.sealed_below IS NOT NULL;
  IF FOUND THEN RETURN 'postponed'; END IF;

  SELECT s.number INTO spare FROM tidemark.stones s
  WHERE plan.should_close AND s.log_id = log_id AND s.number = ANY (plan.spares) AND s.ready_xid <> pg_current_xact_id()
  ORDER BY s.ready_xid, s.number LIMIT 1;
  IF spare IS NOT NULL THEN
    -- Whoever readied the stone keeps it locked until other sessions have been told about it.
    EXECUTE format('LOCK %s IN ROW EXCLUSIVE MODE NOWAIT', tidemark.stone_table(log_id, spare));
    PERFORM setval(format('tidemark.log_%s_open', log_id), spare::bigint << 48); -- As stone_in() reads it.
    UPDATE tidemark.stones s SET opened_at = clock_timestamp() WHERE s.log_id = log_id AND s.number = spare;
    plan.strays := plan.strays || plan.open;
  END IF;
  PERFORM tidemark.seal_stone(log_id, number) FROM unnest(plan.strays) AS number;

  IF plan.may_add AND array_remove(plan.spares, spare) = '{}' THEN
    BEGIN
      PERFORM tidemark.add_stone(log_id);
    EXCEPTION WHEN lock_not_available THEN
      NULL; -- The next step tries again, and the seal need not wait for it.
    END;
  END IF;
  RETURN CASE WHEN spare IS NOT NULL THEN 'rotated' WHEN plan.should_close THEN 'postponed' ELSE 'idle' END;
EXCEPTION WHEN lock_not_available THEN
  RETURN 'postponed';
END $$;
