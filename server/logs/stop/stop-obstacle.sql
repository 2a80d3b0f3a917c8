-- Why, because of a stop or of triggers disabled since the snapshot, a log may miss writes with no sign of it in the
-- caller's snapshot; NULL if it cannot.
CREATE OR REPLACE FUNCTION tidemark.stop_obstacle(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  stop tidemark.capture_stops := tidemark.last_stop(log_id);
  own xid8 := pg_current_xact_id_if_assigned();
  wrote_since_snapshot boolean := own IS NOT NULL AND current_setting('transaction_isolation') <> 'read committed';
BEGIN
  -- A snapshot may be older than the stop, and its own transaction's writes newer. The catalog cache is never old.
  IF stop.phase = 'stopped' OR (
    wrote_since_snapshot
    AND pg_get_functiondef(to_regprocedure(format('tidemark.log_%s_capture()', log_id))) LIKE '%$BEGIN RETURN NULL; END$function$_'
  ) THEN
    RETURN format('capture of %s is stopped', tidemark.log_name(log_id));
  ELSIF wrote_since_snapshot AND tidemark.wrote_past_triggers(log_id) THEN
    RETURN format('the triggers of %s were altered after this transaction began', tidemark.log_name(log_id));
  ELSIF stop.id IS NULL OR (stop.phase = 'settled' AND stop.phase_xid IS DISTINCT FROM own)
     OR current_setting('tidemark.settled_' || stop.id::text, true) = 'on' THEN
    RETURN NULL;
  END IF;
  RETURN format('capture of %s was resumed, and a transaction that wrote unlogged may still be open', tidemark.log_name(log_id));
END $$;
