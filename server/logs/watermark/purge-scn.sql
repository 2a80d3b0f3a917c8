-- The SCN that labels a purge to `mark`. A synced view on a view counts with the moment of table data that it
-- reflects, which is earlier than its position: the log rows that carry that moment were written after it.
CREATE OR REPLACE FUNCTION tidemark.purge_scn(log_id integer, mark tidemark.log_position) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN least(tidemark.scn(mark), (
    SELECT min(r.scn) FROM tidemark.reader_positions r WHERE r.log_id = purge_scn.log_id AND r.left_out_because IS NULL));
END $$;
