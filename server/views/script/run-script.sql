-- Sets a view up from the steps that `tidemark create --sql` printed, unless that has been done. Each step is a
-- string for format(). One that starts with VALUES looks up ids, which become arguments for the steps after it.
-- Like any set-up it runs alone and as the catalog's owner, and gives up each lock wait quickly to start again.
CREATE OR REPLACE FUNCTION tidemark.run_script(name text, query text, allow_publication boolean, steps text[])
RETURNS void LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  callers_role text := current_setting('role');
  callers_settings jsonb := (SELECT jsonb_object_agg(s.name, current_setting(s.name)) FROM pg_catalog.pg_settings s WHERE s.context = 'user');
  step text;
  ids text[];
  looked_up text[];
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('tidemark setup'), 0);
  IF NOT tidemark.script_is_due(name, query, allow_publication) THEN
    RETURN;
  END IF;
  PERFORM set_config('role', pg_get_userbyid(n.nspowner), true) FROM pg_catalog.pg_namespace n WHERE n.nspname = 'tidemark';
  SET LOCAL lock_timeout = '200ms';
  SET LOCAL standard_conforming_strings = on;
  FOR tries_left IN REVERSE 30..0 LOOP
    BEGIN
      ids := '{}';
      FOREACH step IN ARRAY steps LOOP
        IF starts_with(step, 'VALUES') THEN
          EXECUTE format(step, VARIADIC ids) INTO STRICT looked_up;
          ids := ids || looked_up;
        ELSE
          EXECUTE format(step, VARIADIC ids);
        END IF;
      END LOOP;
      EXIT;
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      IF tries_left = 0 THEN RAISE; END IF;
      PERFORM pg_sleep(0.5 + random() / 2);
    END;
  END LOOP;
  -- The rest of the caller's migration may be in this transaction.
  PERFORM set_config('role', callers_role, true);
  PERFORM set_config(s.key, s.value, true) FROM jsonb_each_text(callers_settings) s WHERE current_setting(s.key) <> s.value;
END $$;
