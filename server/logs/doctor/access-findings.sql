-- Views that refresh as usual, but that their readers are refused. A caller that asks about one view pays for one.
CREATE OR REPLACE FUNCTION tidemark.access_findings()
RETURNS TABLE (code text, view_id integer, message text, repair text) LANGUAGE sql STABLE AS $$
  SELECT 'unlent_storage', u.view_id,
         format('Nobody can read %s, because its owner %s has no right on its storage.', tidemark.view_name(u.view_id), u.owner),
         'Grant its owner that right.'
  FROM tidemark.unlent_storage() u
  UNION ALL
  SELECT 'security_invoker', v.id,
         format('%s has security_invoker on, so its readers are refused: they have no right on its storage.', tidemark.view_name(v.id)),
         'Reset that option.'
  FROM tidemark.mviews v JOIN pg_catalog.pg_class c ON c.oid = v.relation
  WHERE v.kind = 'maintained' AND CASE
    WHEN (SELECT o.option_value::boolean FROM pg_options_to_table(c.reloptions) o WHERE o.option_name = 'security_invoker')
    THEN tidemark.view_relation(v.id) IS NOT NULL END
  UNION ALL
  SELECT 'closed_reads', v.id,
         format('%s is real-time, and its readers are refused: EXECUTE on functions that it calls was revoked from PUBLIC.',
                tidemark.view_name(v.id)),
         'Grant it again. Those functions give no rows to a role that may not read the view.'
  FROM tidemark.mviews v
  WHERE v.real_time AND CASE WHEN EXISTS (SELECT FROM tidemark.closed_reads(v.id)) THEN tidemark.view_is_intact(v.id) END
$$;
