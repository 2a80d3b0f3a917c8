-- Points the relation that users read at the view's storage, keeping its present column names.
-- Selecting from a subquery makes PostgreSQL reject writes to it.
CREATE OR REPLACE FUNCTION tidemark.publish_view(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE (
    SELECT format('CREATE OR REPLACE VIEW %s AS SELECT %s FROM (SELECT %s FROM tidemark.v%s_%s %s) AS stored',
                  v.relation, string_agg(format('o%s AS %I', a.attnum, a.attname), ', ' ORDER BY a.attnum),
                  string_agg('o' || a.attnum, ', ' ORDER BY a.attnum), v.id,
                  CASE WHEN v.real_time THEN 'live' ELSE 'result WHERE shown' END, 'ORDER BY ' || v.order_by)
    FROM tidemark.mviews v JOIN pg_attribute a ON a.attrelid = v.relation AND a.attnum > 0
    WHERE v.id = view_id GROUP BY v.id
  );
  PERFORM tidemark.lend_storage(view_id);
END $$;
