-- The part of a log that was dropped by hand and that a view still needs; NULL if there is none.
CREATE OR REPLACE FUNCTION tidemark.log_damage(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  RETURN (
    SELECT min(part) FROM tidemark.mlog_readers r, LATERAL (
      SELECT format('tidemark.log_%s', log_id) || suffix, true FROM unnest('{"",_table,_open}'::text[]) AS suffix
      UNION ALL
      SELECT format('tidemark.log_%s_%s', log_id, c), true FROM unnest(r.columns) AS c
      UNION ALL
      SELECT tidemark.stone_table(log_id, s.number), tidemark.stone_is_attached(log_id, s.number) FROM tidemark.stones s WHERE s.log_id = log_id
    ) AS needed (part, is_attached)
    WHERE r.log_id = log_id AND (to_regclass(part) IS NULL OR NOT is_attached) AND tidemark.view_is_intact(r.view_id)
  );
END $$;
