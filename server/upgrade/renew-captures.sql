-- Writes every log's trigger function as this build does. It locks no table. A log that has lost a part
-- keeps the function that it has, which lets writes through until the doctor replaces the log.
CREATE OR REPLACE FUNCTION tidemark.renew_captures() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM tidemark.write_capture(l.id) FROM tidemark.mlogs l
  WHERE tidemark.log_base_table(l.id) IS NOT NULL
    AND to_regclass(format('tidemark.log_%s', l.id)) IS NOT NULL AND to_regclass(format('tidemark.log_%s_open', l.id)) IS NOT NULL;
END $$;
