import postgres from "postgres";

/** What the CLI and the dashboard show for any failure. Plain data, so it can cross to the browser. */
export interface Problem {
  /** A SQLSTATE when PostgreSQL raised it, otherwise a snake_case word. */
  code: string;
  message: string;
  hint?: string;
}

export class TidemarkError extends Error {
  override name = "TidemarkError";

  constructor(
    readonly code: string,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

const CONNECTION_FAILURE = /^(ECONN|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ETIMEDOUT|EPIPE|CONNECT)/;

const TLS_FAILURE = /SSL|TLS|CERT|^UNABLE_TO_VERIFY/;

/** By SQLSTATE, or by its first two characters. */
const HINTS: Record<string, string> = {
  "22": "Correct that value, or the expression that meets it.",
  "42": "Correct the SQL; PostgreSQL refuses it as written.",
  "3F000": "Check the schema's spelling, or create it.",
  "42701": "Give each column a name of its own with AS.",
  "28000": "Check the user name in the connection URL, and the server's pg_hba.conf.",
  "28P01": "Check the user name and password in the connection URL.",
  "3D000": "Check the database name in the connection URL.",
  "42501":
    "Connect as the role that owns the object, or have its owner grant you the missing right; `tidemark preflight` prints the GRANT.",
  "42P01": "Check the spelling, and qualify the name with its schema if that is not on the search_path.",
  "42703": "Check the spelling; names with capitals need double quotes.",
  "53300": "Close some connections, or raise the limit on them.",
  "55P03": "Another transaction holds a lock on it. Try again when that has finished.",
};

/** Drizzle wraps the driver's error in one that quotes the whole statement. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && "query" in error && error.cause ? rootCause(error.cause) : error;
}

function hintFor({ code, severity }: postgres.PostgresError): string | undefined {
  // The driver passes a URL's unknown parameters on as settings, which the server refuses at start-up.
  if (severity === "FATAL" && /^(22023|42704)$/.test(code)) {
    return "Correct or remove that parameter in the connection URL.";
  }
  return HINTS[code] ?? HINTS[code.slice(0, 2)];
}

export function describeError(error: unknown): Problem {
  const cause = rootCause(error);
  if (cause instanceof TidemarkError) return { code: cause.code, message: cause.message, hint: cause.hint };
  if (cause instanceof postgres.PostgresError) {
    const message = cause.detail ? `${cause.message}: ${cause.detail}` : cause.message;
    return { code: cause.code, message, hint: cause.hint ?? hintFor(cause) };
  }
  if (!(cause instanceof Error)) return { code: "unexpected", message: String(cause) };
  const { code = "", syscall } = cause as NodeJS.ErrnoException;
  if (syscall === "connect" || CONNECTION_FAILURE.test(code)) {
    return {
      code: "database_unreachable",
      message: `Cannot reach the database: ${cause.message || code}`,
      hint: "Check that PostgreSQL is running, and the host and port in the connection URL.",
    };
  }
  if (TLS_FAILURE.test(code)) {
    return {
      code: "tls_failed",
      message: `Cannot secure the connection to the database: ${cause.message}`,
      hint: "Check sslmode and sslrootcert in the connection URL against the server's TLS set-up.",
    };
  }
  return { code: "unexpected", message: cause.message };
}
