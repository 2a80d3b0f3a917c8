import type { NextConfig } from "next";

const config: NextConfig = {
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
