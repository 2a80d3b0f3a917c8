-- Releases a view on somebody's decision, which is audited. The caller holds the view's state.
CREATE OR REPLACE FUNCTION tidemark.release_view(view_id integer, because text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM tidemark.give_up_position(view_id, because);
  PERFORM tidemark.write_audit('release', tidemark.view_name(view_id), because);
END $$;
