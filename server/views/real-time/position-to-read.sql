-- A view's position, for a function that its readers may run. PostgreSQL checks a view's tables against its
-- owner but its functions against the reader, so those are open to all, and ask for the key that only a view can read.
CREATE OR REPLACE FUNCTION tidemark.position_to_read(key uuid, view_id integer) RETURNS tidemark.log_position
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  IF NOT EXISTS (SELECT FROM tidemark.read_key k WHERE k.key = key) THEN
    RAISE 'Tidemark''s rows can be read only through their view' USING ERRCODE = 'insufficient_privilege',
      HINT = 'After a schema-only restore, run `tidemark install`.';
  END IF;
  PERFORM tidemark.require_owners_rights(view_id);
  RETURN (SELECT s.position FROM tidemark.mview_states s WHERE s.view_id = view_id);
END $$;
