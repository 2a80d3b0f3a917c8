import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import type { Problem } from "@/server/errors";
import { useAccess } from "./access";
import { type Action, perform } from "./job";
import { toProblem } from "./request";

export interface ActionState<Input, Data> {
  run(input: Input): void;
  reset(): void;
  isPending: boolean;
  /** The input of the latest run. */
  input?: Input;
  data?: Data;
  problem?: Problem;
}

interface Reactions<Input, Data> {
  /** Called even if the component has gone by then. */
  onDone?(data: Data, input: Input): void;
  onProblem?(problem: Problem): void;
}

/** For buttons that have no room beside them for a message. */
export function toastProblem({ message, hint }: Problem): void {
  toast.error(message, { description: hint, duration: Infinity, closeButton: true });
}

export function useAction<Input, Data>(
  action: Action<Input, Data>,
  { onDone, onProblem }: Reactions<Input, Data> = {},
): ActionState<Input, Data> {
  const { database } = useAccess();
  const client = useQueryClient();
  const { mutate, reset, isPending, variables, data, error } = useMutation({
    mutationFn: (input: Input) => perform(action, input, database),
    onSuccess: (result, input) => onDone?.(result, input),
    onError: (failure) => onProblem?.(toProblem(failure)),
    // Not awaited: a slow panel must not keep the button busy.
    onSettled: () => void client.invalidateQueries({ queryKey: ["read"] }),
  });
  return {
    run: (input) => !isPending && mutate(input),
    reset,
    isPending,
    input: variables,
    data,
    problem: error ? toProblem(error) : undefined,
  };
}
