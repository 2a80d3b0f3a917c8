-- The trigger on a store. Changes cannot be added to rows that were thrown away, so the view starts again.
CREATE OR REPLACE FUNCTION tidemark.note_truncated() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE tidemark.mview_states s SET position = NULL, released_because = 'its storage was truncated by hand'
  WHERE starts_with(TG_TABLE_NAME, format('v%s_', s.view_id));
  RETURN NULL;
END $$;
