-- The first key of the advisory locks through which refreshes are seen and cancelled.
--   'view', view id: held by a transaction that has begun to refresh that view.
--   'inside', 0: held by a session for as long as it is inside a refresh.
--   'exit', pid: which that session must pass on its way out.
CREATE OR REPLACE FUNCTION tidemark.refresh_lock(kind text) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$
  SELECT hashtext('tidemark refresh ' || kind) & 2147483647
$$;
