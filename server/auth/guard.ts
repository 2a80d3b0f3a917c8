import { headers } from "next/headers";
import { z } from "zod";
import { describeError, type Problem, TidemarkError } from "../errors";
import { isSameOrigin } from "./origin";
import { credential } from "./session";

export type Outcome<Data> = { data: Data } | { problem: Problem };

const HTTP_STATUS: Record<string, number> = {
  not_signed_in: 401,
  invalid_input: 400,
  not_found: 404,
  catalog_missing: 409,
  catalog_outdated: 409,
  catalog_newer: 409,
  database_unreachable: 503,
};

/** Failures cross to the browser as data, since Next hides the message of an error that is thrown. */
export function settle<Data>(work: () => Promise<Data>): Promise<Outcome<Data>> {
  return Promise.resolve()
    .then(work)
    .then(
      (data) => ({ data }),
      (error) => ({ problem: describeError(error) }),
    );
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new TidemarkError("invalid_input", "The request is not valid.", z.prettifyError(parsed.error));
}

/** The one check that every action and handler passes before it looks at its input. */
function guard<Data>(kind: "read" | "action", work: () => Promise<Data>): Promise<Outcome<Data>> {
  return settle(async () => {
    const proof = await credential();
    if (!proof) {
      throw new TidemarkError(
        "not_signed_in",
        "You are not signed in.",
        "Open the link that `tidemark serve` printed, or send its token as a bearer token.",
      );
    }
    // A browser adds the cookie whichever page asks it to; it never adds a bearer token.
    if (kind === "action" && proof === "cookie" && !isSameOrigin(await headers())) {
      throw new TidemarkError(
        "wrong_origin",
        "This request did not come from the dashboard's own pages.",
        "Behind a proxy, have it pass on the Origin header and set X-Forwarded-Host.",
      );
    }
    return work();
  });
}

export function guardedAction<Schema extends z.ZodType, Data>(
  schema: Schema,
  work: (input: z.output<Schema>) => Promise<Data>,
): (input: z.input<Schema>) => Promise<Outcome<Data>> {
  return (input) => guard("action", () => work(parseInput(schema, input)));
}

/** What `work` returns is sent as JSON, unless it is a Response already. */
export function guardedGet(work: (url: URL) => Promise<unknown>): (request: Request) => Promise<Response> {
  return async (request) => {
    const outcome = await guard("read", () => work(new URL(request.url)));
    const status = "problem" in outcome ? (HTTP_STATUS[outcome.problem.code] ?? 500) : 200;
    const response =
      "data" in outcome && outcome.data instanceof Response
        ? outcome.data
        : Response.json(outcome, { status });
    response.headers.set("Cache-Control", "no-store");
    return response;
  };
}
