-- Whether a view's refresh would be complete and still leave it unable to follow its tables.
CREATE OR REPLACE FUNCTION tidemark.reads_stopped_log(view_id integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT EXISTS (
    SELECT FROM tidemark.capture_stops s JOIN tidemark.mlog_readers r USING (log_id)
    WHERE s.phase = 'stopped' AND r.view_id = reads_stopped_log.view_id)
$$;
