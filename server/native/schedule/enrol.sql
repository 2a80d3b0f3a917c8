-- Gives a materialized view its row in the catalog, unless it has one, and returns the id. Tidemark will
-- refresh it under `settings`.
CREATE OR REPLACE FUNCTION tidemark.enrol(view regclass, settings jsonb) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  name text := tidemark.qualified_name(view);
  owner regrole := (SELECT c.relowner FROM pg_catalog.pg_class c WHERE c.oid = view);
  enrolled integer := tidemark.native_id(view);
BEGIN
  IF enrolled IS NOT NULL THEN
    RETURN enrolled;
  ELSIF NOT pg_has_role(owner, 'USAGE') THEN
    RAISE 'Only the owner of % may refresh it.', name USING ERRCODE = 'insufficient_privilege',
      HINT = format('Have an administrator run: GRANT %s TO %I;', owner, current_user);
  END IF;
  INSERT INTO tidemark.mviews (kind, relation, created_name, query, refresh_method, complete_only_reason, pinned_settings)
  VALUES ('native', view, name, btrim(pg_get_viewdef(view, true), ' ;'), 'complete', 'it is a native materialized view', settings)
  RETURNING id INTO enrolled;
  INSERT INTO tidemark.mview_states (view_id) VALUES (enrolled);
  PERFORM tidemark.note_native_identity(enrolled), tidemark.write_audit('enrol', name, NULL);
  RETURN enrolled;
END $$;
