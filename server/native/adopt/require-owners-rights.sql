-- An adopted query runs as the catalog's owner, so it must stop once its own owner could no longer run it.
CREATE OR REPLACE FUNCTION tidemark.require_owners_rights(view_id integer) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  adopted regclass := (
    SELECT CASE WHEN v.native_traits IS NOT NULL THEN v.relation
                WHEN starts_with(v.created_name, 'tidemark.') THEN (SELECT a.relation FROM tidemark.mviews a WHERE a.source_id = v.id) END
    FROM tidemark.mviews v WHERE v.id = view_id);
  reason text;
BEGIN
  IF adopted IS NULL THEN
    RETURN;
  END IF;
  SELECT tidemark.withheld_source(tidemark.view_definition(view_id), c.relowner) INTO reason
  FROM pg_catalog.pg_class c WHERE c.oid = adopted AND NOT pg_has_role(c.relowner, current_user, 'MEMBER');
  IF reason IS NOT NULL THEN
    RAISE '% cannot be refreshed with its owner''s rights: %', tidemark.qualified_name(adopted), reason
    USING ERRCODE = 'insufficient_privilege', HINT = 'Give its owner that right again, or eject it.';
  END IF;
END $$;
