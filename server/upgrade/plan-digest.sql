-- A digest of all that the compiler made for a view, as PostgreSQL prints it. It is read from the system
-- catalog, so it covers whatever kinds of statement a build's compiler emits.
CREATE OR REPLACE FUNCTION tidemark.plan_digest(view_id integer) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  prefix text := format('v%s_', view_id);
  relations oid[] := ARRAY(
    SELECT oid FROM pg_class WHERE relnamespace = 'tidemark'::regnamespace AND starts_with(relname, prefix) AND relkind <> 'i');
BEGIN
  RETURN (
    SELECT md5(string_agg(part, E'\n' ORDER BY part)) FROM (
      SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'tidemark'::regnamespace AND starts_with(proname, prefix)
      UNION ALL
      SELECT pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class = ANY (relations)
      UNION ALL
      SELECT concat_ws(' ', attrelid::regclass, attname, format_type(atttypid, atttypmod), attcollation, attnotnull)
      FROM pg_attribute WHERE attrelid = ANY (relations) AND attnum > 0 AND NOT attisdropped
      UNION ALL
      SELECT r::text FROM tidemark.mlog_readers r WHERE r.view_id = view_id
      UNION ALL
      SELECT v::text FROM tidemark.mviews v WHERE v.id = view_id
    ) AS made (part));
END $$;
