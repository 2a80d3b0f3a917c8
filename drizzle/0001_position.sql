-- A snapshot omits the transaction that took it, so a position also holds that transaction's id and
-- the last of its statements that is included.
CREATE TYPE tidemark.log_position AS (snapshot pg_snapshot, xid xid8, seq bigint, taken_at timestamptz);
--> statement-breakpoint
-- Orders a transaction's writes against the positions that it takes. Writers read it, so it has no cache.
CREATE SEQUENCE tidemark.position_seq;
