import { type ReactNode, type SyntheticEvent, useId, useState } from "react";
import { toast } from "sonner";
import type { Action } from "@/components/data/job";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { InlineEdit } from "@/components/ui/inline-edit";
import { Notice, ProblemNotice } from "@/components/ui/tone";
import type { Role } from "@/server/auth/roles";

interface Setting {
  needs: Role;
  /** Completes "Edit the …". */
  subject: string;
  /** As it would be typed. */
  value: string | null;
  /** What it means to have no value. */
  unset?: string;
  /** What "default" would give. Absent when the setting has that already. */
  fallback?: string;
  choices?: readonly string[];
  help?: string;
  /** Takes what was typed, or "default". */
  save: Action<string, unknown>;
  onSaved?(): void;
}

const shown = ({ value, unset }: Setting): string => value ?? unset ?? "";

function SettingForm({ onClose, ...setting }: Setting & { onClose(): void }): ReactNode {
  const { subject, value, fallback, choices, help } = setting;
  const helpId = useId();
  const [opened] = useState(value);
  const [text, setText] = useState(value ?? "");
  const save = useAction(setting.save, {
    onDone() {
      toast.success(`Saved the ${subject}.`);
      setting.onSaved?.();
      onClose();
    },
  });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    save.run(text);
  }

  const control = {
    autoFocus: true,
    "aria-label": `New ${subject}`,
    "aria-describedby": help && helpId,
    "aria-invalid": save.problem !== undefined,
    className: "input w-0 flex-1",
    value: text,
    onChange: (event: { target: { value: string } }) => setText(event.target.value),
  };
  return (
    <form
      onSubmit={submit}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
      className="flex w-64 max-w-full flex-col gap-2 whitespace-normal py-1"
    >
      <div className="flex">
        {choices ? (
          <select {...control}>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <input {...control} readOnly={save.isPending} onFocus={(event) => event.target.select()} />
        )}
      </div>
      <p id={helpId} className="text-muted text-xs empty:hidden">
        {help}
      </p>
      <ProblemNotice problem={save.problem} />
      {value !== opened && !save.isPending && (
        <Notice tone="warn" title={`Somebody has changed this to “${shown(setting)}”.`}>
          Saving replaces that.
        </Notice>
      )}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save
        </Button>
        <Button onClick={onClose}>Cancel</Button>
        {fallback !== undefined && (
          <Button onClick={() => save.run("default")}>Use the default: {fallback}</Button>
        )}
      </div>
    </form>
  );
}

/** Saves one setting alone, so it never undoes somebody's change to another. */
export function SettingEditor(setting: Setting): ReactNode {
  return (
    <InlineEdit needs={setting.needs} subject={setting.subject} value={shown(setting)}>
      {(close) => <SettingForm {...setting} onClose={close} />}
    </InlineEdit>
  );
}
