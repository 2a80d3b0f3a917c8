-- Identifies the cluster in which a log's transaction ids mean something. The OID tells a restored
-- dump from its source even inside one cluster.
CREATE OR REPLACE FUNCTION tidemark.log_origin(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN format('%s/%s', (pg_control_system()).system_identifier, to_regclass('tidemark.log_' || log_id::text)::oid);
END $$;
