-- view_backlogs() for one view.
CREATE OR REPLACE FUNCTION tidemark.view_backlog(view_id integer, OUT state text, OUT reason text, OUT behind_since timestamptz)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  SELECT b.state, b.reason, b.behind_since INTO state, reason, behind_since FROM tidemark.view_backlogs(ARRAY[view_id]) AS b;
END $$;
