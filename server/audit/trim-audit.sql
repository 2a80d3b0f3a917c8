-- Keeps the last 10,000 entries of each action from each source, so that an application's refreshes push out
-- only one another. It runs in that application's transaction, so it waits for nobody and leaves a conflict
-- to the next call. At SERIALIZABLE, merely reading the table could abort another transaction.
CREATE OR REPLACE FUNCTION tidemark.trim_audit() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('transaction_isolation') = 'serializable' THEN RETURN; END IF;
  DELETE FROM tidemark.audit WHERE id = ANY (ARRAY(
    SELECT old.id
    FROM (SELECT action, source FROM tidemark.audit GROUP BY 1, 2 HAVING count(*) > 10000) AS kind, LATERAL (
      SELECT a.id FROM tidemark.audit a
      WHERE (a.action, a.source) = (kind.action, kind.source) AND a.id <= (
        SELECT b.id FROM tidemark.audit b WHERE (b.action, b.source) = (kind.action, kind.source)
        ORDER BY b.id DESC OFFSET 10000 LIMIT 1)
      FOR UPDATE SKIP LOCKED
    ) AS old));
EXCEPTION WHEN serialization_failure THEN
  RETURN;
END $$;
