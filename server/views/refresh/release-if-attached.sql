-- Ends a refresh. A table that was attached meanwhile may have been read as the snapshot had it, with rows that
-- were gone before it became a partition. No later check would find those, so the view gives up its position.
CREATE OR REPLACE FUNCTION tidemark.release_if_attached(view_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  log_id integer;
  newest oid;
  triggers record;
BEGIN
  FOR log_id, newest IN
    SELECT seen.key, seen.value ->> 'newest' FROM tidemark.mview_states s, jsonb_each(s.fingerprint -> 'tables') AS seen
    WHERE s.view_id = view_id AND seen.value -> 'partitioned' = 'true'
  LOOP
    triggers := tidemark.log_triggers(log_id, tidemark.log_base_table(log_id), newest);
    PERFORM tidemark.give_up_position(view_id, format('a partition of %s was attached during its last refresh', tidemark.log_name(log_id)))
    WHERE NOT triggers.sound OR EXISTS (SELECT FROM unnest(triggers.added) AS part WHERE pg_relation_size(part) > 0);
  END LOOP;
END $$;
