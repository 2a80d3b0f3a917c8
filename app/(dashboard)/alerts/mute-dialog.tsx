import { type ReactNode, useState } from "react";
import { muteAction } from "@/app/_actions/alerts";
import { useAction } from "@/components/data/use-action";
import { DialogForm } from "@/components/ui/dialog-form";
import { Field } from "@/components/ui/field";
import { Modal } from "@/components/ui/modal";
import { ALERT_TITLES, type AlertKind } from "@/server/monitoring/alerts/kinds";
import { TextField } from "./text-field";

interface MuteDialogProps {
  kind?: AlertKind;
  subject?: string;
  onClose(): void;
}

export function MuteDialog({ onClose, ...given }: MuteDialogProps): ReactNode {
  const [kind, setKind] = useState(given.kind);
  const [subject, setSubject] = useState(given.subject ?? "");
  const [duration, setDuration] = useState("1 hour");
  const [reason, setReason] = useState("");
  const mute = useAction(muteAction, { onDone: onClose });
  const submit = (): void => mute.run({ kind, subject: subject.trim() || undefined, duration, reason });
  return (
    <Modal
      title="Mute alerts"
      description="They stay on this page, and no webhook is told of them."
      onClose={onClose}
    >
      <DialogForm verb="Mute" state={mute} onSubmit={submit} onClose={onClose}>
        <Field label="Alert" help="One kind of alert, or all.">
          {(field) => (
            <select
              {...field}
              value={kind ?? ""}
              onChange={({ target }) => setKind((target.value as AlertKind) || undefined)}
            >
              <option value="">Every alert</option>
              {Object.entries(ALERT_TITLES).map(([key, title]) => (
                <option key={key} value={key}>
                  {title}
                </option>
              ))}
            </select>
          )}
        </Field>
        <TextField
          label="Subject"
          help="A view, table or task. Leave it empty for all."
          value={subject}
          onChange={setSubject}
          isOptional
        />
        <TextField label="For" help="Such as 30 min, 6h or 7 days." value={duration} onChange={setDuration} />
        <TextField
          label="Reason"
          help="Optional. It is shown here and in the audit."
          value={reason}
          onChange={setReason}
          isOptional
        />
      </DialogForm>
    </Modal>
  );
}
