-- Public: one bounded step of purging a table's log. Returns the rows removed; repeat it until that is 0.
CREATE OR REPLACE FUNCTION tidemark.purge_log(base_table regclass) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  log_id integer := tidemark.require_log(base_table);
  step record;
BEGIN
  -- Most who are in the way are gone in a moment.
  FOR attempt IN 1..5 LOOP
    step := tidemark.tend_log(log_id, by_hand => true);
    IF step.row_count > 0 THEN
      PERFORM tidemark.write_audit('purge', tidemark.log_name(log_id), format('%s rows', step.row_count));
    END IF;
    IF step.status <> 'busy' THEN RETURN step.row_count; END IF;
    PERFORM pg_sleep(0.05);
  END LOOP;
  RAISE WARNING 'The log of % was not purged: another transaction is holding it.', base_table
    USING ERRCODE = 'object_in_use', HINT = 'Try again when the other purge, or the view''s first refresh, has finished.';
  RETURN 0;
END $$;
