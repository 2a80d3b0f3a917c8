-- Every log with its size, watermark and purge ledger. A query pays only for the columns that it selects.
CREATE OR REPLACE VIEW tidemark.logs AS
SELECT l.id,
       tidemark.log_name(l.id) AS table_name,
       l.kind,
       (SELECT coalesce(sum(c.row_count), 0)::bigint FROM tidemark.count_log(l.id, NULL, true) c) AS row_count,
       tidemark.log_bytes(l.id, false) AS bytes,
       (SELECT count(*)::integer FROM tidemark.stones s WHERE s.log_id = l.id) AS stones,
       tidemark.purge_scn(l.id, tidemark.watermark(l.id, tidemark.observed_position())) AS purge_scn,
       tidemark.view_name(tidemark.held_by(l.id)) AS held_by,
       l.last_purge_scn,
       l.last_purge_date,
       l.last_purge_time,
       l.last_purge_rows,
       l.last_purge_trace_id,
       tidemark.log_cap(l.id) AS size_cap,
       (SELECT CASE WHEN a.is_over THEN 'over' ELSE 'near' END FROM tidemark.cap_alerts a WHERE a.log_id = l.id) AS cap_alert,
       tidemark.oldest_change(l.id, tidemark.first_position()) AS oldest_change_at,
       tidemark.log_growth(l.id) AS bytes_per_hour,
       (SELECT s.stopped_at FROM tidemark.last_stop(l.id) s WHERE s.phase = 'stopped') AS capture_stopped_at
FROM tidemark.mlogs l;
