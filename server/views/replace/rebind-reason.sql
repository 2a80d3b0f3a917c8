-- Why a view should be made again from its saved text; NULL if it need not be, or that would not help.
CREATE OR REPLACE FUNCTION tidemark.rebind_reason(view_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  -- The view behind an adopted one is of no use once it has been dropped, since that took the adopted one along.
  -- Nor can a dropped view come back while another object has its name.
  names text[] := (SELECT v.input_names FROM tidemark.mviews v WHERE v.id = view_id AND v.kind = 'maintained' AND NOT v.is_unfinished
                   AND CASE WHEN v.input_names IS NULL OR tidemark.view_relation(view_id) IS NOT NULL THEN true
                            ELSE NOT starts_with(v.created_name, 'tidemark.') AND NOT tidemark.name_is_taken(v.created_name) END);
BEGIN
  IF tidemark.view_definition(view_id) IS NOT NULL THEN
    RETURN (SELECT format('it still reads the former %s, which was renamed to make way for another', min(name))
            FROM (SELECT unnest(names) EXCEPT SELECT unnest(tidemark.named_inputs(view_id))) AS moved (name)
            WHERE tidemark.name_is_taken(name) HAVING count(*) > 0);
  END IF;
  -- If its logs still have their tables, it lost a column or a function.
  RETURN CASE WHEN (SELECT bool_and(tidemark.name_is_taken(name) OR EXISTS (
                            SELECT FROM tidemark.mviews beneath
                            WHERE CASE WHEN beneath.created_name = name AND beneath.id <> view_id THEN tidemark.rebind_reason(beneath.id) IS NOT NULL END))
                    FROM unnest(names) AS name)
               AND (SELECT bool_and(tidemark.log_base_table(r.log_id) IS NOT NULL) FROM tidemark.mlog_readers r WHERE r.view_id = view_id) IS NOT TRUE
              THEN 'it was unbound from its tables, or one of them was dropped and made again' END;
END $$;
