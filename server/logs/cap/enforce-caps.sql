-- Measures the logs, brings tidemark.cap_alerts up to date, and releases the FORCE views that hold a log past
-- a cap. Returns what a DBA should hear: each release, and each alert that stands. With nothing near a cap it
-- writes nothing, and it waits for nobody: a view that is being refreshed is left to its refresh.
CREATE OR REPLACE FUNCTION tidemark.enforce_caps() RETURNS TABLE (code text, subject text, message text, hint text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  candidate record;
  tried integer[] := '{}';
BEGIN
  PERFORM tidemark.require_read_committed();
  IF pg_try_advisory_xact_lock(hashtextextended('tidemark enforce caps', 0)) THEN
    PERFORM tidemark.save_alerts();
    WHILE EXISTS (SELECT FROM tidemark.cap_alerts a WHERE a.is_over) LOOP
      SELECT * INTO candidate FROM tidemark.view_to_release(tried);
      EXIT WHEN NOT FOUND;
      tried := tried || candidate.view_id;
      PERFORM FROM tidemark.mview_states s
      WHERE s.view_id = candidate.view_id AND s.position::text = candidate.refreshed_to::text FOR NO KEY UPDATE SKIP LOCKED;
      CONTINUE WHEN NOT FOUND;
      PERFORM tidemark.release_view(candidate.view_id, candidate.because);
      UPDATE tidemark.cap_alerts a SET laggard_id = NULL WHERE a.laggard_id = candidate.view_id;
      RETURN QUERY SELECT 'released', name, format('%s: %s.', name, candidate.because), 'It keeps its rows, and its next refresh is complete.'
      FROM tidemark.view_name(candidate.view_id) AS name;
    END LOOP;
  END IF;
  RETURN QUERY
  SELECT CASE WHEN a.is_over THEN 'over_cap' ELSE 'near_cap' END, tidemark.log_name(a.log_id), d.message, d.hint
  FROM tidemark.cap_alerts a JOIN tidemark.mlogs l ON l.id = a.log_id, tidemark.describe_alert(a) AS d ORDER BY a.log_id;
END $$;
