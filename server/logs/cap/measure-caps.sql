-- The logs that have reached four fifths of their cap; and, when all together have reached four fifths of the
-- budget, those of average size or more. Of a log's two reasons it gives the worse.
CREATE OR REPLACE FUNCTION tidemark.measure_caps() RETURNS SETOF tidemark.cap_alerts
LANGUAGE plpgsql STABLE AS $$
DECLARE
  budget bigint := tidemark.total_cap();
BEGIN
  RETURN QUERY
  WITH capped AS MATERIALIZED (
    SELECT l.id, tidemark.log_bytes(l.id, false) AS bytes, cap FROM tidemark.mlogs l, tidemark.log_cap(l.id) AS cap WHERE cap IS NOT NULL
  ), pressed AS (
    SELECT DISTINCT ON (c.id) c.id, c.bytes AS own_bytes, reason.*
    FROM (SELECT *, sum(bytes) OVER () AS total, avg(bytes) OVER () AS average FROM capped) AS c, LATERAL (
      SELECT false, c.bytes, c.cap
      UNION ALL
      SELECT true, c.total::bigint, budget WHERE c.bytes >= c.average
    ) AS reason (is_total, bytes, cap)
    WHERE reason.bytes >= 0.8 * reason.cap ORDER BY c.id, reason.bytes::float8 / reason.cap DESC
  )
  SELECT p.id, p.bytes > p.cap, p.is_total, p.bytes, p.cap,
         (SELECT h.view_id FROM tidemark.reader_holds(p.id) h WHERE h.bytes >= p.own_bytes / 4 ORDER BY h.bytes DESC, h.view_id LIMIT 1),
         now(), clock_timestamp()
  FROM pressed p;
END $$;
