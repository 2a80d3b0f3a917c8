-- The relation that users read, or an error that says what to do about its being gone.
CREATE OR REPLACE FUNCTION tidemark.require_relation(view_id integer) RETURNS regclass
LANGUAGE plpgsql STABLE AS $$
DECLARE
  relation regclass := tidemark.view_relation(view_id);
BEGIN
  IF relation IS NULL AND tidemark.view_name(view_id) IS NULL THEN
    RAISE 'a view was replaced or dropped while its refresh waited' USING ERRCODE = 'serialization_failure', HINT = 'Try again.';
  ELSIF relation IS NULL AND tidemark.was_replaced(view_id) THEN
    RAISE '% was replaced by a plain view', tidemark.view_name(view_id) USING ERRCODE = 'undefined_table',
      HINT = 'Drop or rename that view and run `tidemark rebind`, or keep it and remove what is left with `tidemark drop`.';
  ELSIF relation IS NULL THEN
    RAISE '% was dropped behind Tidemark''s back', tidemark.view_name(view_id)
    USING ERRCODE = 'undefined_table', HINT = 'Make it again with `tidemark rebind`, or remove what is left with `tidemark drop`.';
  END IF;
  RETURN relation;
END $$;
