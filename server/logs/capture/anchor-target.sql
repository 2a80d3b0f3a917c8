-- An anchor is a view that selects one column of a base table, or none. PostgreSQL keeps it pointing at
-- the same thing through renames and restores, and drops it with that thing, so no OID or name is ever
-- mistaken for a newer object's. Returns NULLs when the anchor is gone, and attnum 0 for a whole table.
CREATE OR REPLACE FUNCTION tidemark.anchor_target(anchor text, OUT base regclass, OUT attnum smallint)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  anchor_view oid := to_regclass('tidemark.' || anchor);
BEGIN
  SELECT d.refobjid, d.refobjsubid INTO base, attnum
  FROM pg_catalog.pg_rewrite r
  JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
  WHERE r.ev_class = anchor_view AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid <> anchor_view;
END $$;
