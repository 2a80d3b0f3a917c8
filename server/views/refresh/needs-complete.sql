-- Abandons a fast refresh. tidemark.refresh_view() catches this code, and refreshes completely or fails.
CREATE OR REPLACE FUNCTION tidemark.needs_complete(reason text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION USING ERRCODE = 'TM001', MESSAGE = reason;
END $$;
