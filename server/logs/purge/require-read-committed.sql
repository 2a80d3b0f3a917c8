-- Sealing and purging decide after taking a lock, and must see what was committed before it was granted.
CREATE OR REPLACE FUNCTION tidemark.require_read_committed() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN
    RAISE 'A log cannot be purged at %, because an old snapshot could hide rows that a view still needs.',
      upper(current_setting('transaction_isolation'))
      USING ERRCODE = 'invalid_transaction_state', HINT = 'Run it in a READ COMMITTED transaction.';
  END IF;
END $$;
