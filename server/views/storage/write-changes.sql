-- Applies the changes that a fast refresh computed for one store. VOLATILE, so that the STABLE function
-- which holds the refresh's snapshot can call it.
CREATE OR REPLACE FUNCTION tidemark.write_changes(store regclass, columns text, changes anyarray) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET client_min_messages = error AS $$
DECLARE
  tally record;
  deleted bigint;
  delete_rows text := 'DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT tid FROM unnest($1) WHERE action = %L))';
  insert_rows text := 'INSERT INTO %1$s (%2$s) SELECT %2$s FROM unnest($1) WHERE action = %3$L';
BEGIN
  SELECT count(*) FILTER (WHERE c.action = 'delete') AS deletes, count(*) FILTER (WHERE c.action = 'update') AS updates,
         count(*) FILTER (WHERE c.action = 'insert') AS inserts
  INTO tally FROM unnest(changes) c;

  IF tally.deletes > 0 THEN
    EXECUTE format(delete_rows, store, 'delete') USING changes;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    IF deleted <> tally.deletes THEN
      PERFORM tidemark.needs_complete('its storage lacks a row that the log says it has');
    END IF;
  END IF;

  IF tally.updates > 0 THEN
    BEGIN
      EXECUTE format('UPDATE %s s SET (%s) = (c.%s) FROM unnest($1) c WHERE c.action = ''update'' AND s.ctid = c.tid',
                     store, columns, replace(columns, ', ', ', c.'))
      USING changes;
    EXCEPTION WHEN unique_violation THEN
      -- Two rows may only be exchanging a value, which a unique index allows if both go first.
      EXECUTE format(delete_rows, store, 'update') USING changes;
      EXECUTE format(insert_rows, store, columns, 'update') USING changes;
    END;
  END IF;

  IF tally.inserts > 0 THEN
    EXECUTE format(insert_rows, store, columns, 'insert') USING changes;
    -- Sessions keep plans that read the store. Once it has doubled they are made again, whatever autovacuum does.
    IF pg_relation_size(store) / current_setting('block_size')::integer > (SELECT 2 * relpages FROM pg_catalog.pg_class WHERE oid = store) THEN
      PERFORM tidemark.settle_store(store, '{}');
    END IF;
  END IF;
END $$;
