-- Whether a table has no column statistics, though it could. Those of a table under row security are hidden, not absent.
CREATE OR REPLACE FUNCTION tidemark.lacks_statistics(relation oid) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  names text[] := (pg_identify_object_as_address('pg_catalog.pg_class'::regclass, relation, 0)).object_names;
BEGIN
  RETURN NOT EXISTS (SELECT FROM pg_catalog.pg_stats s WHERE s.schemaname = names[1]::name AND s.tablename = names[2]::name)
     AND EXISTS (SELECT FROM pg_catalog.pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped AND attstattarget IS DISTINCT FROM 0)
     AND NOT row_security_active(relation);
END $$;
