-- inherited_backlogs() as an object, in which tidemark.views looks up each row.
CREATE OR REPLACE FUNCTION tidemark.backlogs_by_id(view_ids integer[]) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT jsonb_object_agg(b.view_id, b) FROM tidemark.inherited_backlogs(view_ids) AS b);
END $$;
