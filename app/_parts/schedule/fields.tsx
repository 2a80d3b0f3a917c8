import { type ReactNode, useId } from "react";
import { Field, VERBATIM } from "@/components/ui/field";
import type { Schedule } from "@/server/views/schedule/schedule";

const MODES = {
  lag: ["Within a target lag", "Refreshed early when the database is idle."],
  cron: ["On a cron schedule", "Its logs grow between runs."],
  demand: ["Only on demand", "Its logs grow until somebody refreshes it."],
} as const;

export interface ScheduleDraft {
  mode: keyof typeof MODES;
  targetLag: string;
  cron: string;
  timeZone: string;
}

export function draftOf({ targetLag, cron, timeZone }: Schedule): ScheduleDraft {
  return {
    mode: cron ? "cron" : targetLag === null ? "demand" : "lag",
    targetLag: targetLag ?? "",
    cron: cron ?? "",
    timeZone: timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
}

export function scheduleOf({
  mode,
  targetLag,
  cron,
  timeZone,
}: ScheduleDraft): Schedule & { timeZone?: string } {
  if (mode === "cron") return { cron, timeZone };
  return { targetLag: mode === "demand" ? null : targetLag.trim() || undefined };
}

interface ScheduleFieldsProps {
  draft: ScheduleDraft;
  /** What an empty target lag means. Without it, one is required. */
  usualLag?: string;
  onChange(draft: ScheduleDraft): void;
}

export function ScheduleFields({ draft, usualLag, onChange }: ScheduleFieldsProps): ReactNode {
  const zones = useId();
  const bind = (key: keyof ScheduleDraft): object => ({
    value: draft[key],
    onChange: (event: { target: { value: string } }) => onChange({ ...draft, [key]: event.target.value }),
  });
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Schedule" help={MODES[draft.mode][1]}>
        {(field) => (
          <select {...field} {...bind("mode")}>
            {Object.entries(MODES).map(([mode, [title]]) => (
              <option key={mode} value={mode}>
                {title}
              </option>
            ))}
          </select>
        )}
      </Field>
      {draft.mode === "lag" && (
        <Field label="Target lag" help={`Such as 30s or 1 hour. ${usualLag ? `If empty, ${usualLag}.` : ""}`}>
          {(field) => <input {...field} {...bind("targetLag")} {...VERBATIM} required={!usualLag} />}
        </Field>
      )}
      {draft.mode === "cron" && (
        <>
          <Field label="Cron expression" help="Minute, hour, day, month and weekday: 0 3 * * *">
            {(field) => <input {...field} {...bind("cron")} {...VERBATIM} />}
          </Field>
          <Field label="Time zone" help="Such as Europe/Paris or UTC.">
            {(field) => <input {...field} {...bind("timeZone")} {...VERBATIM} list={zones} />}
          </Field>
          <datalist id={zones}>
            {Intl.supportedValuesOf("timeZone").map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </>
      )}
    </div>
  );
}
