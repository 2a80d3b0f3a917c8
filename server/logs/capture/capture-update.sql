-- The PL/pgSQL that logs an UPDATE, given the `plain` INSERT that logs all of it. It leaves out rows whose logged
-- columns did not change, where finding them is worth the time.
--
-- A row trigger has both images at hand. A statement trigger needs a query, which adds a fifth to logging one row,
-- so it asks only if a column can be long. Even then it pairs the rows only if the first is unchanged.
-- Each long column adds to the cost, and the more columns are logged, the fewer updates miss them all.
CREATE OR REPLACE FUNCTION tidemark.capture_update(
  log_id integer, log_columns text[], names text[], level text, stamp text, plain text
) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  are_long boolean[] := ARRAY(
    SELECT a.attstorage IN ('x', 'e') FROM unnest(log_columns) WITH ORDINALITY AS c (name, n)
    JOIN pg_catalog.pg_attribute a ON a.attrelid = format('tidemark.log_%s', log_id)::regclass AND a.attname = c.name ORDER BY c.n);
  long_columns integer := cardinality(array_positions(are_long, true));
  old_columns text := array_to_string(log_columns, ', ');
  new_columns text := 'new_' || array_to_string(log_columns, ', new_');
  numbered text := format('SELECT row_number() OVER (), %s FROM', (SELECT string_agg('r.' || quote_ident(name), ', ') FROM unnest(names) AS name));
BEGIN
  IF cardinality(names) = 0 THEN
    RETURN 'NULL';
  -- A pair of rows must fit in the 1,664 columns that a query may have.
  ELSIF long_columns > 4 OR cardinality(names) > 800 OR (long_columns = 0 AND level = 'STATEMENT') THEN
    RETURN plain;
  ELSIF level = 'ROW' THEN
    RETURN format(E'IF NOT (%s) THEN\n        %s;\n      END IF', tidemark.same_images(names, are_long, 'OLD', 'NEW'), plain);
  END IF;
  -- The plan is kept, and was made for the session's first statement. FULL JOIN rules out a nested loop.
  RETURN format($sql$SELECT %1$s INTO is_unchanged FROM old_rows AS o, new_rows AS n LIMIT 1;
      IF NOT is_unchanged THEN
        %2$s;
      ELSIF EXISTS (SELECT FROM new_rows OFFSET 1) THEN
        WITH changed (place, %3$s, new_place, %4$s) AS (
          SELECT * FROM (%5$s old_rows AS r) AS o (place, %3$s) FULL JOIN (%5$s new_rows AS r) AS n (place, %3$s) ON o.place = n.place
          WHERE NOT (%6$s))
        %7$s;
      END IF$sql$,
    tidemark.same_images(names, are_long, 'o', 'n'), plain, old_columns, new_columns, numbered,
    tidemark.same_images(log_columns, are_long, 'o', 'n'),
    tidemark.capture_insert(log_id, log_columns, log_columns, 'UPDATE', stamp, 'changed',
                            format('(SELECT * FROM (SELECT %s FROM changed) AS n (%s))', new_columns, old_columns), NULL));
END $$;
