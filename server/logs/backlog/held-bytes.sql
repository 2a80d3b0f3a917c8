-- The bytes of a log that a position holds: each stone's size, times the share of its sampled pages that
-- have a pending row. Pages rather than rows, so that the space of deleted rows is blamed on nobody.
-- A stone that cannot be read counts for nothing, since a view may be released on this figure.
CREATE OR REPLACE FUNCTION tidemark.held_bytes(log_id integer, p tidemark.log_position) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT coalesce(sum(tidemark.stone_bytes(s.stone, false) * tidemark.peek(format(
             'SELECT avg(sign(found::numeric)) FROM (%s) AS page',
             tidemark.sample_query(s.stone, true, s.heap_bytes / current_setting('block_size')::integer, 500 / s.sharers)
           ), p)::numeric), 0)
    FROM (SELECT u.*, count(*) OVER () AS sharers FROM tidemark.unconsumed_stones(log_id, p) AS u) AS s
  );
END $$;
