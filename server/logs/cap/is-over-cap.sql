-- Whether the last check found a log over its cap, or large among logs that are over the total budget.
CREATE OR REPLACE FUNCTION tidemark.is_over_cap(log_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM tidemark.cap_alerts a WHERE a.log_id = is_over_cap.log_id AND a.is_over);
END $$;
