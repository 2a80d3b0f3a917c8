-- The log of a partitioned table notes each row's partition: one that is attached, written to and removed
-- between two refreshes leaves no other trace.
CREATE OR REPLACE FUNCTION tidemark.is_partitioned(base regclass) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_catalog.pg_class WHERE oid = base AND relkind = 'p');
END $$;
