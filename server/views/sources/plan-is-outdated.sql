-- Whether a view must be compiled again: a plain view that it reads was replaced, or part of its plan
-- was dropped along with something else.
CREATE OR REPLACE FUNCTION tidemark.plan_is_outdated(view_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  definition regclass := to_regclass(format('tidemark.v%s_definition', view_id));
BEGIN
  RETURN definition IS NOT NULL AND (
    SELECT v.compiled_shape <> tidemark.view_shape(definition, tidemark.view_sources(definition)) OR EXISTS (
      SELECT FROM unnest(CASE WHEN v.complete_only_reason IS NULL THEN '{refill,rebuild,fast}' ELSE '{refill}' END::text[]) AS way
      WHERE NOT EXISTS (
        SELECT FROM pg_catalog.pg_rewrite r
        WHERE r.ev_class = to_regclass(format('tidemark.v%s_%s', view_id, way)) AND r.rulename = 'run'))
    FROM tidemark.mviews v WHERE v.id = view_id
  );
END $$;
