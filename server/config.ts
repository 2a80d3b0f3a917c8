/** Everything that Tidemark reads from the environment. An empty variable counts as unset. */
export interface Config {
  /** Unset means libpq's PG* variables. */
  databaseUrl?: string;
  /** libpq's variables for TLS, which apply where a URL has no such parameter. */
  tlsMode?: string;
  tlsFiles: { sslrootcert?: string; sslcert?: string; sslkey?: string };
  /** The admin's token, unless the configuration file says who signs in. */
  token?: string;
  configurationFile?: string;
  /** Where alerts go, besides the file's webhooks. */
  webhookUrl?: string;
  /** As typed, so that it is checked exactly as --port is. */
  port?: string;
  demoFolder?: string;
}

export function readConfig(env: NodeJS.ProcessEnv = process.env): Config {
  return {
    databaseUrl: env.DATABASE_URL || undefined,
    tlsMode: env.PGSSLMODE || undefined,
    tlsFiles: { sslrootcert: env.PGSSLROOTCERT, sslcert: env.PGSSLCERT, sslkey: env.PGSSLKEY },
    token: env.TIDEMARK_TOKEN?.trim() || undefined,
    configurationFile: env.TIDEMARK_CONFIG || undefined,
    webhookUrl: env.TIDEMARK_WEBHOOK_URL?.trim() || undefined,
    port: env.PORT || undefined,
    demoFolder: env.TIDEMARK_DEMO_DIR || undefined,
  };
}
