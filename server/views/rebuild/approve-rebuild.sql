-- Has the scheduler run the complete refresh that a view needs, as soon as no other large one is running.
-- Returns the milliseconds that it is expected to take.
CREATE OR REPLACE FUNCTION tidemark.approve_rebuild(view regclass) RETURNS double precision
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  id integer := tidemark.view_id(view);
  why text := coalesce((SELECT q.reason FROM tidemark.open_rebuilds() q WHERE q.view_id = id),
                       (SELECT b.reason FROM tidemark.view_backlog(id) b WHERE b.state = 'needs complete refresh'));
BEGIN
  IF why IS NULL THEN
    RAISE EXCEPTION '% is not waiting for a complete refresh', tidemark.view_name(id)
    USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'To have one anyway, refresh it with method complete.';
  END IF;
  PERFORM tidemark.request_rebuild(id, why, now());
  DELETE FROM tidemark.refresh_backoffs b WHERE b.view_id = id;
  PERFORM tidemark.write_audit('approve', tidemark.view_name(id), 'Approved a complete refresh: ' || why);
  RETURN tidemark.expected_rebuild_ms(id);
END $$;
