-- Stands before a cast from text to a date or time. PostgreSQL reads 'now', 'today' and their like by the
-- clock, so a row that holds one changes with no write, and only the definition itself can evaluate it.
CREATE OR REPLACE FUNCTION tidemark.fixed_time(value anyelement) RETURNS anyelement
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
  IF value::text COLLATE "C" ~* '(?<![a-z])(now|today|tomorrow|yesterday)(?![a-z])' THEN
    RAISE 'it reads text such as ''now'' or ''today'' as a time, which changes with the clock' USING ERRCODE = 'TM001';
  END IF;
  RETURN value;
END $$;
