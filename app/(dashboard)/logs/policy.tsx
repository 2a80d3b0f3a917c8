import type { ReactNode } from "react";
import { setPolicyAction } from "@/app/_actions/policy";
import { SettingEditor } from "@/app/_parts/setting-editor";
import { useRead } from "@/components/data/use-read";
import { type Column, Table } from "@/components/table/table";
import { Loaded, Panel } from "@/components/ui/panel";
import { Badge, Notice } from "@/components/ui/tone";
import type { SettingRow } from "@/server/catalog/reads/policy";

interface PolicyProps {
  /** Without a log, these are the settings of all logs. */
  logId?: number;
  onSaved?(): void;
}

const TITLES: Record<SettingRow["name"], string> = {
  purge: "Purge mode",
  every: "Schedule interval",
  from: "Schedule start",
  above: "Size threshold",
  minRetention: "Minimum retention",
  batchRows: "Batch size",
  pause: "Pause",
  reclaim: "Reclaim method",
  sizeTarget: "Size target",
  cap: "Size cap",
  parallel: "Parallel degree",
  stepTimeout: "Step timeout",
  maxReplicaLag: "Replica lag limit",
  capFloor: "Cap floor",
  capRatio: "Cap ratio",
  totalCap: "Total cap",
};

const CAP_WARNING = "FORCE views that hold more than the cap are released within seconds.";

const CONSEQUENCES: Partial<Record<SettingRow["name"], string>> = {
  every: "It also sets the purge mode to schedule.",
  above: "It also sets the purge mode to size.",
  cap: CAP_WARNING,
  capFloor: CAP_WARNING,
  capRatio: CAP_WARNING,
  totalCap: CAP_WARNING,
};

const defaultText = ({ defaultValue, unset }: SettingRow): string | undefined => defaultValue ?? unset;

const columns = ({ logId, onSaved }: PolicyProps): Column<SettingRow>[] => [
  {
    title: "Setting",
    kind: "prose",
    cell: ({ name, meaning }) => (
      <>
        <span className="font-medium">{TITLES[name]}</span>
        <span className="block text-muted text-xs first-letter:uppercase">{meaning}</span>
      </>
    ),
  },
  {
    title: "Value",
    cell: (row) => (
      <SettingEditor
        needs="admin"
        subject={TITLES[row.name].toLowerCase()}
        value={row.value}
        unset={row.unset}
        fallback={row.isInherited ? undefined : defaultText(row)}
        choices={row.choices}
        help={row.choices ? undefined : `Give ${row.expected}. ${CONSEQUENCES[row.name] ?? ""}`}
        save={(text, database) => setPolicyAction({ logId, changes: { [row.name]: text } }, database)}
        onSaved={onSaved}
      />
    ),
  },
  {
    title: "Source",
    cell: (row) => (
      <span className="flex items-center gap-2 whitespace-normal text-muted text-xs lg:w-64">
        {row.isInherited ? (
          logId === undefined ? (
            "Default"
          ) : (
            "Inherited"
          )
        ) : (
          <>
            <Badge tone="neutral">Overridden</Badge> Default: {defaultText(row)}
          </>
        )}
      </span>
    ),
  },
];

export function Policy(props: PolicyProps): ReactNode {
  const isOfAll = props.logId === undefined;
  const title = isOfAll ? "Settings of all logs" : "Purge policy";
  return (
    <Panel
      title={title}
      note={
        isOfAll
          ? "A log can override the batch size, pause, size target and its cap on its own page."
          : "When and how fast this log is purged, and how large it may grow."
      }
    >
      <Loaded reading={useRead("policy", { id: props.logId })}>
        {({ settings, slowdown }) => (
          <>
            {!!slowdown && (
              <div className="p-3">
                <Notice tone="warn" title="The throttle has slowed this log's purges.">
                  After timeouts or replication lag, a batch is now 1/{2 ** slowdown} of the batch size.
                </Notice>
              </div>
            )}
            <Table label={title} rows={settings} columns={columns(props)} keyOf={({ name }) => name} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
