-- Gives a table the triggers that its log needs, in place of any it has. Locks out writers when there
-- is something to do, so it belongs in a short set-up transaction.
CREATE OR REPLACE FUNCTION tidemark.place_triggers(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  base regclass := tidemark.log_base_table(log_id);
  capture text := format('tidemark.log_%s_capture()', log_id);
  name text;
  wanted record;
BEGIN
  IF (tidemark.log_triggers(log_id, base)).sound THEN
    RETURN;
  END IF;
  PERFORM tidemark.write_capture(log_id), tidemark.make_private(format('log_%s_', log_id)), tidemark.lend_capture(log_id);
  PERFORM tidemark.lock_table(base, 'SHARE ROW EXCLUSIVE');
  FOR name IN SELECT tgname FROM pg_trigger WHERE tgrelid = base AND tgfoid = to_regprocedure(capture) LOOP
    PERFORM tidemark.lock_table(base, 'ACCESS EXCLUSIVE');
    EXECUTE format('DROP TRIGGER %I ON %s', name, base);
  END LOOP;
  FOR wanted IN SELECT * FROM tidemark.expected_triggers(base) LOOP
    name := format('tidemark_%s_%s', log_id, wanted.suffix);
    EXECUTE format('CREATE TRIGGER %I AFTER %s ON %s %s EXECUTE FUNCTION %s', name, wanted.events, base, wanted.clause, capture);
    EXECUTE format('ALTER TABLE %s ENABLE %s TRIGGER %I', base,
                   CASE wanted.enabled WHEN 'R' THEN 'REPLICA' WHEN 'A' THEN 'ALWAYS' END, name);
  END LOOP;
END $$;
