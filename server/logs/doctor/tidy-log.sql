-- Takes the views that are gone off a log's readers, then drops what nobody reads: columns, or the whole log.
-- May lock the table, so it belongs in a set-up transaction.
CREATE OR REPLACE FUNCTION tidemark.tidy_log(log_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
BEGIN
  DELETE FROM tidemark.mlog_readers r WHERE r.log_id = log_id AND NOT tidemark.view_is_intact(r.view_id);
  PERFORM tidemark.trim_log(log_id);
END $$;
