-- Everything that `tidemark doctor` reports. A problem has either a `repair`, which --fix makes, or a `hint`.
CREATE OR REPLACE VIEW tidemark.problems AS
SELECT f.code, tidemark.view_name(f.view_id) AS subject, f.view_id, NULL::integer AS log_id, f.message, f.hint, f.repair
FROM tidemark.view_findings() AS f
UNION ALL
SELECT f.code, tidemark.view_name(f.view_id), f.view_id, NULL, f.message, NULL, f.repair FROM tidemark.access_findings() AS f
UNION ALL
SELECT f.code, tidemark.log_name(l.id), NULL, l.id, f.message, NULL, f.repair
FROM tidemark.mlogs l, tidemark.log_findings(l.id) AS f
UNION ALL
SELECT 'capture_stopped', tidemark.log_name(l.id), NULL, l.id,
       format('Capture of %s was stopped by %s at %s, so its views cannot follow it.', tidemark.log_name(l.id), s.stopped_by,
              date_trunc('second', s.stopped_at)),
       'When the trouble is over, run `tidemark resume-capture` or SELECT tidemark.resume_capture();', NULL
FROM tidemark.mlogs l JOIN tidemark.capture_stops s ON s.log_id = l.id AND s.phase = 'stopped'
UNION ALL
SELECT 'foreign_owner', tidemark.log_name(l.id), NULL, l.id,
       format('%s belongs to %s, so its views cannot be refreshed fast, and its log''s triggers cannot be changed or removed.',
              tidemark.log_name(l.id), a.owner), a.hint, NULL
FROM tidemark.mlogs l, tidemark.ownership_advice(tidemark.log_base_table(l.id)) AS a WHERE a.hint IS NOT NULL
UNION ALL
SELECT 'stray_log', 'tidemark.log_' || stray.id, NULL, stray.id,
       format('Log %s was deleted from the catalog, so nothing purges what is written to it.', stray.id), NULL, 'Drop the log and its triggers.'
FROM (
  SELECT substring(c.relname FROM '^log_(\d+)$')::integer FROM pg_catalog.pg_class c WHERE c.relnamespace = 'tidemark'::regnamespace
  EXCEPT SELECT id FROM tidemark.mlogs
) AS stray (id) WHERE stray.id IS NOT NULL
UNION ALL
SELECT CASE WHEN a.is_over THEN 'over_cap' ELSE 'near_cap' END, tidemark.log_name(a.log_id), a.laggard_id, a.log_id, d.message, d.hint, NULL
FROM tidemark.measure_caps() AS a, tidemark.describe_alert(a) AS d
UNION ALL
SELECT f.code, tidemark.log_name(l.id), f.view_id, l.id, f.message, f.hint, NULL
FROM tidemark.mlogs l, tidemark.space_findings(l.id) AS f;
