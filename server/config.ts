/** Everything that Tidemark reads from the environment. An empty variable counts as unset. */
export interface Config {
  /** Unset means libpq's PG* variables. */
  databaseUrl?: string;
  /** Whether the environment gives the driver a TLS mode. */
  choosesTls: boolean;
  /** The dashboard's sign-in token. */
  token?: string;
  /** As typed, so that it is checked exactly as --port is. */
  port?: string;
  demoFolder?: string;
}

export function readConfig(env: NodeJS.ProcessEnv = process.env): Config {
  return {
    databaseUrl: env.DATABASE_URL || undefined,
    choosesTls: Boolean(env.PGSSLMODE || env.PGSSL),
    token: env.TIDEMARK_TOKEN || undefined,
    port: env.PORT || undefined,
    demoFolder: env.TIDEMARK_DEMO_DIR || undefined,
  };
}

/** The dashboard is a separate bundle in the same process, and the environment is all that the two share. */
export function shareConfig({ databaseUrl, token }: Pick<Config, "databaseUrl" | "token">): void {
  if (databaseUrl) process.env.DATABASE_URL = databaseUrl;
  if (token) process.env.TIDEMARK_TOKEN = token;
}
