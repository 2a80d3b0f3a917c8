-- Drops the objects in Tidemark's schema whose names match a pattern, with whatever depends on them.
CREATE OR REPLACE FUNCTION tidemark.drop_objects(pattern text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  object record;
BEGIN
  FOR object IN
    SELECT 'FUNCTION' AS kind, proname AS name FROM pg_proc
    WHERE pronamespace = 'tidemark'::regnamespace AND proname ~ pattern
    UNION ALL
    SELECT CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'c' THEN 'TYPE' WHEN 'S' THEN 'SEQUENCE' WHEN 'i' THEN 'INDEX' ELSE 'TABLE' END,
           relname
    FROM pg_class
    WHERE relnamespace = 'tidemark'::regnamespace AND relname ~ pattern AND relkind <> 'I' AND NOT relispartition
  LOOP
    EXECUTE format('DROP %s IF EXISTS tidemark.%I CASCADE', object.kind, object.name);
  END LOOP;
END $$;
