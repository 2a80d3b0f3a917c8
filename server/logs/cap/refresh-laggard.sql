-- What the server's refresher does for the caps, for maintain(): refreshes one of cap_laggards(), unless it
-- is being refreshed or failed a moment ago. A failure, even by statement_timeout, is recorded and warned of,
-- and ends nothing else. It goes by a server's name, because the audit leaves out scheduled refreshes.
CREATE OR REPLACE FUNCTION tidemark.refresh_laggard() RETURNS void
LANGUAGE plpgsql SET lock_timeout = '250ms' SET application_name = 'tidemark' AS $$
DECLARE
  started_at timestamptz := clock_timestamp();
  laggard integer;
BEGIN
  SELECT s.view_id INTO laggard FROM tidemark.cap_laggards() AS id JOIN tidemark.mview_states s ON s.view_id = id
  WHERE NOT tidemark.is_backing_off(s.view_id, s.last_refresh_at, now()) LIMIT 1 FOR NO KEY UPDATE OF s SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;
  BEGIN
    PERFORM tidemark.refresh(tidemark.view_relation(laggard));
  EXCEPTION WHEN OTHERS OR query_canceled THEN
    PERFORM tidemark.record_failure(laggard, NULL, SQLSTATE, SQLERRM, 1000 * extract(epoch FROM clock_timestamp() - started_at));
    PERFORM tidemark.back_off(laggard, now());
    RAISE WARNING 'The refresh of % failed: %', tidemark.view_name(laggard), SQLERRM USING ERRCODE = SQLSTATE;
  END;
END $$;
