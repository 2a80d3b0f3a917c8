-- Finds out whether a resumed log can be trusted yet. A transaction that was writing the table when the resume
-- committed may hold unlogged changes, and any later writer sees the new function. So the first call after that
-- commit lists the writers, and a snapshot taken once they have all ended misses nothing that the log lacks.
CREATE OR REPLACE FUNCTION tidemark.settle_resume(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  stop tidemark.capture_stops := tidemark.last_stop(log_id);
  base regclass;
  stragglers text[];
  is_settled boolean;
BEGIN
  IF stop.phase IS DISTINCT FROM 'resumed' OR stop.phase_xid = pg_current_xact_id_if_assigned() THEN
    RETURN;
  END IF;
  base := tidemark.log_base_table(log_id);
  stragglers := coalesce(stop.stragglers, tidemark.open_writers(base));
  -- Most end within moments, and waiting for them saves a second complete refresh.
  FOR tries_left IN REVERSE 50 .. 0 LOOP
    is_settled := stragglers = '{}' OR NOT (stragglers || 'prepared'::text) && tidemark.open_writers(base);
    EXIT WHEN is_settled OR stop.stragglers IS NOT NULL;
    PERFORM pg_sleep(0.02);
  END LOOP;
  -- At other levels the snapshot was taken before this look, so only later transactions gain from it.
  IF is_settled AND current_setting('transaction_isolation') = 'read committed' THEN
    PERFORM set_config('tidemark.settled_' || stop.id::text, 'on', true);
  END IF;
  UPDATE tidemark.capture_stops s
  SET stragglers = stragglers, phase = CASE WHEN is_settled THEN 'settled' ELSE s.phase END,
      phase_xid = CASE WHEN is_settled THEN pg_current_xact_id() ELSE s.phase_xid END
  WHERE s.id = (SELECT free.id FROM tidemark.capture_stops free WHERE free.id = stop.id AND free.phase = 'resumed' FOR UPDATE SKIP LOCKED);
END $$;
