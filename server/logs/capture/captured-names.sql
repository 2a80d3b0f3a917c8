-- The present names of the columns that a capture function logs, with NULL for one whose anchor is
-- gone. Returns NULL if the log itself is not the one the function was written for, as after a restore,
-- if its open stone is gone, or if the table has inheritance children, whose rows would be logged as its own.
--
-- Declared IMMUTABLE so that the planner folds the call and writers pay nothing for it. The arguments
-- are regclass constants, which makes DDL on any of them plan the call again. Names come from the
-- catalog cache, because pg_attribute read under a writer's old snapshot would be out of date.
CREATE OR REPLACE FUNCTION tidemark.captured_names(
  log_id integer, log regclass, open_stone regclass, base regclass, anchors regclass[], attnums smallint[]
) RETURNS text[] LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF to_regclass(format('tidemark.log_%s', log_id)) IS DISTINCT FROM log
     OR to_regclass(format('tidemark.log_%s_open', log_id)) IS DISTINCT FROM open_stone
     OR EXISTS (SELECT FROM pg_class c JOIN pg_inherits i ON i.inhparent = c.oid WHERE c.oid = base AND c.relkind = 'r') THEN
    RETURN NULL;
  ELSIF NOT tidemark.stone_is_attached(log_id, tidemark.stone_for_writer(open_stone)) THEN
    RETURN NULL;
  END IF;
  RETURN ARRAY(
    SELECT CASE WHEN tidemark.qualified_name(c.anchor) IS NOT NULL
                THEN (pg_identify_object_as_address('pg_class'::regclass, base, c.attnum)).object_names[3] END
    FROM unnest(anchors, attnums) AS c (anchor, attnum)
  );
END $$;
