-- PostgreSQL runs all the actions of a rule at one snapshot, each seeing what the earlier ones wrote.
-- A refresh rests on that, so its last action makes sure of it.
CREATE OR REPLACE FUNCTION tidemark.check_one_snapshot(view_id integer) RETURNS void
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  IF pg_current_snapshot()::text <> (SELECT (s.position).snapshot::text FROM tidemark.mview_states s WHERE s.view_id = view_id) THEN
    RAISE EXCEPTION 'the steps of a refresh did not share one snapshot' USING ERRCODE = 'internal_error';
  END IF;
END $$;
