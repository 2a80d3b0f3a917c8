-- Notes how many rows a log's changes condensed to. A table that is scanned twice, for different columns,
-- counts with the larger.
CREATE OR REPLACE FUNCTION tidemark.note_condensed(log_id integer, row_count bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM tidemark.note_changes(log_id, jsonb_build_object('condensed_rows',
    greatest(row_count, (current_setting('tidemark.changes')::jsonb -> log_id::text -> 'condensed_rows')::bigint)));
END $$;
