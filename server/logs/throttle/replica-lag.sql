-- The bytes of WAL by which the slowest connected replica is behind. Any role sees how far a slot's consumer
-- has received; how far a standby has replayed shows only to a member of pg_read_all_stats.
CREATE OR REPLACE FUNCTION tidemark.replica_lag() RETURNS numeric
LANGUAGE sql AS $$
  SELECT coalesce(max(pg_current_wal_lsn() - reached), 0) FROM (
    SELECT replay_lsn FROM pg_catalog.pg_stat_replication
    UNION ALL
    SELECT coalesce(confirmed_flush_lsn, restart_lsn) FROM pg_catalog.pg_replication_slots WHERE active
  ) AS replicas (reached)
$$;
