-- Counts a log's rows that are pending for a position. `obstacle` says why they are not all of its table's changes.
CREATE OR REPLACE FUNCTION tidemark.count_pending(
  log_id integer, since tidemark.log_position,
  OUT log_rows bigint, OUT inserts bigint, OUT deletes bigint, OUT updates bigint, OUT obstacle text
) LANGUAGE plpgsql STABLE AS $$
DECLARE
  base regclass;
  partitions oid[];
  marker text;
  has_strays boolean;
BEGIN
  IF NOT tidemark.may_be_pending(log_id, since) THEN
    log_rows := 0; inserts := 0; deletes := 0; updates := 0;
    RETURN;
  END IF;
  base := tidemark.log_base_table(log_id);
  IF tidemark.is_partitioned(base) THEN
    partitions := ARRAY(SELECT relid::oid FROM pg_partition_tree(base));
  END IF;
  EXECUTE format(
    'SELECT count(*), count(*) FILTER (WHERE op = ''I''), count(*) FILTER (WHERE op = ''D''), max(op::text) FILTER (WHERE weight = 0), %s
     FROM tidemark.log_%s WHERE stone <> ALL ($1) AND tidemark.is_pending(xid, seq, $2)',
    CASE WHEN partitions IS NULL THEN 'false' ELSE 'bool_or(partition <> ALL ($3))' END, log_id)
  INTO log_rows, inserts, deletes, marker, has_strays
  USING tidemark.consumed_stones(log_id, since), tidemark.in_log(log_id, since), partitions;
  updates := (log_rows - inserts - deletes) / 2;
  IF marker IS NOT NULL THEN
    obstacle := format(CASE marker WHEN 'T' THEN '%s was truncated' WHEN 'E' THEN 'rows were removed from the log of %s by hand'
                                   ELSE 'a change to %s could not be logged' END,
                       tidemark.log_name(log_id));
  ELSIF has_strays THEN
    obstacle := format('a partition of %s was written to and then detached or dropped', tidemark.log_name(log_id));
  END IF;
END $$;
