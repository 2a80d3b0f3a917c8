-- Why a view cannot go on from its stored position, given the present fingerprint; NULL if it can.
-- Whoever will act on a NULL must pass `reads_rows`; see tidemark.trigger_obstacle().
CREATE OR REPLACE FUNCTION tidemark.position_obstacle(state tidemark.mview_states, fingerprint jsonb, reads_rows boolean) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF state.last_refresh_at IS NULL THEN
    RETURN 'it has never been refreshed';
  ELSIF NOT fingerprint -> 'origins' @> (state.fingerprint -> 'origins') THEN
    RETURN 'the database was restored or upgraded, so its position is no longer valid';
  ELSIF state.position IS NULL THEN
    RETURN coalesce(state.released_because, 'it has no position in its logs');
  ELSIF state.fingerprint IS NULL THEN
    RETURN concat_ws(': ', 'its last refresh could not prepare for a fast one', state.plan_error);
  ELSIF NOT fingerprint -> 'routines' @> (state.fingerprint -> 'routines') THEN
    RETURN 'a function that it calls was replaced';
  ELSIF NOT fingerprint -> 'types' @> (state.fingerprint -> 'types') THEN
    RETURN 'an enum, composite type or text search configuration that it uses was altered';
  END IF;
  RETURN (
    SELECT format(found.obstacle, tidemark.log_name(l.id))
    FROM tidemark.mlog_readers r JOIN tidemark.mlogs l ON l.id = r.log_id, LATERAL (SELECT coalesce(
      CASE WHEN NOT tidemark.covers_in(l.kind, state.position, l.purged_position) THEN 'the log of %s was purged past its position' END,
      CASE WHEN fingerprint -> 'tables' -> l.id::text IS DISTINCT FROM state.fingerprint -> 'tables' -> l.id::text THEN
        tidemark.trigger_obstacle(state, l.id, state.fingerprint -> 'tables' -> l.id::text, fingerprint -> 'tables' -> l.id::text, reads_rows) END,
      tidemark.unseen_change(state.fingerprint -> 'marks' -> l.id::text, fingerprint -> 'marks' -> l.id::text)
    ) OFFSET 0) AS found (obstacle)
    WHERE r.view_id = state.view_id AND found.obstacle IS NOT NULL LIMIT 1
  );
END $$;
