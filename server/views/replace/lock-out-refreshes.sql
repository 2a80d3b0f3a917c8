-- Waits for some views' refreshes, and makes new ones wait before they have locked anything. One that waited for
-- the view's state instead would hold the definition, which the caller is about to drop.
CREATE OR REPLACE FUNCTION tidemark.lock_out_refreshes(view_ids integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(tidemark.refresh_lock('view'), id) FROM (SELECT unnest(view_ids) ORDER BY 1) AS locked (id);
  PERFORM FROM tidemark.mview_states s WHERE s.view_id = ANY (view_ids) ORDER BY s.view_id FOR UPDATE;
END $$;
