-- The INSERT that logs one firing of a trigger. `stamp` is SQL for the stone, seq, time and xid, and the
-- two row sources are SQL to follow FROM. A column without a name is gone, and is left NULL. `partition`
-- is SQL for the row's partition, if the log notes that.
CREATE OR REPLACE FUNCTION tidemark.capture_insert(
  log_id integer, log_columns text[], names text[], operation text, stamp text, old_rows text, new_rows text, partition text
) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT format('INSERT INTO tidemark.log_%s (stone, seq, at, xid, op, weight%s%s) %s',
    log_id, list.targets, CASE WHEN partition IS NOT NULL THEN ', partition' END,
    string_agg(
      format('SELECT %s, %L::"char", %s%s%s FROM %s AS r',
             stamp, left(operation, 1), image.weight, list.sources, ', ' || partition, image.source),
      ' UNION ALL ' ORDER BY image.weight))
  FROM (VALUES (-1, old_rows, 'INSERT'), (1, new_rows, 'DELETE')) AS image (weight, source, absent_from),
       (SELECT string_agg(', ' || c.log_column, '' ORDER BY c.n), string_agg(', r.' || quote_ident(c.name), '' ORDER BY c.n)
        FROM unnest(log_columns, names) WITH ORDINALITY AS c (log_column, name, n)
        WHERE c.name IS NOT NULL) AS list (targets, sources)
  WHERE operation <> image.absent_from
  GROUP BY list.targets
$$;
