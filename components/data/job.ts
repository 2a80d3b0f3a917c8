import type { Outcome } from "@/server/auth/guard";
import { getData, unwrap } from "./request";

export interface Job<Data> {
  id: string;
  /** Absent while the work runs. */
  outcome?: Outcome<Data>;
}

/** The database is a required argument, so that a wrapper cannot forget to pass it on. */
export type Action<Input, Data> = (input: Input, database: string | undefined) => Promise<Outcome<Job<Data>>>;

/** Starts an action and follows its job to the end. The server holds each poll for a moment. */
export async function perform<Input, Data>(
  action: Action<Input, Data>,
  input: Input,
  database: string | undefined,
): Promise<Data> {
  let job = unwrap(await action(input, database));
  while (!job.outcome) job = await getData<Job<Data>>(`/api/job?id=${job.id}`);
  return unwrap(job.outcome);
}
