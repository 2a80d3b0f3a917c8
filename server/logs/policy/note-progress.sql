-- Remembers whether the purge that a schedule or a size threshold started has reached the watermark.
CREATE OR REPLACE FUNCTION tidemark.note_progress(log_id integer, more boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  policy tidemark.log_policies := tidemark.policy_of(log_id);
BEGIN
  UPDATE tidemark.mlogs SET is_purging = more, caught_up_at = CASE WHEN more THEN caught_up_at ELSE now() END
  WHERE id = (
    SELECT l.id FROM tidemark.mlogs l
    WHERE l.id = log_id AND CASE WHEN l.is_purging THEN NOT more
                                 WHEN policy.purge_when = 'size' THEN more
                                 ELSE policy.purge_when = 'schedule' AND policy.purge_every IS NOT NULL END
    FOR NO KEY UPDATE SKIP LOCKED);
END $$;
