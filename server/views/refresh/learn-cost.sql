-- Keeps what a refresh took, for FORCE's next choice; `log_rows` is NULL for a complete one.
--
-- Larger fast refreshes count for more, since fixed costs blur the small ones. Each complete refresh makes fast ones
-- look a little cheaper, or one slow run would never be put right by another.
CREATE OR REPLACE FUNCTION tidemark.learn_cost(view_id integer, log_rows bigint, duration_ms float8) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  handled bigint := greatest(log_rows, current_setting('tidemark.largest_batch')::bigint);
BEGIN
  IF log_rows IS NULL THEN
    UPDATE tidemark.mview_states s SET complete_ms = duration_ms, fast_ms = 0.97 * s.fast_ms WHERE s.view_id = view_id;
  ELSIF handled >= 10000 THEN
    UPDATE tidemark.mview_states s SET fast_ms = 0.75 * s.fast_ms + duration_ms, fast_rows = 0.75 * s.fast_rows + handled
    WHERE s.view_id = view_id;
  END IF;
END $$;
