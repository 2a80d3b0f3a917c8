-- Some views, each once and after all that it reads. `with_upstream` adds the Tidemark views beneath them.
CREATE OR REPLACE FUNCTION tidemark.upstream_first(view_ids integer[], with_upstream boolean) RETURNS integer[]
LANGUAGE sql STABLE SET jit = off AS $$
  WITH RECURSIVE
    edge (reader, id) AS (
      SELECT NULL::integer, unnest(view_ids)
      UNION
      SELECT edge.id, i.upstream_id FROM edge, tidemark.view_inputs(edge.id) i WHERE i.upstream_id IS NOT NULL
    ),
    -- Replacing a plain view can close a circle, so the depth is bounded.
    descent (id, depth) AS (
      SELECT unnest(view_ids), 0
      UNION
      SELECT edge.id, depth + 1 FROM descent JOIN edge ON edge.reader = descent.id WHERE depth < (SELECT count(*) FROM edge)
    )
  SELECT ARRAY(SELECT id FROM descent WHERE with_upstream OR id = ANY (view_ids)
               GROUP BY id ORDER BY max(depth) DESC, array_position(view_ids, id), id)
$$;
