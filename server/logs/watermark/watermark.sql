-- A log's watermark: rows that are not pending at this position may be purged. It is the lowest position
-- among the readers that count, and `present` when none does. A purge passes current_position(); a
-- preview passes observed_position(), and may ask where it would be `without` one view.
CREATE OR REPLACE FUNCTION tidemark.watermark(log_id integer, present tidemark.log_position, without integer DEFAULT NULL)
RETURNS tidemark.log_position LANGUAGE plpgsql STABLE AS $$
BEGIN
  -- Stamps are ahead of a clock that was set back.
  present.taken_at := greatest(present.taken_at, (SELECT l.last_stamp FROM tidemark.mlogs l WHERE l.id = log_id));
  RETURN tidemark.lowest_position(VARIADIC ARRAY(
    SELECT r.refreshed_to FROM tidemark.reader_positions r
    WHERE r.log_id = watermark.log_id AND r.left_out_because IS NULL AND r.view_id IS DISTINCT FROM without
    ORDER BY r.view_id
  ) || present);
END $$;
