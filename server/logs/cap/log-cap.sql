-- The bytes that one log may take; NULL if it is exempt. Past about half its table's size, a complete
-- refresh is cheaper than reading the log anyway.
CREATE OR REPLACE FUNCTION tidemark.log_cap(log_id integer) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT nullif(coalesce((tidemark.policy_of(log_id)).size_cap,
                           greatest(s.cap_floor, (s.cap_ratio * tidemark.table_bytes(log_id))::bigint)), -1)
    FROM tidemark.settings s
  );
END $$;
