-- The stones that hold nothing pending for a position, and that a reader therefore need not lock:
-- read a log with `stone <> ALL (these)`, passed as a constant so that they are pruned when planning.
-- An older snapshot may show as sealed a stone that now holds the reader's own writes, so it skips none.
-- Nor does a timestamp log's reader, since a seal bounds transaction ids and not stamps.
CREATE OR REPLACE FUNCTION tidemark.consumed_stones(log_id integer, p tidemark.log_position) RETURNS smallint[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
  consumed smallint[] := ARRAY(
    SELECT s.number FROM tidemark.stones s
    WHERE s.log_id = consumed_stones.log_id
      AND s.sealed_below <= least(pg_snapshot_xmin(p.snapshot), p.xid)
      AND current_setting('transaction_isolation') = 'read committed'
      AND NOT tidemark.is_timestamp_log(consumed_stones.log_id)
  );
BEGIN
  -- Setting the log's sequence by hand sends writers to a stone, sealed or not.
  IF consumed <> '{}' THEN
    RETURN array_remove(consumed, tidemark.open_stone(log_id));
  END IF;
  RETURN consumed;
END $$;
