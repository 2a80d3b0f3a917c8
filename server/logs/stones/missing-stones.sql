-- The stones that a log should have and lacks. Its sequence may name one that the catalog does not list, as when it
-- was copied from another database, or a dump read it after a rotation. Writes then go unlogged.
CREATE OR REPLACE FUNCTION tidemark.missing_stones(log_id integer) RETURNS smallint[]
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  written smallint := tidemark.stone_for_writer(to_regclass(format('tidemark.log_%s_open', log_id)));
BEGIN
  RETURN ARRAY(
    SELECT wanted.number
    FROM (SELECT s.number FROM tidemark.stones s WHERE s.log_id = log_id UNION SELECT written WHERE written IS NOT NULL) AS wanted
    WHERE NOT tidemark.stone_is_attached(log_id, wanted.number));
END $$;
