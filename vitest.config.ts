import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These start first, or one core would be left to finish them alone. */
const LONGEST = /(generated|scaling|shapes|faults|demo)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification): number => Number(LONGEST.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

const shared = {
  // Importing the compiler and the driver again for each file would take longer than most files' tests.
  isolate: false,
  unstubEnvs: true,
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  test: {
    globalSetup: "server/testing/global-setup.ts",
    // One more than two cores, because tests also wait for locks, polls and checkpoints.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        resolve: { alias: { "@/": `${import.meta.dirname}/` } },
        test: { ...shared, name: "all", include: ["{server,components,scripts}/**/*.test.ts"] },
      },
      {
        // The tests of commit-SCN logs, run again on the other kind.
        test: {
          ...shared,
          name: "timestamp logs",
          provide: { logKind: "timestamp" },
          include: [
            "server/logs/watermark/{watermark,analyse}.test.ts",
            "server/logs/purge/{step,run,races}.test.ts",
            "server/logs/stones/rotation.test.ts",
            "server/logs/{backlog/backlog,policy/policy,release/release,cap/cap}.test.ts",
          ],
        },
      },
    ],
  },
});
