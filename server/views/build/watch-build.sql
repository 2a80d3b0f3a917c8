-- Runs beside a build, in a session of its own, and removes the view if the builder's session ends before the
-- view is finished. It sends nothing to its client, so it outlives a process that was killed.
-- `set_up` is the transaction in which the session `builder` is registering the view, if it still is.
CREATE OR REPLACE PROCEDURE tidemark.watch_build(view_id integer, builder integer, set_up xid8)
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  began timestamptz := clock_timestamp();
  seen_at timestamptz := began;
  is_setting_up boolean;
  holder integer;
BEGIN
  -- Where sessions are so few that this one had to wait for the builder's, the builder needs it back.
  WHILE builder <> pg_backend_pid() AND clock_timestamp() < seen_at + interval '30 seconds' LOOP
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL client_min_messages = error;
    is_setting_up := pg_xact_status(set_up) IS NOT DISTINCT FROM 'in progress';
    SELECT b.pid INTO holder FROM tidemark.unfinished_builds() b WHERE b.view_id = view_id;
    EXIT WHEN NOT (FOUND OR is_setting_up);
    IF holder IS NOT NULL OR is_setting_up THEN
      builder := coalesce(holder, builder);
      seen_at := clock_timestamp();
    ELSIF clock_timestamp() > seen_at + interval '1 second' AND NOT EXISTS (SELECT FROM pg_stat_get_activity(builder)) THEN
      BEGIN
        SET LOCAL lock_timeout = '200ms';
        PERFORM pg_advisory_xact_lock(hashtext('tidemark setup'), 0);
        PERFORM set_config('role', pg_get_userbyid(nspowner), true) FROM pg_catalog.pg_namespace WHERE nspname = 'tidemark';
        PERFORM tidemark.discard_build(view_id);
        EXIT;
      EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
        PERFORM pg_sleep(1);
      END;
    END IF;
    PERFORM pg_sleep(least(0.25, 0.01 + extract(epoch FROM clock_timestamp() - began) / 50));
  END LOOP;
  COMMIT;
END $$;
