import type { ReactNode } from "react";
import { setStatsLevelAction } from "@/app/_actions/statistics";
import { useRead } from "@/components/data/use-read";
import { DialogButton } from "@/components/ui/dialog-host";
import { Loaded, Panel } from "@/components/ui/panel";
import type { StatsLevel } from "@/server/views/statistics/level";
import { SettingEditor } from "../setting-editor";
import { HistoryPurgeDialog } from "./purge-dialog";

const RECORDED: Record<StatsLevel, string> = {
  none: "Only failed refreshes are recorded.",
  typical: "A refresh records its time, its SCNs and each table's changes.",
  advanced: "A refresh also records each statement's time and plan, and so plans it twice.",
};

/** Without a view, this is the system's level, and the purge is of every view's records. */
export function StatisticsPanel({ view }: { view?: { id: number; name: string } }): ReactNode {
  return (
    <Panel
      title="Statistics"
      tools={
        <DialogButton
          needs="operator"
          dialog={(close) => <HistoryPurgeDialog view={view?.name} onClose={close} />}
        >
          Purge statistics…
        </DialogButton>
      }
    >
      <Loaded reading={useRead("stats-level", { id: view?.id })}>
        {({ level, overrides, choices }) => (
          <div className="flex flex-wrap items-baseline gap-x-6 gap-y-2 p-4">
            <span>{view ? "Collection level" : "Default collection level"}</span>
            <SettingEditor
              needs="operator"
              subject={view ? "collection level" : "default collection level"}
              value={level}
              choices={choices}
              fallback={overrides ?? undefined}
              save={(chosen, database) => setStatsLevelAction({ view: view?.name, level: chosen }, database)}
            />
            <p className="text-muted">
              {view && (overrides ? `Overrides the default, ${overrides}. ` : "Inherited. ")}
              {RECORDED[level]}
            </p>
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
