import type { ReactNode } from "react";
import { verifyEveryAction } from "@/app/_actions/alerts";
import { alterViewAction } from "@/app/_actions/views";
import { ScheduleDialog } from "@/app/_parts/schedule/dialog";
import { SettingEditor } from "@/app/_parts/setting-editor";
import { type SettingLine, SettingsTable } from "@/app/_parts/settings-table";
import { scheduleText } from "@/app/_parts/view-status";
import { DialogButton } from "@/components/ui/dialog-host";
import { EditableValue } from "@/components/ui/inline-edit";
import { Panel } from "@/components/ui/panel";
import { exactTime } from "@/components/ui/values";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";
import { PeriodEditor } from "../../retention/period-editor";

function scheduleLine(view: ViewDetail): SettingLine {
  const meaning = "When the scheduler refreshes it.";
  const dialog = (close: () => void): ReactNode => (
    <ScheduleDialog view={view.name} current={view} description={meaning} onClose={close} />
  );
  return {
    title: "Schedule",
    meaning: view.nextRunAt ? `The next run is due ${exactTime(view.nextRunAt)}.` : meaning,
    editor: (
      <EditableValue value={scheduleText(view)}>
        <DialogButton needs="operator" aria-label="Edit the schedule" dialog={dialog}>
          Edit
        </DialogButton>
      </EditableValue>
    ),
  };
}

function maintenanceLines({ name: view, refreshMethod, realTime }: ViewDetail): SettingLine[] {
  return [
    {
      title: "Refresh method",
      meaning: "FAST reads only the logs, COMPLETE runs the whole query, and FORCE chooses.",
      editor: (
        <SettingEditor
          needs="admin"
          subject="refresh method"
          value={refreshMethod}
          choices={["force", "fast", "complete"]}
          help="A COMPLETE view gives up its hold on its logs, unless it is real-time."
          save={(refresh, database) => alterViewAction({ view, refresh }, database)}
        />
      ),
    },
    {
      title: "Real-time",
      meaning: "A plain SELECT gives the current answer: the stored rows, corrected by what is pending.",
      editor: (
        <SettingEditor
          needs="admin"
          subject="real-time setting"
          value={realTime ? "on" : "off"}
          choices={["off", "on"]}
          save={(chosen, database) => alterViewAction({ view, realTime: chosen === "on" }, database)}
        />
      ),
    },
  ];
}

function verifyLine({ name: view, verifyEvery }: ViewDetail): SettingLine {
  return {
    title: "Verify every",
    meaning: "Compares it with its query in the background, and alerts on a difference.",
    editor: (
      <SettingEditor
        needs="operator"
        subject="verify interval"
        value={verifyEvery}
        unset="off"
        help="Give a duration such as 1 day, or off."
        save={(every, database) => verifyEveryAction({ view, every }, database)}
      />
    ),
  };
}

export function ViewSettings({ view }: { view: ViewDetail }): ReactNode {
  const { name, kind, retentionDays, isRetentionInherited } = view;
  const retention = {
    title: "Retention",
    meaning: `How long its refresh history is kept, which has no bearing on log size. ${isRetentionInherited ? "Inherited" : "Overridden"}.`,
    editor: <PeriodEditor view={name} days={retentionDays} isInherited={isRetentionInherited} />,
  };
  const lines = [
    scheduleLine(view),
    ...(kind === "maintained" ? [...maintenanceLines(view), verifyLine(view)] : []),
    retention,
  ];
  return (
    <Panel title="Settings">
      <SettingsTable label="Settings" lines={lines} />
    </Panel>
  );
}
