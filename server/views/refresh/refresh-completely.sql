-- Makes a view equal to its query by applying the difference as DML, which older snapshots survive.
--
-- With `through_plan` it tries the compiled plan first, since that also fills the stores that a fast
-- refresh needs. If the plan fails, the definition has the last word.
CREATE OR REPLACE FUNCTION tidemark.refresh_completely(view_id integer, through_plan boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  failure text;
BEGIN
  IF through_plan AND to_regclass(format('tidemark.v%s_rebuild', view_id)) IS NOT NULL THEN
    BEGIN
      EXECUTE format('INSERT INTO tidemark.v%s_rebuild DEFAULT VALUES', view_id);
      RETURN;
    EXCEPTION WHEN OTHERS OR assert_failure THEN
      IF NOT tidemark.may_be_plans_fault(SQLSTATE) THEN RAISE; END IF;
      failure := SQLERRM;
    END;
  END IF;
  EXECUTE format('INSERT INTO tidemark.v%s_refill DEFAULT VALUES', view_id);
  UPDATE tidemark.mview_states s SET plan_error = failure WHERE s.view_id = refresh_completely.view_id AND failure IS NOT NULL;
END $$;
