-- The bytes of a log that a position holds: each stone's size, times the share of its pages that have a
-- pending row. Pages rather than rows, so that the space of deleted rows is blamed on nobody. A stamped row
-- counts twice, for the version that stamping left behind. A stone that cannot be read counts for nothing,
-- since a view may be released on this figure.
CREATE OR REPLACE FUNCTION tidemark.held_bytes(log_id integer, p tidemark.log_position) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
  all_stamped tidemark.log_position := tidemark.in_log(log_id, tidemark.first_position(), and_unstamped => true);
BEGIN
  p := tidemark.in_log(log_id, p);
  RETURN (
    SELECT coalesce(sum(tidemark.stone_bytes(s.stone, false) * CASE
             WHEN share > 0 AND p.xid < all_stamped.xid
               THEN least(1, coalesce(2 * share - tidemark.pending_share(s.stone, all_stamped, s.heap_bytes, s.sampled), share))
             ELSE share END), 0)
    FROM (SELECT u.*, 500 / count(*) OVER () AS sampled FROM tidemark.unconsumed_stones(log_id, p) AS u) AS s,
         tidemark.pending_share(s.stone, p, s.heap_bytes, s.sampled) AS share
  );
END $$;
