-- Returns a valid retention period, or NULL, unchanged; raises on any other.
CREATE OR REPLACE FUNCTION tidemark.checked_retention(days integer) RETURNS integer
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  IF days <> -1 AND days NOT BETWEEN 1 AND 365000 THEN
    RAISE 'A retention period cannot be % days.', days USING
      ERRCODE = 'invalid_parameter_value',
      HINT = 'Give 1 to 365000 days, -1 to never purge refresh history, or NULL to inherit the default.';
  END IF;
  RETURN days;
END $$;
