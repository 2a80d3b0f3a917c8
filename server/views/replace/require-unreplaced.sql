-- A snapshot from before a swap still shows the old view's row, whose objects are gone. Locking that row makes
-- PostgreSQL raise the serialization error, on which callers know to start again.
CREATE OR REPLACE FUNCTION tidemark.require_unreplaced(view regclass) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('transaction_isolation') = 'repeatable read' THEN
    PERFORM FROM tidemark.mviews v
    WHERE (v.relation = view OR v.created_name = tidemark.qualified_name(view)) AND NOT tidemark.view_is_intact(v.id) FOR KEY SHARE;
  END IF;
END $$;
