import { type ReactNode, type SyntheticEvent, useId, useState } from "react";
import { toast } from "sonner";
import { previewRetentionAction, setRetentionAction } from "@/app/_actions/retention";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { InlineEdit } from "@/components/ui/inline-edit";
import { Notice, ProblemNotice } from "@/components/ui/tone";
import { counted, formatRetention } from "@/server/catalog/reads/format";

interface Period {
  /** Without a view, this is the system default. */
  view?: string;
  days: number;
  isInherited: boolean;
}

const subject = ({ view }: Period): string =>
  view ? `retention period of ${view}` : "default retention period";

function asTyped({ days, isInherited }: Period): string {
  if (isInherited) return "default";
  return days === -1 ? "never" : String(days);
}

/** Saves at once if no record would go, and otherwise says how many and asks. */
function PeriodForm({ onClose, ...current }: Period & { onClose(): void }): ReactNode {
  const { view } = current;
  const helpId = useId();
  const [period, setPeriod] = useState(asTyped(current));
  // Live updates must not change this: it is how the server tells that somebody else has edited since.
  const [seen, setSeen] = useState(current.isInherited ? null : current.days);
  const save = useAction(setRetentionAction, {
    onDone(outcome) {
      if (!outcome.isSaved) return setSeen(outcome.current);
      toast.success(`Saved the ${subject(current)}.`);
      onClose();
    },
  });
  const preview = useAction(previewRetentionAction, {
    onDone: (records, edit) => records === 0 && save.run({ ...edit, seen }),
  });
  const isBusy = preview.isPending || save.isPending;
  const problem = save.problem ?? preview.problem;
  const doomed = preview.data ?? 0;

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!isBusy) preview.run({ view, period });
  }

  function retype(text: string): void {
    setPeriod(text);
    preview.reset();
    save.reset();
  }

  return (
    <form
      onSubmit={submit}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
      className="flex w-64 flex-col gap-2 whitespace-normal py-1"
    >
      <div className="flex gap-2">
        <input
          // biome-ignore lint/a11y/noAutofocus: it replaces the button that had the focus
          autoFocus
          aria-label={`New ${subject(current)}`}
          aria-describedby={helpId}
          aria-invalid={problem !== undefined}
          readOnly={isBusy}
          value={period}
          onFocus={(event) => event.target.select()}
          onChange={(event) => retype(event.target.value)}
          className="input w-0 flex-1"
        />
        <Button type="submit" variant="primary" busy={isBusy}>
          Save
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
      <p id={helpId} className="text-muted text-xs">
        {view
          ? "Days of refresh history, “never” to keep it all, or “default” to inherit."
          : "Days of refresh history, or “never” to keep it all."}
      </p>
      <ProblemNotice problem={problem} />
      {save.data?.isSaved === false && (
        <Notice tone="bad" title="Not saved: somebody has changed this period.">
          It is now “{seen === null ? "default" : formatRetention(seen)}”. Save again to replace that.
        </Notice>
      )}
      {doomed > 0 && (
        <Notice
          tone="warn"
          title={`${counted(doomed, "refresh record")} will go at the next statistics round.`}
        >
          <Button
            variant="danger"
            busy={save.isPending}
            onClick={() => save.run({ view, period, seen })}
            className="my-1"
          >
            Save, and let them go
          </Button>
        </Notice>
      )}
    </form>
  );
}

export function PeriodEditor(current: Period): ReactNode {
  return (
    <InlineEdit needs="operator" subject={subject(current)} value={formatRetention(current.days)}>
      {(close) => <PeriodForm {...current} onClose={close} />}
    </InlineEdit>
  );
}
