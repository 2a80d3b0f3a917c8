import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { test } from "@playwright/test";

export interface TlsProxy {
  origin: string;
  forwardTo(upstream: string): void;
  close(): void;
}

/** Like nginx with nothing but proxy_pass, it replaces Host and tells the server nothing of the public address. */
export async function startTlsProxy(): Promise<TlsProxy> {
  const [key, cert] = [test.info().outputPath("key.pem"), test.info().outputPath("cert.pem")];
  const selfSigned = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=127.0.0.1";
  execFileSync("openssl", [...selfSigned.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    forwardTo(upstream) {
      server.on("request", (request, response) => {
        const { method, url: path } = request;
        const headers = { ...request.headers, host: new URL(upstream).host };
        const onward = forward(upstream, { method, path, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
        );
        request.pipe(onward.on("error", () => response.destroy()));
      });
    },
    close: () => server.close().closeAllConnections(),
  };
}
