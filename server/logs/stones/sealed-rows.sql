-- The number of rows in a sealed stone: as noted, or else counted now. NULL if it is too large to count.
CREATE OR REPLACE FUNCTION tidemark.sealed_rows(log_id integer, number smallint) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  stone text := tidemark.stone_table(log_id, number);
  counted bigint := (SELECT s.row_count FROM tidemark.stones s WHERE s.log_id = log_id AND s.number = number);
BEGIN
  IF counted IS NULL AND tidemark.is_countable(stone) THEN
    EXECUTE format('SELECT count(*) FROM %s', stone) INTO counted;
  END IF;
  RETURN counted;
END $$;
