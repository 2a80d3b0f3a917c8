-- A view follows renames and its saved text does not. If the text no longer means what the view does, this
-- replaces it with PostgreSQL's own printing of the view.
CREATE OR REPLACE FUNCTION tidemark.renew_query_text(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS $$
DECLARE
  view tidemark.mviews := (SELECT v FROM tidemark.mviews v WHERE v.id = view_id);
  definition regclass := tidemark.view_definition(view_id);
  is_same boolean := false;
BEGIN
  BEGIN
    PERFORM set_config(key, value, true) FROM jsonb_each_text(view.pinned_settings);
    EXECUTE format(E'CREATE VIEW tidemark.v%s_trial %s AS (%s\n)', view_id,
                   (SELECT '(' || string_agg(quote_ident(name), ', ') || ')' FROM unnest(view.column_names) AS name), view.query);
    is_same := pg_get_viewdef(format('tidemark.v%s_trial', view_id)) = pg_get_viewdef(definition);
    RAISE SQLSTATE 'TMEND';
  EXCEPTION WHEN SQLSTATE 'TMEND' OR syntax_error_or_access_rule_violation OR invalid_schema_name OR data_exception THEN
    NULL;
  END;
  UPDATE tidemark.mviews v
  SET query = CASE WHEN is_same THEN v.query ELSE btrim(pg_get_viewdef(definition), ' ;') END,
      input_names = tidemark.named_inputs(view_id)
  WHERE v.id = view_id;
END $$;
