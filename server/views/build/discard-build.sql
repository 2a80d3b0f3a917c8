-- Removes a view if it is unfinished and nobody is at work on it. It belongs in a set-up transaction.
CREATE OR REPLACE FUNCTION tidemark.discard_build(view_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('tidemark build') & 2147483647, view_id);
  PERFORM FROM tidemark.mview_states s WHERE s.view_id = view_id FOR UPDATE;
  IF view_id IN (SELECT b.view_id FROM tidemark.unfinished_builds() b) THEN
    PERFORM tidemark.write_audit('drop', tidemark.view_name(view_id), 'Its build did not finish.');
    PERFORM tidemark.remove_view(view_id);
  END IF;
END $$;
