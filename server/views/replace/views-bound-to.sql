-- The views that keep a table, or one column of it, from being altered. Those above them count too, since a new
-- type may pass up through them.
CREATE OR REPLACE FUNCTION tidemark.views_bound_to(base regclass, column_name name) RETURNS integer[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF column_name IS NOT NULL AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = base AND attname = column_name) THEN
    RAISE 'column "%" of % does not exist', column_name, base USING ERRCODE = 'undefined_column';
  END IF;
  RETURN ARRAY(
    SELECT DISTINCT v.id FROM tidemark.direct_dependents(base) AS reader,
      unnest(reader || tidemark.dependents(tidemark.view_relation(reader))) AS bound
    JOIN tidemark.mviews v ON v.id = bound AND v.kind = 'maintained'
    WHERE column_name IS NULL OR EXISTS (
      SELECT FROM unnest(tidemark.view_sources(tidemark.view_definition(reader))) AS source
      JOIN pg_rewrite r ON r.ev_class = source
      JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
      JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid AND a.attname = column_name
      WHERE d.refobjid IN (SELECT base UNION SELECT relid FROM pg_partition_tree(base)))
    ORDER BY 1);
END $$;
