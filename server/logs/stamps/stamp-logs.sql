-- Stamps the unstamped rows of a view's timestamp logs, and returns the stamp: `moment`, or just after the
-- logs' last if the clock was set back. The caller has lock_stamps().
--
-- STABLE, so that it finds exactly the rows that the refresh's snapshot reads. An UPDATE would take a new
-- snapshot, so it is given their addresses, a thousand pages at a time.
CREATE OR REPLACE FUNCTION tidemark.stamp_logs(view_id integer, moment timestamptz) RETURNS timestamptz
LANGUAGE plpgsql STABLE AS $$
DECLARE
  logs integer[];
  log_id integer;
  batch record;
BEGIN
  SELECT array_agg(l.id), greatest(moment, max(greatest(l.last_stamp, (l.purged_position).taken_at)) + interval '1 microsecond')
  INTO logs, moment FROM tidemark.mlog_readers r JOIN tidemark.mlogs l ON l.id = r.log_id
  WHERE r.view_id = stamp_logs.view_id AND l.kind = 'timestamp';

  FOREACH log_id IN ARRAY coalesce(logs, '{}') LOOP
    PERFORM tidemark.save_stamp(log_id, moment);
    CONTINUE WHEN to_regclass(format('tidemark.log_%s', log_id)) IS NULL;
    FOR batch IN EXECUTE format(
      'SELECT stone, array_agg(ctid) AS row_ids FROM tidemark.log_%s WHERE xid BETWEEN %L AND ''9223372036854775807''
       GROUP BY stone, (ctid::text::point)[0]::bigint / 1000', log_id, tidemark.stamp('epoch', true))
    LOOP
      PERFORM tidemark.write_stamps(tidemark.stone_table(log_id, batch.stone), batch.row_ids, moment);
    END LOOP;
  END LOOP;
  RETURN moment;
END $$;
