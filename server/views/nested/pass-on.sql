-- Called after a refresh that changed a view's rows. Its log dates those changes now, so this notes how old they
-- really are. Only the first note that each reader lacks is kept, and the latest.
CREATE OR REPLACE FUNCTION tidemark.pass_on(view_id integer, made_at timestamptz, starts_again boolean) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  log_id integer := tidemark.log_id(to_regclass(format('tidemark.v%s_result', view_id)));
BEGIN
  -- After a restore, the transaction ids in the notes mean nothing.
  DELETE FROM tidemark.passed_changes p WHERE p.view_id = view_id AND (starts_again OR p.seq NOT IN (
    SELECT min(lacked.seq) FROM tidemark.mlog_readers r JOIN tidemark.mview_states s ON s.view_id = r.view_id
    JOIN tidemark.passed_changes lacked ON lacked.view_id = pass_on.view_id AND tidemark.is_pending(lacked.xid, lacked.seq, s.position)
    WHERE r.log_id = log_id GROUP BY r.view_id));
  INSERT INTO tidemark.passed_changes (view_id, xid, seq, made_at) VALUES (view_id, pg_current_xact_id(), tidemark.row_seq(), made_at);
END $$;
