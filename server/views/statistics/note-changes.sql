-- Adds figures to what the refresh under way has noted about one log.
CREATE OR REPLACE FUNCTION tidemark.note_changes(log_id integer, figures jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  notes jsonb := current_setting('tidemark.changes');
BEGIN
  notes := notes || jsonb_build_object(log_id, coalesce(notes -> log_id::text, '{}') || figures);
  PERFORM set_config('tidemark.changes', notes::text, true);
END $$;
