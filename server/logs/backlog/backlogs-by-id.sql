-- inherited_backlogs() as an object, in which tidemark.views looks up each row. The sampler narrows
-- the check for what DDL did to the ids in the setting tidemark.inspected.
CREATE OR REPLACE FUNCTION tidemark.backlogs_by_id(view_ids integer[]) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
  inspected integer[] := nullif(current_setting('tidemark.inspected', true), '');
BEGIN
  RETURN (SELECT jsonb_object_agg(b.view_id, b) FROM tidemark.inherited_backlogs(view_ids, inspected) AS b);
END $$;
