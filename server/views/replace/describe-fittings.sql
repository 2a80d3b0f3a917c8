-- What DBAs have put on a view and PostgreSQL would drop with it. Roles go by name, which a restore keeps.
-- `in_query` is a column's name in the view's query, which differs once it has been renamed.
CREATE OR REPLACE FUNCTION tidemark.describe_fittings(view_id integer, saved jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation oid := tidemark.view_relation(view_id);
  definition oid := tidemark.view_definition(view_id);
  comments jsonb := (SELECT jsonb_object_agg(objsubid, description) FROM pg_description WHERE objoid = relation AND classoid = 'pg_class'::regclass);
BEGIN
  RETURN (
    SELECT jsonb_build_object(
      'name', tidemark.qualified_name(c.oid), 'owner', c.relowner::regrole::text, 'comment', comments -> '0',
      'columns', (
        SELECT jsonb_agg(jsonb_build_object(
          'name', a.attname, 'comment', comments -> a.attnum::text,
          'in_query', coalesce((SELECT q.attname::text FROM pg_attribute q WHERE q.attrelid = definition AND q.attnum = a.attnum),
                               saved -> 'columns' -> a.attnum - 1 ->> 'in_query', a.attname)) ORDER BY a.attnum)
        FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0),
      'grants', ARRAY(
        SELECT jsonb_build_object('column', held.name, 'privilege', g.privilege_type, 'is_grantable', g.is_grantable,
                                  'grantee', CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END)
        FROM (SELECT NULL, c.relacl UNION ALL SELECT a.attname, a.attacl FROM pg_attribute a WHERE a.attrelid = c.oid) AS held (name, acl),
             aclexplode(nullif(held.acl, '{}')) AS g
        WHERE g.grantee <> c.relowner ORDER BY 1))
    FROM pg_class c WHERE c.oid = relation);
END $$;
