-- Reports a violated unique index under the names that users know, in place of the storage's o1, o2…
CREATE OR REPLACE FUNCTION tidemark.report_duplicate(view_id integer, detail text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  key text[] := regexp_match(detail, '\((o[o\d, ]+)\)=(\(.*\))');
BEGIN
  RAISE EXCEPTION 'the query of % returns a duplicate key, which its unique index forbids', tidemark.view_name(view_id)
  USING ERRCODE = 'unique_violation', HINT = 'Correct the data in its tables, then refresh again.', DETAIL = coalesce((
    SELECT 'Key (' || string_agg(quote_ident(a.attname), ', ' ORDER BY stored.n) || ')=' || key[2] || ' is duplicated.'
    FROM string_to_table(key[1], ', ') WITH ORDINALITY AS stored (name, n)
    JOIN pg_catalog.pg_attribute a ON a.attrelid = tidemark.view_relation(view_id) AND 'o' || a.attnum = stored.name
  ), detail);
END $$;
