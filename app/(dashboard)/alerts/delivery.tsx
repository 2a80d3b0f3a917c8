import type { ReactNode } from "react";
import { unmuteAction } from "@/app/_actions/alerts";
import { toastProblem, useAction } from "@/components/data/use-action";
import type { Reading } from "@/components/data/use-read";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Button } from "@/components/ui/button";
import { Loaded, Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Moment } from "@/components/ui/values";
import { ALERT_TITLES } from "@/server/monitoring/alerts/kinds";
import type { Mute } from "@/server/monitoring/alerts/mute";
import type { Alerting } from "@/server/monitoring/alerts/read";

function UnmuteButton({ id }: { id: number }): ReactNode {
  const unmute = useAction(unmuteAction, { onProblem: toastProblem });
  return (
    <Button needs="operator" busy={unmute.isPending} onClick={() => unmute.run({ id })}>
      Unmute
    </Button>
  );
}

const MUTE_COLUMNS: Column<Mute>[] = [
  { title: "Alert", cell: ({ kind }) => (kind ? ALERT_TITLES[kind] : "Every alert") },
  { title: "Subject", kind: "prose", cell: ({ subject }) => subject ?? "Every subject" },
  { title: "Until", cell: ({ until }) => <Moment at={until} /> },
  { title: "By", kind: "prose", cell: ({ actor, reason }) => (reason ? `${actor}: ${reason}` : actor) },
  { title: "Actions", kind: "buttons", cell: ({ id }) => <UnmuteButton id={id} /> },
];

export function Mutes({ reading }: { reading: Reading<Alerting> }): ReactNode {
  return (
    <Panel title="Mutes" note="An alert that outlasts its mute is sent when the mute ends.">
      <Loaded reading={reading}>
        {({ mutes }) => (
          <LongTable
            label="Mutes"
            rows={mutes}
            columns={MUTE_COLUMNS}
            keyOf={({ id }) => id}
            empty="Nothing is muted."
          />
        )}
      </Loaded>
    </Panel>
  );
}

type WebhookRow = Alerting["webhooks"][number];

function Delivery({ failures, lastSentAt }: WebhookRow): ReactNode {
  if (failures > 0) return <Badge tone="bad">Failing</Badge>;
  return lastSentAt ? <Badge tone="good">Delivered</Badge> : <Badge tone="neutral">Nothing sent yet</Badge>;
}

const WEBHOOK_COLUMNS: Column<WebhookRow>[] = [
  { title: "Webhook", cell: ({ key }) => <code>{key}</code> },
  { title: "Status", cell: Delivery },
  { title: "Last message", cell: ({ lastSentAt }) => lastSentAt && <Moment at={lastSentAt} /> },
  { title: "Error", kind: "prose", cell: ({ lastError }) => lastError },
];

export function Webhooks({ reading }: { reading: Reading<Alerting> }): ReactNode {
  return (
    <Panel title="Webhooks" note="A webhook's URL is a secret, so each is shown by a hash of it.">
      <Loaded reading={reading}>
        {({ webhooks }) => (
          <LongTable
            label="Webhooks"
            rows={webhooks}
            columns={WEBHOOK_COLUMNS}
            keyOf={({ key }) => key}
            empty="Alerts are sent nowhere. Add webhooks to the server's configuration, or set TIDEMARK_WEBHOOK_URL."
          />
        )}
      </Loaded>
    </Panel>
  );
}
