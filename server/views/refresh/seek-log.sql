-- What a read of a log from a position is planned with: the stones to skip, and the position in the log's terms.
--
-- Like everything that a view's steps call, it pins its settings. Under a second search path PostgreSQL would
-- plan the statements beneath it again at every call.
CREATE OR REPLACE FUNCTION tidemark.seek_log(log_id integer, since tidemark.log_position, OUT consumed smallint[], OUT bound tidemark.log_position)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  consumed := tidemark.consumed_stones(log_id, since);
  bound := tidemark.in_log(log_id, since);
END $$;
