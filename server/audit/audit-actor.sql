-- The role that signed in to PostgreSQL, and whoever it says that it acts for.
CREATE OR REPLACE FUNCTION tidemark.audit_actor() RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT concat(session_user, ' for ' || nullif(current_setting('tidemark.actor', true), ''))
$$;
