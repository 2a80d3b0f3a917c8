-- Why the calling statement cannot work out a view's rows from its stored ones and its logs, short of
-- reading those; NULL if it can.
CREATE OR REPLACE FUNCTION tidemark.reading_obstacle(state tidemark.mview_states) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  seen record;
BEGIN
  IF state.view_id IS NULL THEN
    RETURN 'this transaction began before it had a position';
  ELSIF current_setting('transaction_isolation') = 'serializable' THEN
    RETURN 'reading a log at SERIALIZABLE could abort the application''s writers';
  ELSIF pg_current_xact_id_if_assigned() IS NOT NULL AND tidemark.write_in_progress(state.view_id) THEN
    RETURN 'it was read in the middle of a statement whose changes are not logged yet';
  ELSIF tidemark.input_was_rewritten(state.view_id) THEN
    RETURN 'a table that it reads was rewritten after this transaction began';
  END IF;
  seen := tidemark.inspect_view(state.view_id);
  RETURN coalesce(seen.obstacle, tidemark.position_obstacle(state, seen.fingerprint, reads_rows => true));
END $$;
