-- Records a log's latest stamp. The update also fails a REPEATABLE READ refresh whose snapshot lacks this one.
CREATE OR REPLACE FUNCTION tidemark.save_stamp(log_id integer, moment timestamptz) RETURNS void
LANGUAGE sql AS $$
  UPDATE tidemark.mlogs l SET last_stamp = moment WHERE l.id = log_id
$$;
