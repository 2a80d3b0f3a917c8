-- The views that are verified on a schedule. One that was skipped is tried again soon, and one that differs as
-- soon as it has been rebuilt, so that its alert ends.
CREATE OR REPLACE VIEW tidemark.verifications AS
SELECT s.view_id,
       tidemark.view_name(s.view_id) AS name,
       s.every AS verify_every,
       s.outcome,
       s.detail,
       s.attempted_at,
       s.duration_ms,
       s.last_equal_at,
       s.differs_since,
       least(
         coalesce(s.attempted_at + s.every, (SELECT v.created_at FROM tidemark.mviews v WHERE v.id = s.view_id)),
         CASE WHEN s.outcome = 'skipped' THEN s.attempted_at + interval '5 minutes' END,
         CASE WHEN s.differs_since IS NOT NULL THEN (
           SELECT min(r.started_at) FROM tidemark.refresh_stats r
           WHERE r.view_id = s.view_id AND r.started_at > s.attempted_at AND r.method = 'complete' AND r.success) END
       ) AS due_at
FROM tidemark.verify_schedules s;
