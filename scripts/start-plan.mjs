import { once } from "node:events";
import { createServer } from "node:net";
import { parseArgs } from "node:util";

/**
 * @param {number} port
 * @param {string} host
 * @returns {Promise<boolean>}
 */
async function isTaken(port, host) {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), "listening");
    await once(probe.close(), "close");
    return false;
  } catch (error) {
    return error.code === "EADDRINUSE";
  }
}

/**
 * The `tidemark` arguments that `npm start -- ARGS` stands for.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 * @param {number} usualPort
 * @returns {Promise<string[]>}
 */
export async function planStart(args, env, usualPort) {
  const text = { type: "string" };
  const { values } = parseArgs({
    args,
    strict: false,
    options: { url: text, config: text, port: text, host: text },
  });
  const isNamed = "url" in values || "config" in values || env.DATABASE_URL || env.TIDEMARK_CONFIG;
  const command = isNamed ? ["serve", "--offer-install"] : ["demo"];
  const portWasAsked = "port" in values || env.PORT;
  const moves = !portWasAsked && (await isTaken(usualPort, String(values.host || "127.0.0.1")));
  return [...command, ...(moves ? ["--port", "0"] : []), ...args];
}
