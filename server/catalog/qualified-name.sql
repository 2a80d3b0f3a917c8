-- A relation's name with its schema, quoted only where SQL needs it; NULL if it is gone.
CREATE OR REPLACE FUNCTION tidemark.qualified_name(relation regclass) RETURNS text
LANGUAGE sql STABLE STRICT AS $$
  SELECT (pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, relation, 0)).identity
$$;
