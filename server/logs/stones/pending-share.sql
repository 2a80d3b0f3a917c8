-- The share of a stone's sampled pages that have a row pending at a position; NULL if it cannot be read.
CREATE OR REPLACE FUNCTION tidemark.pending_share(stone text, p tidemark.log_position, heap_bytes bigint, sampled bigint)
RETURNS numeric LANGUAGE sql STABLE AS $$
  SELECT tidemark.peek(format('SELECT avg(sign(found::numeric)) FROM (%s) AS page',
    tidemark.sample_query(stone, true, heap_bytes / current_setting('block_size')::integer, sampled)), p)::numeric
$$;
