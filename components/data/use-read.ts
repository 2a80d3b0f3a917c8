import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import type { ReadInput, ReadName, ReadResult } from "@/server/catalog/reads/registry";
import type { Problem } from "@/server/errors";
import { useAccess } from "./access";
import { apiPath, getData, toProblem } from "./request";

export interface Reading<Data> {
  /** The last answer, which is out of date when there is also a problem. */
  data?: Data;
  problem?: Problem;
}

const POLL_MS = 2500;
/** An open tab leaves the database alone for this many times as long as a read took. */
const REST_FACTOR = 4;
const STATEMENT_TIMEOUT = "57014";

/** Polls one of the server's read models, in this tab's database. */
export function useRead<Name extends ReadName>(
  name: Name,
  input: ReadInput<Name>,
  pollMs?: number,
): Reading<ReadResult<Name>> {
  return usePolling(apiPath(name, input, useAccess().database), pollMs);
}

/** Polls a handler while the tab is visible. */
export function usePolling<Data>(path: string, pollMs = POLL_MS): Reading<Data> {
  const tookMs = useRef(0);
  // A failure is kept as an answer: TanStack would clear an error at each new attempt, and it would blink.
  const { data } = useQuery({
    queryKey: ["read", path],
    async queryFn({ client, queryKey }): Promise<Reading<Data>> {
      const start = performance.now();
      try {
        const answer = await getData<Data>(path);
        tookMs.current = performance.now() - start;
        return { data: answer };
      } catch (error) {
        const problem = toProblem(error);
        // A read that ran out of time was the costliest of all. After any other fault, the next poll should come soon.
        tookMs.current = problem.code === STATEMENT_TIMEOUT ? performance.now() - start : 0;
        return { ...client.getQueryData<Reading<Data>>(queryKey), problem };
      }
    },
    refetchInterval: () => Math.max(pollMs, tookMs.current * REST_FACTOR),
    placeholderData: keepPreviousData,
  });
  return data ?? {};
}
