-- The statements of each refresh that was recorded at level ADVANCED.
CREATE OR REPLACE VIEW tidemark.refresh_statements AS
SELECT s.id AS refresh_id, s.view_id, noted.step::integer, c.*
FROM tidemark.refresh_stats s, jsonb_array_elements(s.statements) WITH ORDINALITY AS noted (value, step),
     jsonb_to_record(noted.value) AS c (statement text, duration_ms double precision, row_count bigint, plan text);
