-- Records the snapshot that a refresh reads. It is VOLATILE and takes everything as arguments, because
-- the STABLE functions that hold the snapshot cannot write.
CREATE OR REPLACE FUNCTION tidemark.save_position(
  view_id integer, taken tidemark.log_position, fingerprint jsonb, moment tidemark.log_position, is_synced boolean
) RETURNS void LANGUAGE plpgsql AS $$
#variable_conflict use_variable
BEGIN
  UPDATE tidemark.mview_states s
  SET position = taken, fingerprint = fingerprint, last_refresh_at = taken.taken_at,
      sync_position = moment, is_synced = is_synced, released_because = NULL, plan_error = NULL
  WHERE s.view_id = view_id;
END $$;
