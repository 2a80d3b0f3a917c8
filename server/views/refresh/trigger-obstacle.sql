-- Why a log may lack changes, given that its triggers are not as a view's last refresh saw them; NULL if the only
-- news is partitions whose rows were all logged. `before` and `after` are its entries in the two fingerprints, and
-- the result has %s for the table.
--
-- A partition that was made for the coming days, empty, thus costs nothing. Without `reads_rows` it finds out only
-- whether rows came while nothing was logged, which is enough to have the view refreshed.
CREATE OR REPLACE FUNCTION tidemark.trigger_obstacle(
  state tidemark.mview_states, log_id integer, before jsonb, after jsonb, reads_rows boolean
) RETURNS text LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET extra_float_digits = 1 SET jit = off AS $$
#variable_conflict use_variable
DECLARE
  triggers record := tidemark.log_triggers(log_id, tidemark.log_base_table(log_id), (before ->> 'newest')::oid);
  leaves oid[] := ARRAY(SELECT c.oid FROM pg_class c WHERE c.oid = ANY (triggers.added) AND c.relkind = 'r');
  logged text := format('tidemark.log_%s WHERE stone <> ALL ($1) AND tidemark.is_pending(xid, seq, $2)', log_id);
  log_columns text;
  names text;
  present text;
  agrees boolean;
BEGIN
  IF triggers.version IS DISTINCT FROM before ->> 'version' OR before -> 'stop' <> after -> 'stop' OR triggers.added IS NULL OR EXISTS (
    SELECT FROM unnest(triggers.added) AS part
    WHERE tidemark.is_being_altered(log_id, part) OR NOT has_table_privilege(part, 'SELECT') OR row_security_active(part)
       OR NOT has_schema_privilege((SELECT c.relnamespace FROM pg_class c WHERE c.oid = part), 'USAGE')
  ) THEN
    RETURN 'the triggers or partitions of %s were altered, so its log may lack changes';
  ELSIF leaves = '{}' THEN
    RETURN NULL;
  END IF;

  -- Inside a row, XML is printed without its declaration.
  SELECT string_agg(c.log_column || as_written, ', ' ORDER BY c.attnum), string_agg(quote_ident(c.name) || as_written, ', ' ORDER BY c.attnum)
  INTO log_columns, names
  FROM tidemark.log_columns(log_id) c JOIN tidemark.mlog_readers r ON c.log_column = ANY (r.columns)
  JOIN pg_attribute a ON a.attrelid = format('tidemark.log_%s', log_id)::regclass AND a.attname = c.log_column,
       concat(CASE a.atttypid WHEN 'xml'::regtype THEN '::text' WHEN 'xml[]'::regtype THEN '::text[]' END) AS as_written
  WHERE r.view_id = state.view_id AND r.log_id = log_id;
  SELECT string_agg(format('SELECT hashtextextended(ROW(%s)::text, 0) AS hash FROM ONLY %s', names, leaf::regclass), ' UNION ALL ')
  INTO present FROM unnest(leaves) AS leaf;
  EXECUTE CASE WHEN reads_rows THEN format(
      'SELECT (net.row_count, net.hash) = (SELECT count(*), coalesce(sum(p.hash), 0) FROM (%s LIMIT abs(net.row_count) + 1) p)
       FROM (SELECT coalesce(sum(weight), 0), coalesce(sum(weight * hashtextextended(ROW(%s)::text, 0)::numeric), 0)
             FROM %s AND partition = ANY ($3)) AS net (row_count, hash)', present, log_columns, logged)
    ELSE format('SELECT EXISTS (SELECT FROM %s) OR NOT EXISTS (%s)', logged, present) END
  INTO agrees USING tidemark.consumed_stones(log_id, state.position), tidemark.in_log(log_id, state.position), leaves;
  RETURN CASE WHEN NOT agrees THEN 'a partition of %s came with rows that its log lacks' END;
END $$;
