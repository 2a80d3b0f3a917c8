CREATE TABLE "tidemark"."audit" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."audit_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"at" timestamp with time zone NOT NULL,
	"actor" text NOT NULL,
	"source" text NOT NULL,
	"action" text NOT NULL,
	"subject" text,
	"detail" text
);
--> statement-breakpoint
CREATE TABLE "tidemark"."capture_stops" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."capture_stops_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"log_id" integer NOT NULL,
	"stopped_at" timestamp with time zone DEFAULT now() NOT NULL,
	"stopped_by" text NOT NULL,
	"phase" text DEFAULT 'stopped' NOT NULL,
	"phase_xid" "xid8",
	"stragglers" text[]
);
--> statement-breakpoint
CREATE TABLE "tidemark"."mlog_readers" (
	"view_id" integer NOT NULL,
	"log_id" integer NOT NULL,
	"columns" text[] DEFAULT '{}' NOT NULL,
	"is_searched" boolean DEFAULT false NOT NULL,
	CONSTRAINT "mlog_readers_view_id_log_id_pk" PRIMARY KEY("view_id","log_id")
);
--> statement-breakpoint
CREATE TABLE "tidemark"."mlogs" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."mlogs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"created_name" text NOT NULL,
	"kind" text DEFAULT 'commit-scn' NOT NULL,
	"last_stamp" timestamp with time zone,
	"origin" text,
	"captured_names" text[],
	"purged_position" "log_position",
	"last_purge_scn" bigint,
	"last_purge_date" timestamp with time zone,
	"last_purge_time" double precision,
	"last_purge_rows" bigint,
	"last_purge_trace_id" text,
	"is_purging" boolean DEFAULT false NOT NULL,
	"caught_up_at" timestamp with time zone,
	"slowdown" smallint DEFAULT 0 NOT NULL,
	"slowed_at" timestamp with time zone,
	"untidy_since" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."stones" (
	"log_id" integer NOT NULL,
	"number" smallint NOT NULL,
	"sealed_below" "xid8",
	"sealed_at" timestamp with time zone,
	"row_count" bigint,
	"opened_at" timestamp with time zone DEFAULT now() NOT NULL,
	"waiting_since" timestamp with time zone,
	"ready_xid" "xid8" DEFAULT pg_current_xact_id() NOT NULL,
	CONSTRAINT "stones_log_id_number_pk" PRIMARY KEY("log_id","number")
);
--> statement-breakpoint
CREATE TABLE "tidemark"."log_samples" (
	"log_id" integer NOT NULL,
	"sampled_at" timestamp with time zone NOT NULL,
	"span_seconds" integer DEFAULT 0 NOT NULL,
	"row_count" bigint,
	"bytes" bigint,
	"purged_at" timestamp with time zone,
	CONSTRAINT "log_samples_log_id_sampled_at_pk" PRIMARY KEY("log_id","sampled_at")
);
--> statement-breakpoint
CREATE TABLE "tidemark"."rounds" (
	"task" text NOT NULL,
	"round" bigint NOT NULL,
	"status" text NOT NULL,
	"started_at" timestamp with time zone NOT NULL,
	"finished_at" timestamp with time zone NOT NULL,
	"cost_ms" double precision NOT NULL,
	"error_code" text,
	"error_message" text,
	"prepare_cost_ms" double precision DEFAULT 0 NOT NULL,
	"purge_cost_ms" double precision DEFAULT 0 NOT NULL,
	"fetched_views" integer DEFAULT 0 NOT NULL,
	"purged_views" integer DEFAULT 0 NOT NULL,
	"failed_views" integer DEFAULT 0 NOT NULL,
	"purged_rows" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "rounds_task_round_pk" PRIMARY KEY("task","round")
);
--> statement-breakpoint
CREATE TABLE "tidemark"."tasks" (
	"task" text PRIMARY KEY NOT NULL,
	"round" bigint DEFAULT 1 NOT NULL,
	"state" text DEFAULT 'prepare' NOT NULL,
	"started_at" timestamp with time zone,
	"last_tick_at" timestamp with time zone,
	"queue" integer[] DEFAULT '{}' NOT NULL,
	"last_fetched_id" integer DEFAULT 0 NOT NULL,
	"is_last_page" boolean DEFAULT false NOT NULL,
	"steps" integer DEFAULT 0 NOT NULL,
	"pause_ms" integer,
	"retries" integer DEFAULT 0 NOT NULL,
	"error_code" text,
	"error_message" text,
	"prepare_cost_ms" double precision DEFAULT 0 NOT NULL,
	"purge_cost_ms" double precision DEFAULT 0 NOT NULL,
	"fetched_views" integer DEFAULT 0 NOT NULL,
	"purged_views" integer DEFAULT 0 NOT NULL,
	"failed_views" integer DEFAULT 0 NOT NULL,
	"purged_rows" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."view_samples" (
	"view_id" integer NOT NULL,
	"sampled_at" timestamp with time zone NOT NULL,
	"span_seconds" integer DEFAULT 0 NOT NULL,
	"lag_seconds" double precision,
	"pending_rows" bigint,
	"standing" integer,
	CONSTRAINT "view_samples_view_id_sampled_at_pk" PRIMARY KEY("view_id","sampled_at")
);
--> statement-breakpoint
CREATE TABLE "tidemark"."alert_checks" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"checked_at" timestamp with time zone NOT NULL,
	"next_at" timestamp with time zone NOT NULL,
	"watcher" text NOT NULL,
	"view_states" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."alert_mutes" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."alert_mutes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"kind" text,
	"subject" text,
	"until" timestamp with time zone NOT NULL,
	"actor" text NOT NULL,
	"reason" text
);
--> statement-breakpoint
CREATE TABLE "tidemark"."alert_webhooks" (
	"key" text PRIMARY KEY NOT NULL,
	"first_seen_at" timestamp with time zone NOT NULL,
	"last_seen_at" timestamp with time zone NOT NULL,
	"last_sent_at" timestamp with time zone,
	"next_send_at" timestamp with time zone,
	"failures" integer DEFAULT 0 NOT NULL,
	"last_error" text
);
--> statement-breakpoint
CREATE TABLE "tidemark"."alerts" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."alerts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"subject" text NOT NULL,
	"message" text NOT NULL,
	"since" timestamp with time zone NOT NULL,
	"fired_at" timestamp with time zone,
	"clear_since" timestamp with time zone,
	"resolved_at" timestamp with time zone,
	"ended_muted" boolean DEFAULT false NOT NULL,
	"told_firing" text[] DEFAULT '{}' NOT NULL,
	"told_resolved" text[] DEFAULT '{}' NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."verify_schedules" (
	"view_id" integer PRIMARY KEY NOT NULL,
	"every" interval NOT NULL,
	"attempted_at" timestamp with time zone,
	"duration_ms" double precision,
	"outcome" text,
	"detail" text,
	"last_equal_at" timestamp with time zone,
	"differs_since" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "tidemark"."cap_alerts" (
	"log_id" integer PRIMARY KEY NOT NULL,
	"is_over" boolean NOT NULL,
	"is_total" boolean NOT NULL,
	"bytes" bigint NOT NULL,
	"cap" bigint NOT NULL,
	"laggard_id" integer,
	"since" timestamp with time zone DEFAULT now() NOT NULL,
	"checked_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."log_policies" (
	"log_id" integer PRIMARY KEY NOT NULL,
	"purge_when" text,
	"purge_every" interval,
	"purge_from" timestamp with time zone,
	"purge_above" bigint,
	"min_retention" interval,
	"batch_rows" integer,
	"pause_ms" integer,
	"reclaim" text,
	"size_target" bigint,
	"size_cap" bigint,
	"changed_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "log_policies_when" CHECK ("tidemark"."log_policies"."purge_when" IN ('schedule', 'refresh', 'size', 'manual')),
	CONSTRAINT "log_policies_reclaim" CHECK ("tidemark"."log_policies"."reclaim" IN ('truncate', 'delete')),
	CONSTRAINT "log_policies_every" CHECK ("tidemark"."log_policies"."purge_every" BETWEEN '1 minute' AND '3650 days' AND date_trunc('month', "tidemark"."log_policies"."purge_every") = '0'),
	CONSTRAINT "log_policies_from" CHECK (isfinite("tidemark"."log_policies"."purge_from")),
	CONSTRAINT "log_policies_retention" CHECK ("tidemark"."log_policies"."min_retention" BETWEEN '0' AND '3650 days'),
	CONSTRAINT "log_policies_throttle" CHECK ("tidemark"."log_policies"."batch_rows" > 0 AND "tidemark"."log_policies"."pause_ms" BETWEEN 0 AND 60000),
	CONSTRAINT "log_policies_sizes" CHECK ("tidemark"."log_policies"."purge_above" > 0 AND "tidemark"."log_policies"."size_target" > 0 AND ("tidemark"."log_policies"."size_cap" > 0 OR "tidemark"."log_policies"."size_cap" = -1))
);
--> statement-breakpoint
CREATE TABLE "tidemark"."retention_marks" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."retention_marks_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"log_id" integer NOT NULL,
	"position" "log_position" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."purge_runs" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."purge_runs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"log_id" integer NOT NULL,
	"table_name" text NOT NULL,
	"request_id" text,
	"trace_id" text DEFAULT gen_random_uuid() NOT NULL,
	"ceiling" "log_position" NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"expected_rows" bigint NOT NULL,
	"purged_rows" bigint DEFAULT 0 NOT NULL,
	"is_estimate" boolean DEFAULT false NOT NULL,
	"freed_bytes" bigint DEFAULT 0 NOT NULL,
	"error_code" text,
	"error_message" text,
	"error_hint" text,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"heartbeat_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone,
	CONSTRAINT "purge_runs_request" UNIQUE("request_id"),
	CONSTRAINT "purge_runs_status" CHECK ("tidemark"."purge_runs"."status" IN ('queued', 'running', 'done', 'cancelled', 'failed'))
);
--> statement-breakpoint
CREATE TABLE "tidemark"."heartbeats" (
	"id" uuid PRIMARY KEY NOT NULL,
	"host" text NOT NULL,
	"pid" integer NOT NULL,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"seen_at" timestamp with time zone DEFAULT now() NOT NULL,
	"stopped_at" timestamp with time zone,
	"load" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."rebuild_requests" (
	"view_id" integer PRIMARY KEY NOT NULL,
	"last_refresh_at" timestamp with time zone,
	"reason" text NOT NULL,
	"approved_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "tidemark"."refresh_backoffs" (
	"view_id" integer PRIMARY KEY NOT NULL,
	"last_refresh_at" timestamp with time zone,
	"failures" integer NOT NULL,
	"retry_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."refresh_failures" (
	"view_id" integer PRIMARY KEY NOT NULL,
	"last_refresh_at" timestamp with time zone,
	"error_code" text NOT NULL,
	"message" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."settings" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"catalog_version" integer NOT NULL,
	"routines_hash" text NOT NULL,
	"default_retention_period" integer DEFAULT 31 NOT NULL,
	"default_stats_level" text DEFAULT 'typical' NOT NULL,
	"log_size_target" bigint DEFAULT 268435456 NOT NULL,
	"purge_batch_rows" integer DEFAULT 10000 NOT NULL,
	"purge_pause_ms" integer DEFAULT 100 NOT NULL,
	"purge_parallel" integer DEFAULT 1 NOT NULL,
	"purge_timeout_ms" integer DEFAULT 10000 NOT NULL,
	"max_replica_lag" bigint DEFAULT 268435456 NOT NULL,
	"cap_floor" bigint DEFAULT 1073741824 NOT NULL,
	"cap_ratio" double precision DEFAULT 0.5 NOT NULL,
	"total_cap" bigint,
	"refresh_parallel" integer DEFAULT 3 NOT NULL,
	"refresh_timeout_ms" integer DEFAULT 3600000 NOT NULL,
	"large_rebuild_ms" integer DEFAULT 60000 NOT NULL,
	"busy_sessions" integer DEFAULT 2 NOT NULL,
	"window_cron" text,
	"window_time_zone" text DEFAULT 'UTC' NOT NULL,
	"window_length_ms" integer DEFAULT 3600000 NOT NULL,
	"scheduler_paused" boolean DEFAULT false NOT NULL,
	CONSTRAINT "settings_stats_level" CHECK ("tidemark"."settings"."default_stats_level" IN ('none', 'typical', 'advanced')),
	CONSTRAINT "settings_scheduler_range" CHECK ("tidemark"."settings"."refresh_parallel" BETWEEN 2 AND 6 AND "tidemark"."settings"."refresh_timeout_ms" > 0 AND "tidemark"."settings"."large_rebuild_ms" >= 0
          AND "tidemark"."settings"."busy_sessions" > 0 AND "tidemark"."settings"."window_length_ms" > 0),
	CONSTRAINT "settings_one_row" CHECK ("tidemark"."settings"."singleton"),
	CONSTRAINT "settings_retention_range" CHECK ("tidemark"."settings"."default_retention_period" = -1 OR "tidemark"."settings"."default_retention_period" BETWEEN 1 AND 365000),
	CONSTRAINT "settings_purge_range" CHECK ("tidemark"."settings"."log_size_target" > 0 AND "tidemark"."settings"."purge_batch_rows" > 0 AND "tidemark"."settings"."purge_pause_ms" >= 0),
	CONSTRAINT "settings_throttle_range" CHECK ("tidemark"."settings"."purge_parallel" BETWEEN 1 AND 8 AND "tidemark"."settings"."purge_timeout_ms" > 0 AND "tidemark"."settings"."max_replica_lag" > 0),
	CONSTRAINT "settings_cap_range" CHECK ("tidemark"."settings"."cap_floor" > 0 AND "tidemark"."settings"."cap_ratio" BETWEEN 0 AND 1000 AND ("tidemark"."settings"."total_cap" > 0 OR "tidemark"."settings"."total_cap" = -1))
);
--> statement-breakpoint
CREATE TABLE "tidemark"."mview_states" (
	"view_id" integer PRIMARY KEY NOT NULL,
	"position" "log_position",
	"sync_position" "log_position",
	"is_synced" boolean DEFAULT false NOT NULL,
	"last_refresh_at" timestamp with time zone,
	"released_because" text,
	"plan_error" text,
	"fingerprint" jsonb,
	"fittings" jsonb,
	"complete_ms" double precision,
	"fast_ms" double precision DEFAULT 0 NOT NULL,
	"fast_rows" double precision DEFAULT 0 NOT NULL,
	"last_ms" double precision,
	"own_scans" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."mviews" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."mviews_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"relation" "regclass" NOT NULL,
	"created_name" text NOT NULL,
	"kind" text DEFAULT 'maintained' NOT NULL,
	"source_id" integer,
	"native_traits" jsonb,
	"query" text NOT NULL,
	"column_names" text[] DEFAULT '{}' NOT NULL,
	"input_names" text[],
	"is_unfinished" boolean DEFAULT false NOT NULL,
	"replaces_id" integer,
	"refresh_method" text NOT NULL,
	"real_time" boolean DEFAULT false NOT NULL,
	"holds_logs" boolean GENERATED ALWAYS AS (refresh_method <> 'complete' OR real_time) STORED NOT NULL,
	"log_kind" text,
	"target_lag" interval,
	"cron" text,
	"time_zone" text,
	"next_run_at" timestamp with time zone,
	"paused" boolean DEFAULT false NOT NULL,
	"retention_period" integer,
	"stats_level" text,
	"pinned_settings" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"complete_only_reason" text,
	"compiled_shape" text,
	"compiled_by" text,
	"logs_read" integer DEFAULT 0 NOT NULL,
	"changes_unlogged" boolean DEFAULT false NOT NULL,
	"order_by" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "mviews_stats_level" CHECK ("tidemark"."mviews"."stats_level" IN ('none', 'typical', 'advanced')),
	CONSTRAINT "mviews_log_kind" CHECK ("tidemark"."mviews"."log_kind" IN ('commit-scn', 'timestamp')),
	CONSTRAINT "mviews_one_schedule" CHECK ("tidemark"."mviews"."target_lag" IS NULL OR "tidemark"."mviews"."cron" IS NULL),
	CONSTRAINT "mviews_method" CHECK ("tidemark"."mviews"."refresh_method" IN ('fast', 'force', 'complete')),
	CONSTRAINT "mviews_retention_range" CHECK ("tidemark"."mviews"."retention_period" = -1 OR "tidemark"."mviews"."retention_period" BETWEEN 1 AND 365000)
);
--> statement-breakpoint
CREATE TABLE "tidemark"."passed_changes" (
	"view_id" integer NOT NULL,
	"xid" "xid8" NOT NULL,
	"seq" bigint NOT NULL,
	"made_at" timestamp with time zone NOT NULL,
	CONSTRAINT "passed_changes_view_id_seq_pk" PRIMARY KEY("view_id","seq")
);
--> statement-breakpoint
CREATE TABLE "tidemark"."read_key" (
	"key" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tidemark"."refresh_stats" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tidemark"."refresh_stats_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"view_id" integer NOT NULL,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"method" text NOT NULL,
	"reason" text,
	"success" boolean DEFAULT true NOT NULL,
	"error_code" text,
	"refresh_scn" bigint,
	"duration_ms" double precision,
	"log_rows" bigint,
	"rows_added" bigint,
	"rows_removed" bigint,
	"previous_scn" bigint,
	"changes" jsonb,
	"statements" jsonb
);
--> statement-breakpoint
ALTER TABLE "tidemark"."mlog_readers" ADD CONSTRAINT "mlog_readers_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."mlog_readers" ADD CONSTRAINT "mlog_readers_log_id_mlogs_id_fk" FOREIGN KEY ("log_id") REFERENCES "tidemark"."mlogs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."stones" ADD CONSTRAINT "stones_log_id_mlogs_id_fk" FOREIGN KEY ("log_id") REFERENCES "tidemark"."mlogs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."verify_schedules" ADD CONSTRAINT "verify_schedules_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."log_policies" ADD CONSTRAINT "log_policies_log_id_mlogs_id_fk" FOREIGN KEY ("log_id") REFERENCES "tidemark"."mlogs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."retention_marks" ADD CONSTRAINT "retention_marks_log_id_mlogs_id_fk" FOREIGN KEY ("log_id") REFERENCES "tidemark"."mlogs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."rebuild_requests" ADD CONSTRAINT "rebuild_requests_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."refresh_backoffs" ADD CONSTRAINT "refresh_backoffs_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."refresh_failures" ADD CONSTRAINT "refresh_failures_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."mview_states" ADD CONSTRAINT "mview_states_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."passed_changes" ADD CONSTRAINT "passed_changes_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tidemark"."refresh_stats" ADD CONSTRAINT "refresh_stats_view_id_mviews_id_fk" FOREIGN KEY ("view_id") REFERENCES "tidemark"."mviews"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audit_by_kind" ON "tidemark"."audit" USING btree ("action","source","id");--> statement-breakpoint
CREATE INDEX "audit_by_time" ON "tidemark"."audit" USING btree ("at");--> statement-breakpoint
CREATE INDEX "capture_stops_by_log" ON "tidemark"."capture_stops" USING btree ("log_id","id");--> statement-breakpoint
CREATE INDEX "mlog_readers_by_log" ON "tidemark"."mlog_readers" USING btree ("log_id");--> statement-breakpoint
CREATE INDEX "log_samples_by_time" ON "tidemark"."log_samples" USING btree ("sampled_at");--> statement-breakpoint
CREATE INDEX "log_samples_by_span" ON "tidemark"."log_samples" USING btree ("span_seconds","sampled_at");--> statement-breakpoint
CREATE INDEX "view_samples_by_time" ON "tidemark"."view_samples" USING btree ("sampled_at");--> statement-breakpoint
CREATE INDEX "view_samples_by_span" ON "tidemark"."view_samples" USING btree ("span_seconds","sampled_at");--> statement-breakpoint
CREATE UNIQUE INDEX "alerts_open" ON "tidemark"."alerts" USING btree ("kind","subject") WHERE "tidemark"."alerts"."resolved_at" IS NULL;--> statement-breakpoint
CREATE INDEX "alerts_by_subject" ON "tidemark"."alerts" USING btree ("kind","subject","resolved_at");--> statement-breakpoint
CREATE INDEX "retention_marks_by_log" ON "tidemark"."retention_marks" USING btree ("log_id");--> statement-breakpoint
CREATE INDEX "mviews_relation" ON "tidemark"."mviews" USING btree ("relation");--> statement-breakpoint
CREATE INDEX "mviews_created_name" ON "tidemark"."mviews" USING btree ("created_name");--> statement-breakpoint
CREATE INDEX "mviews_source" ON "tidemark"."mviews" USING btree ("source_id");--> statement-breakpoint
CREATE INDEX "mviews_unfinished" ON "tidemark"."mviews" USING btree ("id") WHERE "tidemark"."mviews"."is_unfinished";--> statement-breakpoint
CREATE INDEX "refresh_stats_by_view" ON "tidemark"."refresh_stats" USING btree ("view_id","started_at");