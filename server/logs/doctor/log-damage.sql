-- The part of a log that was dropped by hand and that a view still needs; NULL if there is none.
CREATE OR REPLACE FUNCTION tidemark.log_damage(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  RETURN (
    SELECT min(part) FROM tidemark.mlog_readers r, LATERAL (
      SELECT name FROM unnest('{"",_table,_open}'::text[] || ARRAY(SELECT '_' || c FROM unnest(r.columns) AS c)) AS suffix,
           format('tidemark.log_%s%s', log_id, suffix) AS name
      WHERE to_regclass(name) IS NULL
      UNION ALL
      SELECT tidemark.stone_table(log_id, number) FROM unnest(tidemark.missing_stones(log_id)) AS number
    ) AS missing (part)
    WHERE r.log_id = log_id AND tidemark.view_is_intact(r.view_id)
  );
END $$;
