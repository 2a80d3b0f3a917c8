-- A log's policy with the defaults filled in. size_cap stays NULL where it follows the table's size.
CREATE OR REPLACE FUNCTION tidemark.policy_of(log_id integer) RETURNS tidemark.log_policies
LANGUAGE plpgsql STABLE AS $$
DECLARE
  defaults tidemark.settings := (SELECT s FROM tidemark.settings s);
  policy tidemark.log_policies;
BEGIN
  SELECT * INTO policy FROM tidemark.log_policies p WHERE p.log_id = policy_of.log_id;
  policy.log_id := log_id;
  policy.purge_when := coalesce(policy.purge_when, 'schedule');
  policy.purge_above := coalesce(policy.purge_above, pg_size_bytes('64MB'));
  policy.min_retention := coalesce(policy.min_retention, '0');
  policy.batch_rows := coalesce(policy.batch_rows, defaults.purge_batch_rows);
  policy.pause_ms := coalesce(policy.pause_ms, defaults.purge_pause_ms);
  policy.reclaim := coalesce(policy.reclaim, 'truncate');
  policy.size_target := coalesce(policy.size_target, defaults.log_size_target);
  RETURN policy;
END $$;
