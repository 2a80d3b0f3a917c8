-- Public, for pg_cron: enforces the size caps, then takes one step of sealing and purging for each log.
-- A step that truncated a stone is followed by another, or a backlog would never shrink. Returns the rows removed.
-- Its locks last until the commit, so it starts on no further log after two seconds, or a tenth of a
-- second after truncating a stone. The order is random so that every log gets its turn.
CREATE OR REPLACE FUNCTION tidemark.maintain() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  deadline timestamptz;
  removed bigint := 0;
  warning record;
  log record;
  step record;
BEGIN
  PERFORM tidemark.require_read_committed();
  FOR warning IN SELECT * FROM tidemark.enforce_caps() LOOP
    RAISE WARNING '%', warning.message USING HINT = warning.hint;
  END LOOP;
  PERFORM tidemark.refresh_laggard();

  deadline := clock_timestamp() + interval '2 seconds';
  FOR log IN SELECT l.id FROM tidemark.mlogs l ORDER BY random() LOOP
    CONTINUE WHEN tidemark.has_live_run(log.id);
    BEGIN
      FOR attempt IN 1..100 LOOP
        step := tidemark.tend_log(log.id, by_hand => false);
        removed := removed + step.row_count;
        EXIT WHEN step.freed_bytes = 0;
        deadline := least(deadline, clock_timestamp() + interval '100 ms');
        EXIT WHEN attempt > 1 AND clock_timestamp() > deadline;
      END LOOP;
    EXCEPTION WHEN read_only_sql_transaction THEN
      RAISE;
    WHEN OTHERS THEN
      RAISE WARNING 'The log of % was not purged: %', tidemark.log_name(log.id), SQLERRM USING ERRCODE = SQLSTATE;
    END;
    EXIT WHEN clock_timestamp() > deadline;
  END LOOP;
  RETURN removed;
END $$;
