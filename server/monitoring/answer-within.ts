import { TidemarkError } from "../errors";

/** A statement timeout cannot do this: a host that has vanished sends no error, and nothing else either. */
export function answerWithin<Result>(ms: number, work: PromiseLike<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const silence = new TidemarkError(
      "no_answer",
      `The database did not answer within ${ms / 1000} seconds.`,
    );
    const timer = setTimeout(reject, ms, silence).unref();
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
