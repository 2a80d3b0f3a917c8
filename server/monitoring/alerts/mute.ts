import { sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { parseName } from "../../views/find";
import { requireDuration } from "../duration";
import type { AlertKind } from "./kinds";

export interface MuteRequest {
  /** Every kind unless given. */
  kind?: AlertKind;
  /** A view, table or task; every subject unless given. */
  subject?: string;
  duration: string;
  reason?: string;
}

export interface Mute {
  id: number;
  kind: AlertKind | null;
  subject: string | null;
  until: string;
  actor: string;
  reason: string | null;
}

const LONGEST_REASON = 500;

/** As alerts spell it. A misspelt subject is refused, since its mute would silence nothing. */
async function findSubject(db: Executor, typed: string): Promise<string> {
  const { qualified, spelled } = await parseName(db, typed.trim());
  const { subject } = await queryRow<{ subject: string | null }>(
    db,
    sql`SELECT coalesce((SELECT task FROM tidemark.tasks WHERE task = ${spelled}),
                        tidemark.qualified_name(to_regclass(${spelled})),
                        (SELECT min(subject) FROM tidemark.alerts WHERE subject IN (${spelled}, ${qualified}))) AS subject`,
  );
  if (subject !== null) return subject;
  throw new TidemarkError(
    "unknown_subject",
    `There is no view, table or task named ${spelled}.`,
    "`tidemark alerts` lists the alerts with their subjects.",
  );
}

/** Alerts go on being raised and shown. One that outlasts the mute is sent when that ends. */
export async function mute(db: Database, request: MuteRequest): Promise<Mute> {
  const reason = request.reason?.trim() || null;
  if (reason && reason.length > LONGEST_REASON)
    throw new TidemarkError(
      "invalid_input",
      "The reason is too long.",
      `Keep it to ${LONGEST_REASON} characters.`,
    );
  await requireDuration(db, request.duration, "1 minute", "90 days");
  const subject = request.subject === undefined ? null : await findSubject(db, request.subject);
  return db.transaction(async (tx) => {
    const made = await queryRow<Mute>(
      tx,
      sql`INSERT INTO tidemark.alert_mutes (kind, subject, until, actor, reason)
          VALUES (${request.kind ?? null}, ${subject}, now() + ${request.duration}::text::interval, tidemark.audit_actor(), ${reason})
          RETURNING *`,
    );
    const detail = `${made.kind ?? "every alert"} for ${request.duration.trim()}${reason ? `: ${reason}` : ""}`;
    await writeAudit(tx, "mute", subject, detail);
    return made;
  });
}

/** Ends one mute, or with "all" every one, and returns those that ended. */
export function unmute(db: Database, id: number | "all"): Promise<Mute[]> {
  return db.transaction(async (tx) => {
    const ended = await queryRows<Mute>(
      tx,
      sql`DELETE FROM tidemark.alert_mutes WHERE until > now() AND ${id === "all" ? sql`true` : sql`id = ${id}`} RETURNING *`,
    );
    if (ended.length === 0 && id !== "all")
      throw new TidemarkError("not_found", `There is no mute ${id}.`, "It may have ended already.");
    for (const { kind, subject } of ended) await writeAudit(tx, "unmute", subject, kind ?? "every alert");
    return ended;
  });
}
