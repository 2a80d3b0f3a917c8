-- Refresh records that started before this moment have expired under a period of `days` (NULL for the
-- default). The preview and the statistics task both ask here. A day is 24 hours in every time zone.
CREATE OR REPLACE FUNCTION tidemark.retention_cutoff(days integer, as_of timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN period = -1 THEN '-infinity' ELSE as_of - period * interval '24 hours' END
  FROM tidemark.settings, coalesce(days, default_retention_period) AS period
$$;
