-- Adds an empty stone to a log and returns its number. The caller holds the log's catalog row.
-- CREATE and then ATTACH, because PARTITION OF would wait for writers and make others wait behind it.
CREATE OR REPLACE FUNCTION tidemark.add_stone(log_id integer) RETURNS smallint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  added smallint := (SELECT coalesce(max(s.number) + 1, 0) FROM tidemark.stones s WHERE s.log_id = add_stone.log_id);
  stone text := format('log_%s_stone_%s', log_id, added);
BEGIN
  -- Vacuuming rows that are soon truncated gains nothing, and its lock would keep the purge out.
  EXECUTE format('CREATE TABLE tidemark.%I (LIKE tidemark.log_%s) WITH (autovacuum_vacuum_insert_threshold = -1)', stone, log_id);
  EXECUTE format('CREATE TRIGGER emptied AFTER DELETE OR TRUNCATE ON tidemark.%I EXECUTE FUNCTION tidemark.note_emptied(%s)', stone, log_id);
  EXECUTE format('ALTER TABLE tidemark.%I REPLICA IDENTITY FULL, ENABLE ALWAYS TRIGGER emptied', stone);
  EXECUTE format('ALTER TABLE tidemark.log_%s ATTACH PARTITION tidemark.%I FOR VALUES IN (%s)', log_id, stone, added);
  PERFORM tidemark.make_private(stone);
  INSERT INTO tidemark.stones (log_id, number) VALUES (log_id, added);
  RETURN added;
END $$;
