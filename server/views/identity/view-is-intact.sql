-- False once a view's relation or definition was dropped behind Tidemark's back.
-- view_backlogs() calls it for every view, and must not pass on its own planning of each statement anew.
CREATE OR REPLACE FUNCTION tidemark.view_is_intact(view_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE SET plan_cache_mode = auto AS $$
BEGIN
  RETURN tidemark.view_definition(view_id) IS NOT NULL AND tidemark.view_relation(view_id) IS NOT NULL;
END $$;
