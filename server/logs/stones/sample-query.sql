-- The query that counts, on each of some evenly spaced pages of a stone, the rows that are pending, or else
-- consumed, at position $1.
CREATE OR REPLACE FUNCTION tidemark.sample_query(stone text, pending boolean, pages bigint, sampled bigint) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT format(
    $sql$SELECT page.found
         FROM generate_series(0, %3$s - 1) AS n, div((2 * n + 1) * %2$s::numeric, 2 * %3$s) AS block, LATERAL (
           SELECT count(*) FILTER (WHERE tidemark.is_pending(r.xid, r.seq, $1) = %4$L) AS found FROM %1$s AS r
           WHERE r.ctid >= format('(%%s,0)', block)::tid AND r.ctid < format('(%%s,0)', block + 1)::tid
         ) AS page$sql$, stone, pages, least(pages, sampled), pending)
$$;
