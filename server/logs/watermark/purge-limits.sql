-- How far a purge may go; previews and purges both ask here. `live` is the watermark, `mark` is that
-- lowered by the minimum retention and by a confirmed ceiling, and `bound` is what rows are compared with.
CREATE OR REPLACE FUNCTION tidemark.purge_limits(
  log_id integer, present tidemark.log_position, ceiling tidemark.log_position DEFAULT NULL, without integer DEFAULT NULL,
  OUT live tidemark.log_position, OUT mark tidemark.log_position, OUT bound tidemark.log_position
) LANGUAGE plpgsql STABLE AS $$
BEGIN
  live := tidemark.watermark(log_id, present, without);
  mark := tidemark.lowest_position(live, coalesce(ceiling, live), coalesce(tidemark.retention_limit(log_id), live));
  -- With no reader to stamp them, unstamped rows go by the time that they were written.
  bound := tidemark.in_log(log_id, mark, and_unstamped => EXISTS (
    SELECT FROM tidemark.mlogs l
    WHERE l.id = log_id AND CASE WHEN l.kind = 'timestamp' AND (l.last_stamp > mark.taken_at) IS NOT TRUE
                                 THEN tidemark.held_by(log_id, without) IS NULL END));
END $$;
