import type { NextConfig } from "next";

const config: NextConfig = {
  // The package carries the few files of Next that a server needs, so that installing it fetches none.
  output: "standalone",
  // Otherwise a lock file in some folder above would move the output's layout.
  outputFileTracingRoot: import.meta.dirname,
  // It loads its WebAssembly file from beside itself.
  serverExternalPackages: ["libpg-query"],
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm test` runs tsc.
  typescript: { ignoreBuildErrors: true },
  // A page cannot set a cookie, so the printed link is answered by a handler.
  rewrites: async () => ({
    beforeFiles: [
      { source: "/sign-in", has: [{ type: "query", key: "token" }], destination: "/sign-in/link" },
    ],
  }),
};

export default config;
