-- Abandons a fast refresh that has met `most_rows` changes or more, in its logs or in a step's output: a few log rows
-- can join to most of a view. tidemark.refresh_view() catches the code. The setting is for tidemark.learn_cost().
CREATE OR REPLACE FUNCTION tidemark.weigh_changes(row_count bigint, most_rows bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF row_count >= most_rows THEN
    RAISE 'it has % changes or more to apply, for which a complete refresh is quicker', most_rows USING ERRCODE = 'TM004';
  END IF;
  PERFORM set_config('tidemark.largest_batch', greatest(row_count, current_setting('tidemark.largest_batch')::bigint)::text, true);
END $$;
