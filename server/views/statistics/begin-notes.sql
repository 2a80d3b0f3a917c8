-- Starts the notes of one attempt at a refresh. They are kept in settings, because the STABLE functions that
-- make them cannot write, and a failed attempt's are undone with it.
CREATE OR REPLACE FUNCTION tidemark.begin_notes(level text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('tidemark.stats_level', level, true), set_config('tidemark.changes', '{}', true),
          set_config('tidemark.statements', '[]', true), set_config('tidemark.largest_batch', '0', true);
END $$;
