-- When the last mute that covers an alert ends; NULL if none covers it.
CREATE OR REPLACE FUNCTION tidemark.muted_until(kind text, subject text, at timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE AS $$
  SELECT max(m.until) FROM tidemark.alert_mutes m
  WHERE m.until > at AND (m.kind IS NULL OR m.kind = muted_until.kind) AND (m.subject IS NULL OR m.subject = muted_until.subject)
$$;
