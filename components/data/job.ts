import type { Outcome } from "@/server/auth/guard";
import { getData, unwrap } from "./request";

export interface Job<Data> {
  id: string;
  /** Absent while the work runs. */
  outcome?: Outcome<Data>;
}

export type Action<Input, Data> = (input: Input) => Promise<Outcome<Job<Data>>>;

/** Starts an action and follows its job to the end. The server holds each poll for a moment. */
export async function perform<Input, Data>(action: Action<Input, Data>, input: Input): Promise<Data> {
  let job = unwrap(await action(input));
  while (!job.outcome) job = await getData<Job<Data>>(`/api/job?id=${job.id}`);
  return unwrap(job.outcome);
}
