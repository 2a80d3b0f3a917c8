-- Follows a fast refresh's read of a log. It gives up if a row there puts the log in doubt, and otherwise notes the
-- counts. A table that is scanned twice, for different columns, counts as condensed to the larger number.
CREATE OR REPLACE FUNCTION tidemark.finish_reading(
  log_id integer, since tidemark.log_position, log_rows bigint, inserts bigint, net_rows bigint, is_doubtful boolean, condensed_rows bigint
) RETURNS void LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  notes jsonb := current_setting('tidemark.changes');
  deletes bigint := inserts - net_rows;
BEGIN
  IF is_doubtful THEN
    PERFORM tidemark.needs_complete((tidemark.count_pending(log_id, since)).obstacle);
  END IF;
  notes := notes || jsonb_build_object(log_id, jsonb_build_object(
    'table_name', tidemark.log_name(log_id), 'log_rows', log_rows, 'inserts', inserts, 'deletes', deletes,
    'updates', (log_rows - inserts - deletes) / 2,
    'condensed_rows', greatest(condensed_rows, (notes -> log_id::text -> 'condensed_rows')::bigint)));
  PERFORM set_config('tidemark.changes', notes::text, true);
END $$;
