-- Takes the positions of a stopped log's readers away. One that is being refreshed is passed over: it gives up
-- its own when it ends, and failing that its fingerprint lacks this stop.
CREATE OR REPLACE FUNCTION tidemark.release_readers(log_id integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM tidemark.release_view(view_id, format('capture of %s was stopped for a while', tidemark.log_name(log_id)))
  FROM (
    SELECT s.view_id FROM tidemark.mview_states s
    WHERE s.view_id IN (SELECT r.view_id FROM tidemark.mlog_readers r WHERE r.log_id = release_readers.log_id)
      AND (s.position).snapshot IS NOT NULL
    FOR NO KEY UPDATE SKIP LOCKED
  ) AS held;
END $$;
