import type { NextConfig } from "next";

// Next inlines its bootstrap scripts, and uPlot and Radix position elements with inline styles.
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'unsafe-inline'",
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const config: NextConfig = {
  // It loads its WebAssembly file from beside itself.
  serverExternalPackages: ["libpg-query"],
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm test` runs tsc.
  typescript: { ignoreBuildErrors: true },
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "Content-Security-Policy", value: CONTENT_SECURITY_POLICY },
        { key: "X-Frame-Options", value: "DENY" },
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "Referrer-Policy", value: "same-origin" },
      ],
    },
  ],
  // A page cannot set a cookie, so the printed link is answered by a handler.
  rewrites: async () => ({
    beforeFiles: [
      { source: "/sign-in", has: [{ type: "query", key: "token" }], destination: "/sign-in/link" },
    ],
  }),
};

export default config;
