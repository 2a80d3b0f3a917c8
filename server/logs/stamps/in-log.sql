-- A position in the terms of one log's rows, for is_pending(). For a commit-SCN log that is the position itself.
-- For a timestamp log it is a snapshot that has consumed the rows stamped up to the position's time; with
-- `and_unstamped`, every stamped row and those written up to that time. Converting twice changes nothing.
CREATE OR REPLACE FUNCTION tidemark.in_log(log_id integer, p tidemark.log_position, and_unstamped boolean DEFAULT false)
RETURNS tidemark.log_position LANGUAGE plpgsql STABLE AS $$
DECLARE
  above text;
BEGIN
  IF NOT tidemark.is_timestamp_log(log_id) OR p.snapshot IS NULL OR p.xid > tidemark.stamp('epoch', true)::text::xid8 THEN
    RETURN p;
  END IF;
  above := tidemark.stamp(p.taken_at, and_unstamped) + 1;
  RETURN (format('%1$s:%1$s:', above)::pg_snapshot, above::xid8, 0::bigint, p.taken_at);
END $$;
