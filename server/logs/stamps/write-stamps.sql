-- The writing half of stamp_logs().
CREATE OR REPLACE FUNCTION tidemark.write_stamps(stone text, row_ids tid[], moment timestamptz) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  EXECUTE format('UPDATE %s SET xid = $1 WHERE ctid = ANY ($2)', stone) USING tidemark.stamp(moment, false)::text::xid8, row_ids;
END $$;
