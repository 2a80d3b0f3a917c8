import type { ReactNode } from "react";
import { setSchedulerAction } from "@/app/_actions/scheduler";
import { SettingEditor } from "@/app/_parts/setting-editor";
import { type SettingLine, SettingsTable } from "@/app/_parts/settings-table";
import { useRead } from "@/components/data/use-read";
import { Loaded, Panel } from "@/components/ui/panel";
import type { SettingRow } from "@/server/catalog/reads/policy";
import type { SchedulerSetting } from "@/server/maintenance/refresher/settings";

const TITLES: Record<SchedulerSetting, string> = {
  parallel: "Parallel refreshes",
  timeout: "Refresh timeout",
  busySessions: "Busy threshold",
  largeRebuild: "Large rebuild threshold",
  window: "Maintenance window",
  windowLength: "Window length",
  timeZone: "Window time zone",
};

function line({ name, meaning, value, unset, expected }: SettingRow<SchedulerSetting>): SettingLine {
  const editor = (
    <SettingEditor
      needs="admin"
      subject={TITLES[name].toLowerCase()}
      value={value}
      unset={unset}
      help={`Give ${expected}.`}
      save={(text, database) => setSchedulerAction({ [name]: text }, database)}
    />
  );
  return { title: TITLES[name], meaning, editor };
}

export function SchedulerSettings(): ReactNode {
  return (
    <Panel title="Settings" note="Of every server that manages this database.">
      <Loaded reading={useRead("scheduler-settings", {})}>
        {(settings) => <SettingsTable label="Settings" lines={settings.map(line)} />}
      </Loaded>
    </Panel>
  );
}
