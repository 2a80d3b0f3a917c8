import type { LOADS } from "../../catalog/schema/scheduler";

export type Load = (typeof LOADS)[number];

const READINGS = 10;
const QUIET_READINGS = 3;

/** Judges the database by the last few counts of its active sessions. */
export class LoadGauge {
  private readings: number[] = [];

  add(activeSessions: number): void {
    this.readings = [activeSessions, ...this.readings].slice(0, READINGS);
  }

  judge(busySessions: number): Load {
    const { readings } = this;
    if (readings.length < QUIET_READINGS) return "normal";
    if (readings.slice(0, QUIET_READINGS).every((sessions) => sessions === 0)) return "idle";
    const average = readings.reduce((sum, sessions) => sum + sessions) / readings.length;
    return average >= busySessions ? "busy" : "normal";
  }
}
