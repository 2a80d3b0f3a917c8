import { type ReactNode, useId } from "react";
import { useRead } from "@/components/data/use-read";
import { SqlEditor } from "@/components/editor/sql-editor";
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

const NAMES_POLL_MS = 60_000;

export interface Draft {
  name: string;
  query: string;
  refresh: keyof typeof METHODS;
  log: keyof typeof LOG_HELP;
  targetLag: string;
  onDemand: boolean;
}

export const EMPTY_DRAFT: Draft = {
  name: "",
  query: "",
  refresh: "force",
  log: "",
  targetLag: "",
  onDemand: false,
};

export function DraftFields({
  draft,
  onChange,
}: {
  draft: Draft;
  onChange(change: Partial<Draft>): void;
}): ReactNode {
  const helpId = useId();
  const names = useRead("completions", {}, NAMES_POLL_MS).data;
  const bind = (key: "name" | "refresh" | "log" | "targetLag"): object => ({
    value: draft[key],
    onChange: (event: { target: { value: string } }) => onChange({ [key]: event.target.value }),
  });
  return (
    <>
      <Field label="Name" help={'As in SQL: sales.daily, or "Daily Sales" in double quotes.'}>
        {(field) => <input {...field} {...bind("name")} {...VERBATIM} />}
      </Field>
      <div className="flex min-w-0 flex-col gap-1">
        <span className="font-medium">SQL</span>
        <SqlEditor
          label="SQL"
          describedBy={helpId}
          initialText={draft.query}
          names={names}
          onChange={(query) => onChange({ query })}
        />
        <p id={helpId} className="text-muted text-xs">
          One SELECT. For a fast refresh, each table that it reads gains triggers and a log.
        </p>
      </div>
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
        <Field label="Target lag" help="Such as 30s or 1 hour. If empty, 5 min for a view that reads a log.">
          {(field) => (
            <input
              {...field}
              {...bind("targetLag")}
              disabled={draft.onDemand}
              className="input disabled:opacity-50"
            />
          )}
        </Field>
      </div>
      <label className="flex items-center gap-2">
        <input
          type="checkbox"
          checked={draft.onDemand}
          onChange={(event) => onChange({ onDemand: event.target.checked })}
        />
        Refresh only on demand; its logs grow in between
      </label>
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
    </>
  );
}
