-- A cap alert in words, with what to do about it.
CREATE OR REPLACE FUNCTION tidemark.describe_alert(alert tidemark.cap_alerts, OUT message text, OUT hint text)
LANGUAGE sql STABLE AS $$
  SELECT format(CASE WHEN alert.is_total THEN 'All logs together are %2$s, %3$s their budget of %4$s, and that of %1$s is among the largest.'
                     ELSE 'The log of %s is %s, %s its cap of %s.' END,
                tidemark.log_name(alert.log_id), pg_size_pretty(alert.bytes),
                CASE WHEN alert.is_over THEN 'over' ELSE 'near' END, pg_size_pretty(alert.cap))
         || coalesce(' ' || laggard || ' holds it.', ''),
         coalesce('Refresh or release ' || laggard || '.', CASE (tidemark.policy_of(alert.log_id)).reclaim
           WHEN 'delete' THEN 'Deleting returns no space: set its policy to truncate and purge it, or raise its cap.'
           ELSE 'Purge the log, or raise its cap.' END)
  FROM tidemark.view_name(alert.laggard_id) AS laggard
$$;
