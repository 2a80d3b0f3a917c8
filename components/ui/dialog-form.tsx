import type { ReactNode, SyntheticEvent } from "react";
import type { Problem } from "@/server/errors";
import { Button } from "./button";
import { ProblemNotice } from "./tone";

interface DialogFormProps {
  /** The title of the button that submits. Without one, there is nothing to do but close. */
  verb?: string;
  isHarmful?: boolean;
  isReady?: boolean;
  state: { isPending: boolean; problem?: Problem };
  onSubmit(): void;
  onClose(): void;
  children: ReactNode;
}

/** A dialog's fields, the refusal of its action, and its two buttons. */
export function DialogForm(props: DialogFormProps): ReactNode {
  const { verb, isHarmful, isReady = true, state, onSubmit, onClose, children } = props;
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (isReady && !state.isPending) onSubmit();
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      {children}
      <ProblemNotice problem={state.problem} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        {verb && (
          <Button
            type="submit"
            variant={isHarmful ? "danger" : "primary"}
            disabled={!isReady}
            busy={state.isPending}
          >
            {verb}
          </Button>
        )}
      </div>
    </form>
  );
}
