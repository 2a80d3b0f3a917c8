CREATE OR REPLACE FUNCTION tidemark.is_timestamp_log(log_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM tidemark.mlogs l WHERE l.id = log_id AND l.kind = 'timestamp');
END $$;
