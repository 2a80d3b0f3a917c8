-- This backend's running count of rows written to a table. An update counts as one of each.
CREATE OR REPLACE FUNCTION tidemark.rows_written(store regclass, OUT added bigint, OUT removed bigint)
LANGUAGE plpgsql AS $$
BEGIN
  added := pg_stat_get_xact_tuples_inserted(store) + pg_stat_get_xact_tuples_updated(store);
  removed := pg_stat_get_xact_tuples_deleted(store) + pg_stat_get_xact_tuples_updated(store);
END $$;
