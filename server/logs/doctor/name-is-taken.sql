-- Whether a relation has this qualified name. Unlike to_regclass(), it needs no right on the schema.
CREATE OR REPLACE FUNCTION tidemark.name_is_taken(qualified text) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT EXISTS (
    SELECT FROM pg_catalog.pg_class c
    WHERE c.relname = (parse_ident(qualified))[2]::name AND tidemark.qualified_name(c.oid) = qualified)
$$;
