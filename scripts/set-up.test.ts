import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { type Finished, launch, scratchFolder } from "../server/cli/testing/cli";
import { makeIfStale } from "./stamp.mjs";

describe("staleness", () => {
  it("makes again after a change or an interruption, and at no other time", async () => {
    const folder = scratchFolder();
    const input = path.join(folder, "input");
    const made: string[] = [];
    const makeFrom = (
      text: string,
      make = async (): Promise<void> => void made.push(text),
    ): Promise<void> => {
      writeFileSync(input, text);
      return makeIfStale(folder, [input], make);
    };
    for (const text of ["one", "one", "two"]) await makeFrom(text);
    await expect(makeFrom("three", () => Promise.reject(new Error("interrupted")))).rejects.toThrow();
    await makeFrom("two");
    expect(made).toEqual(["one", "two", "two"]);
  });
});

describe.runIf(process.platform === "linux")("a missing system package", () => {
  /** Asks for Chromium where PATH holds nothing but these shell scripts. */
  function ensureChromium(folder: string, programs: Record<string, string>): Promise<Finished> {
    for (const [name, body] of Object.entries(programs)) {
      writeFileSync(path.join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    }
    const script = `(await import(${JSON.stringify(path.resolve("scripts/system-packages.mjs"))})).ensureChromium()`;
    return launch([process.execPath, "--input-type=module", "-e", script], { PATH: folder }).finished;
  }

  it("is announced, then installed", async () => {
    const folder = scratchFolder();
    const aptGet = 'echo "apt-get ran"; echo "$@" >> "$PATH/chromium"';
    const result = await ensureChromium(folder, { "apt-get": aptGet, sudo: 'exec "$@"' });
    expect(result).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^tidemark: Chromium is missing.*ran/s),
    });
    expect(readFileSync(path.join(folder, "chromium"), "utf8")).toBe("update\ninstall -y chromium\n");
  });

  it("is left to the user when there is no package manager", async () => {
    const result = await ensureChromium(scratchFolder(), {});
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("Install Chromium yourself") });
  });
});
