import type { ReactNode } from "react";
import { QueryField } from "@/app/_parts/query-field";
import { draftOf, type ScheduleDraft, ScheduleFields } from "@/app/_parts/schedule/fields";
import { Checkbox } from "@/components/ui/checkbox";
import { Field, VERBATIM } from "@/components/ui/field";
import { LOG_KIND_TITLES } from "@/server/catalog/reads/format";

const METHODS = {
  force: "Fast, unless that is impossible or would take longer.",
  fast: "Always from the logs; fails when that is impossible.",
  complete: "Always runs the whole query, and adds no log.",
};

const LOG_HELP = {
  "": "Shares whichever log a table has. A table that has none gets a commit-SCN log.",
  "commit-scn": "Each row is written once. Refused if a table has a timestamp log.",
  timestamp:
    "Takes about twice the space, and refreshes take turns. Refused if a table has a commit-SCN log.",
};

export interface Draft {
  name: string;
  query: string;
  refresh: keyof typeof METHODS;
  log: keyof typeof LOG_HELP;
  schedule: ScheduleDraft;
  realTime: boolean;
  index: string;
  unique: string;
}

export const EMPTY_DRAFT: Draft = {
  name: "",
  query: "",
  refresh: "force",
  log: "",
  schedule: draftOf({}),
  realTime: false,
  index: "",
  unique: "",
};

export function DraftFields({
  draft,
  onChange,
}: {
  draft: Draft;
  onChange(change: Partial<Draft>): void;
}): ReactNode {
  const bind = (key: "name" | "refresh" | "log" | "index" | "unique"): object => ({
    value: draft[key],
    onChange: (event: { target: { value: string } }) => onChange({ [key]: event.target.value }),
  });
  return (
    <>
      <Field label="Name" help={'As in SQL: sales.daily, or "Daily Sales" in double quotes.'}>
        {(field) => <input {...field} {...bind("name")} {...VERBATIM} />}
      </Field>
      <QueryField initialText={draft.query} onChange={(query) => onChange({ query })} />
      <ScheduleFields
        draft={draft.schedule}
        usualLag="5 min for a view that reads a log"
        onChange={(schedule) => onChange({ schedule })}
      />
      <Checkbox isOn={draft.realTime} onChange={(realTime) => onChange({ realTime })}>
        Real-time: a plain SELECT gives the current answer, whatever is pending
      </Checkbox>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Refresh method" help={METHODS[draft.refresh]}>
          {(field) => (
            <select {...field} {...bind("refresh")}>
              {Object.keys(METHODS).map((method) => (
                <option key={method} value={method}>
                  {method.toUpperCase()}
                </option>
              ))}
            </select>
          )}
        </Field>
        {draft.refresh !== "complete" && (
          <Field label="Log kind" help={LOG_HELP[draft.log]}>
            {(field) => (
              <select {...field} {...bind("log")}>
                <option value="">Default</option>
                {Object.entries(LOG_KIND_TITLES).map(([kind, title]) => (
                  <option key={kind} value={kind}>
                    {title}
                  </option>
                ))}
              </select>
            )}
          </Field>
        )}
        <Field label="Index" help="Optional. Its columns, such as day, region.">
          {(field) => <input {...field} {...bind("index")} {...VERBATIM} required={false} />}
        </Field>
        <Field label="Unique index" help="Optional. A duplicate makes the view unusable.">
          {(field) => <input {...field} {...bind("unique")} {...VERBATIM} required={false} />}
        </Field>
      </div>
    </>
  );
}
