-- Whether an error that a compiled plan raised might not come from the query itself. A plan may evaluate any expression
-- on rows that the query never reaches, so only errors of the server, the transaction or the result are ruled out.
CREATE OR REPLACE FUNCTION tidemark.may_be_plans_fault(code text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
  SELECT left(code, 2) NOT IN ('08', '25', '40', '53', '57', '58', '72')
     -- A duplicate key, a swapped view, a lock, and corrupt data or indexes.
     AND code NOT IN ('23505', '42P01', '55P03', 'XX001', 'XX002')
$$;
