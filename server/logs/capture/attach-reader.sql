-- Makes a view a reader of a table's log, creating the log or widening it as needed. Returns the log's
-- id and its column for each of `names`.
--
-- Widening waits for open writes to the table, so that every row which commits after this transaction
-- holds the new columns. The view's first position is taken later than that.
CREATE OR REPLACE FUNCTION tidemark.attach_reader(
  view_id integer, base regclass, names text[], is_searched boolean, OUT log_id integer, OUT log_columns text[]
) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  wanted_kind text := (SELECT v.log_kind FROM tidemark.mviews v WHERE v.id = view_id);
  kind text;
  missing record;
  is_new boolean := tidemark.log_id(base) IS NULL;
  last_number integer;
  additions text[];
BEGIN
  log_id := coalesce(tidemark.log_id(base), tidemark.create_log(base, coalesce(wanted_kind, 'commit-scn')));
  SELECT l.kind INTO kind FROM tidemark.mlogs l WHERE l.id = log_id FOR UPDATE;
  IF kind <> wanted_kind THEN
    RAISE '% has a % log already, and all views of a table share one log.', tidemark.log_name(log_id), kind
      USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Ask for no kind of log, to share that one, or drop the views that read it.';
  END IF;
  PERFORM tidemark.mend_log(log_id), tidemark.follow_renames(log_id);

  SELECT coalesce(max(substr(c.log_column, 2)::integer), 0) INTO last_number FROM tidemark.log_columns(log_id) c;
  FOR missing IN
    SELECT a.attname, tidemark.base_type(a.atttypid, a.atttypmod) AS type,
           ' COLLATE ' || nullif(a.attcollation, 0)::regcollation::text AS collation
    FROM pg_attribute a
    WHERE a.attrelid = base AND a.attname = ANY (names)
      AND a.attnum NOT IN (SELECT c.attnum FROM tidemark.log_columns(log_id) c WHERE c.attnum IS NOT NULL)
    ORDER BY a.attnum
  LOOP
    last_number := last_number + 1;
    additions := additions || format('ADD COLUMN c%s %s%s', last_number, missing.type, missing.collation);
    EXECUTE format('CREATE VIEW tidemark.log_%s_c%s AS SELECT %I AS value FROM %s', log_id, last_number, missing.attname, base);
  END LOOP;
  IF FOUND THEN
    PERFORM tidemark.make_private(format('log_%s_', log_id));
    -- Writers wait from here, so the anchors came first. A new log has no writers until it has its triggers.
    PERFORM tidemark.lock_table(base, 'SHARE ROW EXCLUSIVE') WHERE NOT is_new;
    EXECUTE format('ALTER TABLE tidemark.log_%s %s', log_id, array_to_string(additions, ', '));
    PERFORM tidemark.write_capture(log_id) WHERE NOT is_new;
  END IF;
  PERFORM tidemark.place_triggers(log_id), tidemark.lend_capture(log_id);

  log_columns := ARRAY(
    SELECT c.log_column FROM unnest(names) WITH ORDINALITY AS wanted (name, n)
    JOIN tidemark.log_columns(log_id) c ON c.name = wanted.name ORDER BY wanted.n);
  INSERT INTO tidemark.mlog_readers (view_id, log_id, columns, is_searched) VALUES (view_id, log_id, log_columns, is_searched);
END $$;
