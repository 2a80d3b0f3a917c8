-- Whether a table that a view reads was rewritten after the transaction's snapshot, which then sees it as
-- empty. Such a snapshot shows the catalog's former file for it.
CREATE OR REPLACE FUNCTION tidemark.input_was_rewritten(view_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'repeatable read' THEN
    RETURN false;
  END IF;
  RETURN EXISTS (
    SELECT FROM tidemark.view_inputs(view_id) i
    LEFT JOIN pg_partition_tree(i.input) tree ON true
    LEFT JOIN pg_catalog.pg_class c ON c.oid = coalesce(tree.relid, i.input)
    WHERE c.oid IS NULL OR (c.relfilenode <> 0 AND c.relfilenode <> pg_relation_filenode(c.oid))
  );
END $$;
