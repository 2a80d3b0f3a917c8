-- Why a table's log may lack changes, given its tidemark.table_marks() then and now; NULL if there is no
-- sign of that. The result has %s for the table.
--
-- Writes through a parent reach no statement trigger. Gaining a parent rewrites the catalog rows of the
-- columns that they share, and losing it puts them back as they were, which other DDL hardly ever does.
-- For a partition those are all the columns, and the table's own row too.
CREATE OR REPLACE FUNCTION tidemark.unseen_change(before jsonb, after jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF before = after THEN
    RETURN NULL;
  ELSIF (
    SELECT bool_or(is_rewritten AND now.value -> 1 = was.value -> 1) OR (bool_and(is_rewritten) AND before -> 'table' <> after -> 'table')
    FROM jsonb_each(nullif(before -> 'columns', 'null')) was JOIN jsonb_each(nullif(after -> 'columns', 'null')) now USING (key),
         LATERAL (SELECT now.value -> 0 <> was.value -> 0) AS compared (is_rewritten)
  ) THEN
    RETURN '%s may have been written through a parent table, so its log may lack changes';
  ELSIF before -> 'file' = after -> 'file' THEN
    RETURN NULL;
  ELSIF before -> 'recovered' <> after -> 'recovered' THEN
    RETURN '%s was rewritten and the server went through recovery, so it may have been unlogged and emptied';
  ELSIF NOT after -> 'generated' @> (before -> 'generated') THEN
    RETURN 'a generated column of %s was given another expression';
  END IF;
  RETURN NULL;
END $$;
