-- Seals a stone that writers are no longer sent to. The caller holds the log's catalog row.
--
-- A writer has its transaction id before it reads the open stone's number, so an id assigned now is above
-- every id that the stone will ever hold. This transaction's id may be older than the setval, and a
-- snapshot's xmax can be below a running writer's, so the id is taken from a new subtransaction.
CREATE OR REPLACE FUNCTION tidemark.seal_stone(log_id integer, number smallint) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  assigned xid;
BEGIN
  UPDATE tidemark.stones s SET sealed_at = clock_timestamp() WHERE s.log_id = log_id AND s.number = number
  RETURNING s.xmin INTO STRICT assigned;
  UPDATE tidemark.stones s SET sealed_below = tidemark.widen_xid(assigned) WHERE s.log_id = log_id AND s.number = number;
-- Having a handler is what makes this block a subtransaction.
EXCEPTION WHEN no_data_found THEN
  RAISE;
END $$;
