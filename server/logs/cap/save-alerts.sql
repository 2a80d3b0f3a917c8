-- Replaces the cap alerts with those of now, and audits each that is new or has become worse.
CREATE OR REPLACE FUNCTION tidemark.save_alerts() RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  alerts tidemark.cap_alerts[] := ARRAY(SELECT a FROM tidemark.measure_caps() AS a);
  alert tidemark.cap_alerts;
BEGIN
  FOREACH alert IN ARRAY alerts LOOP
    IF NOT EXISTS (SELECT FROM tidemark.cap_alerts a WHERE a.log_id = alert.log_id AND a.is_over >= alert.is_over) THEN
      PERFORM tidemark.write_audit('cap alert', tidemark.log_name(alert.log_id), (tidemark.describe_alert(alert)).message);
    END IF;
  END LOOP;
  DELETE FROM tidemark.cap_alerts a WHERE a.log_id NOT IN (SELECT log_id FROM unnest(alerts));
  INSERT INTO tidemark.cap_alerts SELECT * FROM unnest(alerts)
  ON CONFLICT (log_id) DO UPDATE
  SET is_over = excluded.is_over, is_total = excluded.is_total, bytes = excluded.bytes, cap = excluded.cap,
      laggard_id = excluded.laggard_id, checked_at = excluded.checked_at;
END $$;
