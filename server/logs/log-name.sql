-- What a DBA calls a log: its table, or the Tidemark view whose storage that table is. Once the table is
-- gone, the name that it had.
CREATE OR REPLACE FUNCTION tidemark.log_name(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  table_name text := coalesce(tidemark.qualified_name(tidemark.log_base_table(log_id)),
                              (SELECT l.created_name FROM tidemark.mlogs l WHERE l.id = log_id));
  stored_view integer := substring(table_name FROM '^tidemark\.v(\d+)_result$');
BEGIN
  RETURN CASE WHEN stored_view IS NULL THEN table_name ELSE coalesce(tidemark.view_name(stored_view), table_name) END;
END $$;
