-- The servers that have run the scheduler lately. One that misses three heartbeats counts as dead.
CREATE OR REPLACE VIEW tidemark.schedulers AS
SELECT h.host, h.pid, h.started_at, h.seen_at, h.load,
       h.stopped_at IS NULL AND h.seen_at > statement_timestamp() - interval '30 seconds' AS is_alive
FROM tidemark.heartbeats h;
