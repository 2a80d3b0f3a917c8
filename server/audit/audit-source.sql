-- Where the session's actions come from. The dashboard says so in each transaction. The rest goes by
-- application_name, which a connection pooler passes on.
CREATE OR REPLACE FUNCTION tidemark.audit_source() RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN current_setting('tidemark.source', true) = 'dashboard' THEN 'dashboard'
              WHEN current_setting('application_name') !~ '^tidemark( |$)' THEN 'sql'
              WHEN starts_with(current_setting('application_name'), 'tidemark cli') THEN 'cli'
              WHEN current_setting('application_name') = 'tidemark api' THEN 'api'
              ELSE 'server' END
$$;
