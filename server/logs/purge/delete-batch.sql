-- Deletes at most `max_rows` of a stone's consumed rows, and returns how many.
CREATE OR REPLACE FUNCTION tidemark.delete_batch(log_id integer, number smallint, mark tidemark.log_position, max_rows bigint)
RETURNS bigint LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
#variable_conflict use_variable
DECLARE
  stone text := tidemark.stone_table(log_id, number);
  deleted bigint;
BEGIN
  EXECUTE format('DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT row_id FROM (%s) AS batch))',
                 stone, tidemark.stone_rows_query(stone, false, max_rows))
  USING mark;
  GET DIAGNOSTICS deleted = ROW_COUNT;
  UPDATE tidemark.stones s SET row_count = s.row_count - deleted WHERE s.log_id = log_id AND s.number = number AND s.row_count > 0;
  RETURN deleted;
END $$;
