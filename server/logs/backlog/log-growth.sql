-- Bytes an hour by which a log is growing, purges included: the slope of the last hour's samples. With no
-- server to take samples, the average since its oldest row. NULL with less than 30 seconds to go by.
CREATE OR REPLACE FUNCTION tidemark.log_growth(log_id integer) RETURNS double precision
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  RETURN 3600 * coalesce(
    (SELECT regr_slope(s.bytes, extract(epoch FROM s.sampled_at - now())) FROM tidemark.log_samples s
     WHERE s.log_id = log_id AND s.sampled_at > now() - interval '1 hour'
     HAVING max(s.sampled_at) - min(s.sampled_at) >= interval '30 seconds' AND max(s.sampled_at) > now() - interval '1 minute'),
    (SELECT tidemark.held_bytes(log_id, tidemark.first_position()) / seconds
     FROM extract(epoch FROM now() - tidemark.oldest_change(log_id, tidemark.first_position())) AS seconds WHERE seconds >= 30));
END $$;
