import { headers } from "next/headers";
import { z } from "zod";
import { describeError, type Problem, TidemarkError } from "../errors";
import { WINDOW_SECONDS } from "./attempts";
import { credential } from "./credential";
import { isSameOrigin, requestedOrigin } from "./origin";
import { hasRole, type Person, type Role } from "./roles";

export type Outcome<Data> = { data: Data } | { problem: Problem };

export const HTTP_STATUS: Record<string, number> = {
  not_signed_in: 401,
  forbidden: 403,
  wrong_origin: 403,
  too_many_attempts: 429,
  invalid_input: 400,
  not_found: 404,
  unknown_log: 404,
  unknown_purge: 404,
  unknown_view: 404,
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

export function requireSameOrigin(sent: Headers): void {
  if (isSameOrigin(sent)) return;
  throw new TidemarkError(
    "wrong_origin",
    `This request did not come from the dashboard's own pages at ${requestedOrigin(sent).origin}.`,
    "Behind a proxy, have it pass on the Origin header, and give the dashboard's address as publicUrl.",
  );
}

/** The one check that every action and handler passes before it looks at its input. */
async function authorise(kind: "read" | "action", needed: Role): Promise<Person> {
  const proof = await credential();
  if (!proof) {
    throw new TidemarkError("not_signed_in", "You are not signed in.", "Sign in, or send a bearer token.");
  }
  // A browser adds the cookie whichever page asks it to; it never adds a bearer token.
  if (kind === "action" && proof.by === "cookie") requireSameOrigin(await headers());
  if (hasRole(proof.person, needed)) return proof.person;
  throw new TidemarkError(
    "forbidden",
    `This needs the ${needed} role, and yours is ${proof.person.role}.`,
    "Roles are given in the server's configuration.",
  );
}

/** The role that each guarded function needs. A test refuses any action or handler that is not here. */
export const guarded = new WeakMap<object, Role>();

function register<Entry extends object>(role: Role, entry: Entry): Entry {
  guarded.set(entry, role);
  return entry;
}

export function guardedAction<Schema extends z.ZodType, Data>(
  role: Role,
  schema: Schema,
  work: (input: z.output<Schema>, person: Person, database?: string) => Promise<Data>,
): (input: z.input<Schema>, database?: string) => Promise<Outcome<Data>> {
  return register(role, (input, database) =>
    settle(async () => {
      const person = await authorise("action", role);
      return work(parseInput(schema, input), person, database);
    }),
  );
}

/** What `work` returns is sent as JSON, unless it is a Response already. */
export function guardedGet(
  role: Role,
  work: (url: URL, person: Person) => Promise<unknown>,
): (request: Request) => Promise<Response> {
  return register(role, async (request) => {
    const outcome = await settle(async () => work(new URL(request.url), await authorise("read", role)));
    const status = "problem" in outcome ? (HTTP_STATUS[outcome.problem.code] ?? 500) : 200;
    const response =
      "data" in outcome && outcome.data instanceof Response
        ? outcome.data
        : Response.json(outcome, { status });
    response.headers.set("Cache-Control", "no-store");
    if (status === 429) response.headers.set("Retry-After", String(WINDOW_SECONDS));
    return response;
  });
}
