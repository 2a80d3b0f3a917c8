-- A plan that was compiled for other types, keys or views could give wrong rows here, so it is refused.
CREATE OR REPLACE FUNCTION tidemark.require_sources(view_id integer, expected text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  present text[] := tidemark.describe_sources(view_id);
BEGIN
  IF NOT (present @> expected AND present <@ expected) THEN
    RAISE 'this script was made for a schema that differs from this one'
    USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Make it again with `tidemark create --sql` on a copy of this schema.',
          DETAIL = concat_ws(E'\n',
            (SELECT string_agg('Expected: ' || fact, E'\n') FROM unnest(expected) fact WHERE fact <> ALL (present)),
            (SELECT string_agg('Found: ' || fact, E'\n') FROM unnest(present) fact WHERE fact <> ALL (expected)));
  END IF;
END $$;
