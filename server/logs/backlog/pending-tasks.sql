-- The committed transactions that a view has yet to apply: a row for each and each table that it wrote, oldest
-- first. The cost is bounded: of each log only the first `max_rows` pending rows are read, so its last task may
-- be partial. A timestamp log keeps no transaction ids, and shows as one task.
CREATE OR REPLACE FUNCTION tidemark.pending_tasks(view regclass, max_rows integer DEFAULT 20000)
RETURNS TABLE (
  xid xid8, table_name text, first_change_at timestamptz, log_rows bigint, inserts bigint, updates bigint, deletes bigint,
  status text, is_partial boolean
) LANGUAGE plpgsql STABLE SET jit = off AS $$
#variable_conflict use_column
DECLARE
  id integer := tidemark.view_id(view);
  tally constant text := $sql$
    SELECT json_agg(task) FROM (
      SELECT r.xid, min(r.at) AS at, count(*) AS found,
             count(*) FILTER (WHERE r.op = 'I') AS inserts, count(*) FILTER (WHERE r.op = 'D') AS deletes
      FROM (%s) AS r GROUP BY r.xid
    ) AS task$sql$;
  running_since timestamptz := (SELECT min(r.started_at) FROM tidemark.running_refreshes() r WHERE r.view_id = id);
  reader record;
  stone text;
  tasks jsonb;
  allowed bigint;
  part jsonb;
BEGIN
  FOR reader IN
    SELECT r.log_id, tidemark.in_log(r.log_id, r.refreshed_to) AS p, tidemark.is_timestamp_log(r.log_id) AS is_stamped
    FROM tidemark.reader_positions r WHERE r.view_id = id AND r.left_out_because IS NULL
  LOOP
    tasks := '[]';
    allowed := max_rows;
    FOR stone IN
      SELECT u.stone FROM tidemark.unconsumed_stones(reader.log_id, reader.p) AS u
      JOIN tidemark.stones s ON s.log_id = reader.log_id AND s.number = u.number ORDER BY s.opened_at
    LOOP
      part := coalesce(tidemark.peek(format(tally, tidemark.stone_rows_query(stone, true, allowed)), reader.p), '[]');
      tasks := tasks || part;
      allowed := allowed - (SELECT coalesce(sum((t -> 'found')::bigint), 0) FROM jsonb_array_elements(part) AS t);
      EXIT WHEN allowed <= 0;
    END LOOP;
    RETURN QUERY
    SELECT g.xid, (SELECT tidemark.log_name(reader.log_id)), g.at, g.found, g.inserts, (g.found - g.inserts - g.deletes) / 2, g.deletes,
           CASE WHEN g.at <= running_since THEN 'in progress' ELSE 'pending' END,
           allowed <= 0 AND lead(g.found) OVER (ORDER BY g.xid) IS NULL
    FROM (
      SELECT CASE WHEN NOT reader.is_stamped THEN t.xid END AS xid, min(t.at) AS at,
             sum(t.found)::bigint AS found, sum(t.inserts)::bigint AS inserts, sum(t.deletes)::bigint AS deletes
      FROM jsonb_to_recordset(tasks) AS t (xid xid8, at timestamptz, found bigint, inserts bigint, deletes bigint) GROUP BY 1
    ) AS g ORDER BY g.xid;
  END LOOP;
END $$;
