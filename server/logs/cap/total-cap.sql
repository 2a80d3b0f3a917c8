-- The bytes that all logs may take together, exempt ones aside; NULL if there is no budget. Unless it is
-- set, it is ten floors, and never less than the caps that are above the floor add up to.
CREATE OR REPLACE FUNCTION tidemark.total_cap() RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT nullif(coalesce(s.total_cap, least(2::numeric ^ 62, greatest(10::numeric * s.cap_floor, (
             SELECT sum(cap) FROM tidemark.mlogs l, tidemark.log_cap(l.id) AS cap WHERE cap > s.cap_floor)))::bigint), -1)
    FROM tidemark.settings s
  );
END $$;
