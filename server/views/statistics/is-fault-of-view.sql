-- Whether an error will recur until a view's data or query is mended, unlike a timeout or a lost connection:
-- too many rows from a subquery, bad data, a violated index, a missing right or object, a limit, a function's error.
-- A FAST view reports those as a reason why it cannot be refreshed fast.
CREATE OR REPLACE FUNCTION tidemark.is_fault_of_view(code text, message text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
  SELECT left(code, 2) IN ('21', '22', '23', '2F', '38', '39', '42', '54', 'P0')
      OR (code = '55000' AND message LIKE '%: applying its changes failed: %')
$$;
