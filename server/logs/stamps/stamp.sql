-- A timestamp log keeps a stamp where a commit-SCN log keeps the transaction id, so that one index and one
-- set of queries serve both. A row arrives unstamped: its write time, lifted above every stamp. A refresh
-- replaces that with its own time. Microseconds are doubled to leave the odd numbers to in_log(), because a
-- snapshot cannot end on a multiple of 2^32.
CREATE OR REPLACE FUNCTION tidemark.stamp(moment timestamptz, is_unstamped boolean) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT (extract(epoch FROM moment) * 2000000)::bigint + CASE WHEN is_unstamped THEN 1::bigint << 62 ELSE 0 END
$$;
