-- A snapshot omits the transaction that took it, so a position also holds that transaction's id and
-- the last of its statements that is included.
CREATE TYPE tidemark.log_position AS (snapshot pg_snapshot, xid xid8, seq bigint, taken_at timestamptz);
--> statement-breakpoint
-- Orders statements within one transaction only, so each session may cache its own range.
CREATE SEQUENCE tidemark.statement_seq CACHE 1000;
