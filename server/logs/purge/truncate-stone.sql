-- Empties a sealed stone and makes it a spare, unless somebody is using it. Returns whether it did.
-- The probe is repeated under the lock, because only then can no writer's rows still be uncommitted.
CREATE OR REPLACE FUNCTION tidemark.truncate_stone(log_id integer, number smallint, mark tidemark.log_position)
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' AS $$
#variable_conflict use_variable
DECLARE
  stone text := tidemark.stone_table(log_id, number);
BEGIN
  EXECUTE format('LOCK %s IN ACCESS EXCLUSIVE MODE NOWAIT', stone);
  IF tidemark.stone_holds(stone, mark, true) IS NOT FALSE THEN
    RAISE object_in_use; -- Leaving by an error gives the lock back.
  END IF;
  EXECUTE format('TRUNCATE %s', stone);
  UPDATE tidemark.stones s
  SET sealed_below = NULL, sealed_at = NULL, row_count = NULL, waiting_since = NULL, ready_xid = pg_current_xact_id()
  WHERE s.log_id = log_id AND s.number = number;
  RETURN true;
EXCEPTION WHEN lock_not_available OR object_in_use THEN
  RETURN false;
END $$;
