-- Removes what is left of views that were dropped by hand, and whose name a new view has taken: no command could
-- name them any more. It may lock tables, so it belongs in a set-up transaction.
CREATE OR REPLACE FUNCTION tidemark.remove_namesakes(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  name text := tidemark.view_name(view_id);
  gone record;
BEGIN
  FOR gone IN
    SELECT v.id, v.query FROM tidemark.mviews v WHERE CASE WHEN v.created_name = name THEN tidemark.view_relation(v.id) IS NULL END ORDER BY v.id
  LOOP
    PERFORM tidemark.write_audit('drop', name, 'Dropped what was left of an earlier view of this name. Its query was: ' || gone.query);
    PERFORM tidemark.remove_view(gone.id);
  END LOOP;
END $$;
