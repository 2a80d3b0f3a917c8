-- Notes a statement that has just run, for level ADVANCED, with the plan of `query` if one is given. That may
-- use $1 and $2. Whole batches stand in a plan as constants; they are users' rows, and are left out.
CREATE OR REPLACE FUNCTION tidemark.note_statement(
  label text, started_at timestamptz, row_count bigint, query text DEFAULT NULL,
  consumed smallint[] DEFAULT NULL, since tidemark.log_position DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  duration_ms float8 := 1000 * extract(epoch FROM clock_timestamp() - started_at);
  line text;
  plan text;
BEGIN
  IF query IS NOT NULL THEN
    BEGIN
      FOR line IN EXECUTE 'EXPLAIN ' || query USING consumed, since LOOP
        plan := concat_ws(E'\n', plan, left(regexp_replace(line, $re$'\{([^']|'')*\}'$re$, '''{...}''', 'g'), 500));
      END LOOP;
    EXCEPTION WHEN OTHERS THEN
      plan := 'No plan: ' || SQLERRM; -- Statistics are not worth a refresh.
    END;
  END IF;
  PERFORM set_config('tidemark.statements', (current_setting('tidemark.statements')::jsonb || jsonb_build_object(
    'statement', label, 'duration_ms', duration_ms, 'row_count', row_count, 'plan', left(plan, 20000)))::text, true);
END $$;
