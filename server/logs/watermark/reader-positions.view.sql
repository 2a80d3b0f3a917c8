-- Each view that reads each log: the position at which it holds the log and the SCN that it counts with, or why
-- it is left out of the watermark. One that the log was purged past is, so purged_position only moves forward.
CREATE OR REPLACE VIEW tidemark.reader_positions AS
SELECT r.log_id, r.view_id, s.position AS refreshed_to,
       tidemark.scn(CASE WHEN s.is_synced AND (s.position).snapshot IS NOT NULL THEN s.sync_position ELSE s.position END) AS scn,
       CASE WHEN NOT tidemark.view_is_intact(r.view_id) THEN 'its objects were dropped by hand'
            WHEN tidemark.log_base_table(r.log_id) IS NULL THEN 'the table is gone'
            WHEN NOT v.holds_logs THEN 'its refresh method is COMPLETE'
            WHEN s.view_id IS NULL THEN 'its position was deleted, so its next refresh is complete'
            WHEN (s.position).snapshot IS NULL AND s.last_refresh_at IS NULL THEN 'it has never been refreshed'
            WHEN (s.position).snapshot IS NULL
              THEN coalesce(s.released_because, 'it has no position') || ', so its next refresh is complete'
            WHEN tidemark.log_was_restored(r.log_id) THEN 'the database was restored, so its next refresh is complete'
            WHEN NOT tidemark.covers_in(l.kind, s.position, l.purged_position)
              THEN 'the log was purged past it, so its next refresh is complete' END AS left_out_because
FROM tidemark.mlog_readers r
JOIN tidemark.mlogs l ON l.id = r.log_id
JOIN tidemark.mviews v ON v.id = r.view_id
LEFT JOIN tidemark.mview_states s ON s.view_id = r.view_id;
