import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useAccess } from "./access";
import { type Action, perform } from "./job";
import { toProblem } from "./request";
import type { Reading } from "./use-read";

export interface Answer<Data> extends Reading<Data> {
  /** Zero before the first answer. */
  answeredAt: number;
  isAsking: boolean;
  askAgain(): void;
}

/** Asks an action that changes nothing but is too costly to poll: at first, and whenever `key` changes. */
export function useAnswer<Input, Data>(
  action: Action<Input, Data>,
  input: Input,
  key: unknown[],
): Answer<Data> {
  const { database } = useAccess();
  const { data, error, dataUpdatedAt, isFetching, refetch } = useQuery({
    queryKey: key,
    queryFn: () => perform(action, input, database),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return {
    data,
    problem: error ? toProblem(error) : undefined,
    answeredAt: dataUpdatedAt,
    isAsking: isFetching,
    askAgain: () => void refetch(),
  };
}
