import { parseAsIsoDateTime, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { useChoice, useListing } from "@/components/table/use-listing";
import type { ReadInput } from "@/server/catalog/reads/registry";

export const SOURCE_TITLES = { dashboard: "Dashboard", cli: "CLI", api: "API", sql: "SQL", server: "Server" };
const RANGES = { all: "Any time", "1h": "1h", "24h": "24h", "7d": "7d", "30d": "30d", between: "Between" };

interface AuditFilters {
  input: ReadInput<"audit">;
  tools: ReactNode;
  filters: ReactNode;
  setPage(page: number): void;
}

/** Typed in the browser's time zone, and kept in the URL as UTC, so that a link means the same to everybody. */
function useTime(key: string, label: string, onChange: () => void): [string | undefined, ReactNode] {
  const [time, setTime] = useQueryState(key, parseAsIsoDateTime);
  const local =
    time && new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  const input = (
    <label key={key} className="flex items-center gap-2 text-muted text-xs">
      {label}
      <input
        type="datetime-local"
        className="input w-auto"
        max="9999-12-31T23:59"
        defaultValue={local ?? ""}
        onChange={({ target }) => {
          setTime(target.value ? new Date(target.value) : null);
          onChange();
        }}
      />
    </label>
  );
  return [time?.toISOString(), input];
}

export function useAuditFilters(): AuditFilters {
  const { input, tools, setPage } = useListing({
    newest: "Newest",
    oldest: "Oldest",
    actor: "Who",
    subject: "Subject",
  });
  const restart = (): void => void setPage(1);
  const [source, sourceChoice] = useChoice(
    "source",
    "Source",
    { all: "Anywhere", ...SOURCE_TITLES },
    restart,
  );
  const [range, rangeChoice] = useChoice("range", "Time range", RANGES, restart);
  const [from, fromInput] = useTime("from", "From", restart);
  const [to, toInput] = useTime("to", "Until", restart);
  const [action, setAction] = useQueryState("action", { defaultValue: "" });
  const actions = new Set([...(useRead("audit-actions", {}, 30_000).data ?? []), action].filter(Boolean));
  const filters = (
    <>
      <select
        aria-label="Action"
        className="input w-auto"
        value={action}
        onChange={({ target }) => {
          setAction(target.value);
          restart();
        }}
      >
        <option value="">Every action</option>
        {[...actions].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {sourceChoice}
      {rangeChoice}
      {range === "between" && [fromInput, toInput]}
    </>
  );
  const times = range === "between" ? { from, to } : { within: range === "all" ? undefined : range };
  return {
    input: { ...input, ...times, action, source: source === "all" ? undefined : source },
    tools,
    filters,
    setPage,
  };
}
