import type { ComponentProps, ReactNode } from "react";
import { toast } from "sonner";
import type { Action } from "@/components/data/job";
import { toastProblem, useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";

interface ActionButtonProps<Input, Data> extends ComponentProps<typeof Button> {
  action: Action<Input, Data>;
  input: Input;
  /** What to tell the DBA afterwards. */
  said(data: Data, input: Input): string;
}

/** For what is harmless enough to need no confirmation. */
export function ActionButton<Input, Data>({
  action,
  input,
  said,
  ...rest
}: ActionButtonProps<Input, Data>): ReactNode {
  const { run, isPending } = useAction(action, {
    onDone: (data, sent) => toast.success(said(data, sent)),
    onProblem: toastProblem,
  });
  return <Button needs="operator" busy={isPending} onClick={() => run(input)} {...rest} />;
}
