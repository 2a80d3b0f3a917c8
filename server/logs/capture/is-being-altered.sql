-- Whether this transaction, or a later one, altered a log's triggers on a table or gave one of its partitions a new
-- file. It could do so again and leave the same fingerprint. A row from before a wraparound may be taken for such a one.
CREATE OR REPLACE FUNCTION tidemark.is_being_altered(log_id integer, part oid) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_catalog.pg_trigger t
                 WHERE t.tgrelid = part AND starts_with(t.tgname, format('tidemark_%s_', log_id)) AND age(t.xmin) <= 0)
      OR EXISTS (SELECT FROM pg_catalog.pg_class c WHERE c.oid = part AND age(c.xmin) <= 0 AND c.oid <> tidemark.log_base_table(log_id));
END $$;
