-- Whether the session has these values. The search path is left out, as it matters only inside functions.
CREATE OR REPLACE FUNCTION tidemark.has_settings(settings jsonb) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN settings IS NOT NULL AND NOT EXISTS (
    SELECT FROM jsonb_each_text(settings - '{search_path,extra_float_digits}'::text[]) WHERE current_setting(key) <> value);
END $$;
