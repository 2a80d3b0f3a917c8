import type { Outcome } from "@/server/auth/guard";
import { signInPath } from "@/server/auth/origin";
import type { Problem } from "@/server/errors";

/** Longer than the server lets a read run, so that its own explanation arrives first. */
const PATIENCE_MS = 30_000;

export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** The server reports its failures as Problems, so any other error means that it did not answer. */
export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return {
    code: "server_unreachable",
    message: "The Tidemark server did not answer.",
    hint: "Check that `tidemark serve` is running. If it was upgraded, reload this page.",
  };
}

export function unwrap<Data>(outcome: Outcome<Data>): Data {
  // An operation that returns nothing arrives with no `data` key.
  if (!("problem" in outcome)) return outcome.data;
  if (outcome.problem.code === "not_signed_in")
    window.location.assign(signInPath(window.location.pathname + window.location.search));
  throw new ProblemError(outcome.problem);
}

export function apiPath(name: string, input: object, db: string | undefined): string {
  const given = Object.entries({ ...input, db }).filter(([, value]) => value !== undefined);
  return `/api/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

const get = (path: string): Promise<Response> => fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });

export async function getData<Data>(path: string): Promise<Data> {
  return unwrap(await (await get(path)).json());
}

export async function getFile(path: string): Promise<Blob> {
  const response = await get(path);
  return response.ok ? response.blob() : unwrap(await response.json());
}
