-- SQL for whether two rows are identical in some columns. Equality would not do: 1.0 equals 1.00, and json has none.
-- Long columns come last, since they may have to be fetched, and one by one, since together they may not fit in a row.
-- PL/pgSQL reserves more words than quote_ident() knows, so every name is quoted.
CREATE OR REPLACE FUNCTION tidemark.same_images(names text[], are_long boolean[], one text, other text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
  SELECT string_agg(part.comparison, ' AND ' ORDER BY part.place) FROM (
    SELECT CASE WHEN c.is_long THEN c.n ELSE 0 END,
           format('ROW(%s)::record *= ROW(%s)::record', string_agg(one || field, ', ' ORDER BY c.n), string_agg(other || field, ', ' ORDER BY c.n))
    FROM unnest(names, are_long) WITH ORDINALITY AS c (name, is_long, n), format('."%s"', replace(c.name, '"', '""')) AS field
    GROUP BY 1
  ) AS part (place, comparison)
$$;
