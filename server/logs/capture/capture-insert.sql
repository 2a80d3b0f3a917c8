-- The INSERT that logs one firing of a trigger. `stamp` is SQL for the stone, seq, time and xid, and the
-- two row sources are SQL to follow FROM. A column without a name is gone, and is left NULL. `partition`
-- is SQL for the row's partition, if the log notes that.
--
-- Setting the statement up is most of what logging one row costs, so the stamp is written once, above the union.
CREATE OR REPLACE FUNCTION tidemark.capture_insert(
  log_id integer, log_columns text[], names text[], operation text, stamp text, old_rows text, new_rows text, partition text
) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT format('INSERT INTO tidemark.log_%s (stone, seq, at, xid, op, %sweight%s) SELECT %s, %L::"char", %simages.* FROM (%s) AS images',
    log_id, CASE WHEN partition IS NOT NULL THEN 'partition, ' END, list.targets, stamp, left(operation, 1), partition || ', ',
    string_agg(format('SELECT %L::smallint%s FROM %s AS r', image.weight, list.sources, image.source), ' UNION ALL ' ORDER BY image.weight))
  FROM (VALUES (-1, old_rows, 'INSERT'), (1, new_rows, 'DELETE')) AS image (weight, source, absent_from),
       (SELECT string_agg(', ' || c.log_column, '' ORDER BY c.n), string_agg(', r.' || quote_ident(c.name), '' ORDER BY c.n)
        FROM unnest(log_columns, names) WITH ORDINALITY AS c (log_column, name, n)
        WHERE c.name IS NOT NULL) AS list (targets, sources)
  WHERE operation <> image.absent_from
  GROUP BY list.targets
$$;
