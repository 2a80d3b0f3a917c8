-- Whether a table that a view reads was rewritten after the transaction's snapshot, which then sees it as
-- empty. Such a snapshot shows the catalog's former file for it, or none. A new partition counts only if it has had rows.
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
    WHERE CASE WHEN c.oid IS NULL THEN tree.level > 0 AND pg_relation_size(tree.relid) = 0
               ELSE c.relfilenode IN (0, coalesce(pg_relation_filenode(c.oid), c.relfilenode)) END IS NOT TRUE
  );
END $$;
