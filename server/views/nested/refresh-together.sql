-- Public: refreshes several views to one snapshot, upstream first, in the caller's transaction.
CREATE OR REPLACE FUNCTION tidemark.refresh_together(views regclass[], method text DEFAULT NULL, nested boolean DEFAULT false)
RETURNS SETOF tidemark.refresh_stats
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  view_ids integer[] := tidemark.upstream_first(ARRAY(SELECT tidemark.view_id(view) FROM unnest(views) AS view), nested);
BEGIN
  IF current_setting('transaction_isolation') IN ('read committed', 'read uncommitted') THEN
    RAISE EXCEPTION 'several views share one snapshot only at REPEATABLE READ'
    USING ERRCODE = 'invalid_transaction_state', HINT = 'Run this after BEGIN ISOLATION LEVEL REPEATABLE READ.';
  END IF;
  RETURN QUERY SELECT * FROM tidemark.refresh_each(view_ids, method);
END $$;
