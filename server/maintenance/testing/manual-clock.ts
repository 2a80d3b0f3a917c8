import type { Clock } from "../clock";

interface Sleeper {
  wakeAt: number;
  wake(): void;
}

/** A clock that moves only when a test moves it. */
export class ManualClock implements Clock {
  time = Date.now();
  private readonly sleepers = new Set<Sleeper>();
  private onSleep = (): void => {};

  async now(): Promise<number> {
    return this.time;
  }

  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const sleeper = {
        wakeAt: this.time + ms,
        wake: (): void => {
          this.sleepers.delete(sleeper);
          signal?.removeEventListener("abort", sleeper.wake);
          resolve();
        },
      };
      signal?.addEventListener("abort", sleeper.wake);
      this.sleepers.add(sleeper);
      this.onSleep();
    });
  }

  /** Resolves when this many jobs have done their work and gone to sleep. */
  async asleep(jobs: number): Promise<void> {
    while (this.sleepers.size < jobs) {
      await new Promise<void>((resolve) => {
        this.onSleep = resolve;
      });
    }
  }

  /** Passes through every timer on the way, letting the jobs that it wakes finish. */
  async advance(ms: number): Promise<void> {
    const end = this.time + ms;
    const jobs = this.sleepers.size;
    do {
      const next = Math.min(end, ...[...this.sleepers].map((sleeper) => sleeper.wakeAt));
      this.time = Math.max(this.time, next);
      for (const sleeper of [...this.sleepers]) if (sleeper.wakeAt <= this.time) sleeper.wake();
      await this.asleep(jobs);
    } while (this.time < end);
  }
}
