-- Sets how many days of refresh history a view keeps: -1 keeps all, NULL inherits the default.
-- Nothing is deleted until the statistics task's next round.
CREATE OR REPLACE FUNCTION tidemark.set_retention(view regclass, days integer) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  target integer := tidemark.view_id(view);
  period integer := tidemark.checked_retention(days);
BEGIN
  UPDATE tidemark.mviews SET retention_period = period WHERE id = target;
  PERFORM tidemark.write_audit('retention', tidemark.view_name(target), 'retention_period = ' || coalesce(period::text, 'default'));
END $$;
