-- Whether an error will recur until a view's data or query is mended, unlike a timeout or a lost connection:
-- too many rows from a subquery, bad data, a violated index, a missing right or object, a limit, a function's error.
CREATE OR REPLACE FUNCTION tidemark.is_fault_of_view(code text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
  SELECT left(code, 2) IN ('21', '22', '23', '2F', '38', '39', '42', '54', 'P0')
$$;
