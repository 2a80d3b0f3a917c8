-- Whether a script has yet to create its view. Raises if it must not.
CREATE OR REPLACE FUNCTION tidemark.script_is_due(name text, query text, allow_publication boolean) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  -- A checkout may have changed the script's line ends since it first ran.
  IF EXISTS (SELECT FROM tidemark.mviews v WHERE v.relation = to_regclass(name) AND tidemark.view_is_intact(v.id)
             AND replace(v.query, E'\r', '') = replace(query, E'\r', '')) THEN
    RAISE NOTICE '% exists with this query, and is left as it is', name;
    RETURN false;
  ELSIF to_regclass(name) IS NOT NULL THEN
    RAISE '% already exists, and is not a Tidemark view of this query', name
    USING ERRCODE = 'duplicate_table', HINT = 'Drop it first, or change it with `tidemark create --replace`.';
  ELSIF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE 'a view can be set up only at READ COMMITTED'
    USING ERRCODE = 'feature_not_supported', DETAIL = 'An older snapshot would miss writes that were not logged yet.',
          HINT = 'Run the script after BEGIN ISOLATION LEVEL READ COMMITTED.';
  ELSIF NOT allow_publication AND EXISTS (SELECT FROM pg_publication WHERE puballtables) THEN
    RAISE 'a FOR ALL TABLES publication would export Tidemark''s tables, and a subscriber that lacks them would stop'
    USING ERRCODE = 'object_not_in_prerequisite_state',
          HINT = 'Publish named tables or schemas instead, or set allow_publication in the script if every subscriber copes.';
  END IF;
  RETURN true;
END $$;
