-- Rotation, a purge step and new statistics in one transaction, for callers in SQL.
CREATE OR REPLACE FUNCTION tidemark.tend_log(
  log_id integer, by_hand boolean, OUT status text, OUT row_count bigint, OUT freed_bytes bigint
) LANGUAGE plpgsql AS $$
DECLARE
  more boolean;
BEGIN
  PERFORM tidemark.rotate_stones(log_id, false, by_hand OR tidemark.purge_is_due(log_id));
  IF by_hand THEN
    SELECT s.status, s.row_count, s.freed_bytes, s.more INTO status, row_count, freed_bytes, more
    FROM tidemark.purge_step(log_id, NULL, gen_random_uuid()::text, 'none') AS s;
  ELSE
    SELECT * INTO status, row_count, freed_bytes, more FROM tidemark.background_step(log_id);
  END IF;
  -- A truncated stone stays locked until the commit, which should not wait for a large log to be sampled.
  IF row_count > 0 AND NOT more AND (freed_bytes = 0 OR tidemark.log_bytes(log_id, true) <= pg_size_bytes('32MB')) THEN
    PERFORM tidemark.renew_statistics(log_id);
  END IF;
END $$;
