-- What each fast refresh read from each log, and what that condensed to.
CREATE OR REPLACE VIEW tidemark.refresh_changes AS
SELECT s.id AS refresh_id, s.view_id, c.*
FROM tidemark.refresh_stats s, jsonb_each(s.changes) AS log, jsonb_to_record(log.value)
  AS c (table_name text, inserts bigint, updates bigint, deletes bigint, log_rows bigint, condensed_rows bigint);
