-- Whether a view must be compiled again: another build compiled it, or a plain view that it reads was replaced,
-- or part of its plan was dropped along with something else, or it is no longer listed as a reader of one of its logs.
CREATE OR REPLACE FUNCTION tidemark.plan_is_outdated(view_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  definition regclass := to_regclass(format('tidemark.v%s_definition', view_id));
BEGIN
  RETURN definition IS NOT NULL AND (
    SELECT v.compiled_shape <> tidemark.view_shape(definition, tidemark.view_sources(definition))
      OR v.compiled_by IS DISTINCT FROM (SELECT s.routines_hash FROM tidemark.settings s)
      OR v.logs_read > (SELECT count(*) FROM tidemark.mlog_readers r WHERE r.view_id = v.id) OR EXISTS (
      SELECT FROM unnest(CASE WHEN v.complete_only_reason IS NULL THEN '{refill,rebuild,fast}' ELSE '{refill}' END::text[]) AS way
      WHERE NOT EXISTS (
        SELECT FROM pg_catalog.pg_rewrite r
        WHERE r.ev_class = to_regclass(format('tidemark.v%s_%s', view_id, way)) AND r.rulename = 'run'))
    FROM tidemark.mviews v WHERE v.id = view_id
  );
END $$;
