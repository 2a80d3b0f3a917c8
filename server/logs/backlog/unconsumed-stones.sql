-- The stones that may hold rows pending at a position; without a position, all that are not empty.
CREATE OR REPLACE FUNCTION tidemark.unconsumed_stones(log_id integer, p tidemark.log_position)
RETURNS TABLE (number smallint, stone text, heap_bytes bigint) LANGUAGE plpgsql STABLE ROWS 10 AS $$
#variable_conflict use_variable
DECLARE
  consumed smallint[] := CASE WHEN p.snapshot IS NULL THEN '{}' ELSE tidemark.consumed_stones(log_id, p) END;
BEGIN
  FOR number IN SELECT s.number FROM tidemark.stones s WHERE s.log_id = log_id AND s.number <> ALL (consumed) LOOP
    stone := tidemark.stone_table(log_id, number);
    heap_bytes := tidemark.stone_bytes(stone, true);
    IF heap_bytes > 0 THEN RETURN NEXT; END IF;
  END LOOP;
END $$;
