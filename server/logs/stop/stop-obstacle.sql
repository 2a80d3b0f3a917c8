-- Why, because of a stop, a log may miss writes that the caller's snapshot does not show; NULL if it cannot.
CREATE OR REPLACE FUNCTION tidemark.stop_obstacle(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  stop tidemark.capture_stops := tidemark.last_stop(log_id);
  own xid8 := pg_current_xact_id_if_assigned();
BEGIN
  -- A snapshot may be older than the stop, and its own transaction's writes newer. The catalog cache is never old.
  IF stop.phase = 'stopped' OR (
    own IS NOT NULL AND current_setting('transaction_isolation') <> 'read committed'
    AND pg_get_functiondef(to_regprocedure(format('tidemark.log_%s_capture()', log_id))) LIKE '%$BEGIN RETURN NULL; END$function$_'
  ) THEN
    RETURN format('capture of %s is stopped', tidemark.log_name(log_id));
  ELSIF stop.id IS NULL OR (stop.phase = 'settled' AND stop.phase_xid IS DISTINCT FROM own)
     OR current_setting('tidemark.settled_' || stop.id::text, true) = 'on' THEN
    RETURN NULL;
  END IF;
  RETURN format('capture of %s was resumed, and a transaction that wrote unlogged may still be open', tidemark.log_name(log_id));
END $$;
