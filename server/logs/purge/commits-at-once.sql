-- Whether the transaction is known to end with the client's current message. PostgreSQL does not say,
-- but it holds when that message started the transaction without a BEGIN. In doubt this is false.
CREATE OR REPLACE FUNCTION tidemark.commits_at_once() RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT statement_timestamp() = transaction_timestamp() AND coalesce(current_query() !~* '\m(begin|start)\M', false)
$$;
