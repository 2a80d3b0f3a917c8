-- Takes a view's position away, so that it holds no log. It keeps its rows, and the moment that they
-- reflect. The caller holds the view's state.
CREATE OR REPLACE FUNCTION tidemark.give_up_position(view_id integer, because text) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
BEGIN
  UPDATE tidemark.mview_states s SET position = NULL, released_because = because WHERE s.view_id = view_id;
END $$;
