-- A schema-only dump has no catalog rows, so each view's settings are also kept as the comment on its
-- definition. What differs between two databases with the same views is left out, to keep dumps comparable.
CREATE OR REPLACE FUNCTION tidemark.keep_settings() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  definition regclass := to_regclass(format('tidemark.v%s_definition', NEW.id));
  settings text := to_jsonb(NEW) - '{id,relation,created_at,compiled_by,compiled_shape}'::text[];
BEGIN
  IF definition IS NOT NULL AND obj_description(definition, 'pg_class') IS DISTINCT FROM settings THEN
    EXECUTE format('COMMENT ON VIEW %s IS %L', definition, settings);
  END IF;
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER keep_settings AFTER UPDATE ON tidemark.mviews
FOR EACH ROW EXECUTE FUNCTION tidemark.keep_settings();
