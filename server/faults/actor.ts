import type { Dice } from "../testing/dice";

/** One of the parties that work side by side. It takes step after step, and any error that it has no excuse for fails the test. */
export interface Actor {
  name: string;
  /** The longest pause between two steps. */
  pauseMs: number;
  /** Error codes beyond those of a lost connection. */
  excuses?: string[];
  /** Returns a word for what it did, to be counted. */
  step(dice: Dice): Promise<string>;
}

export const LOCK_TIMEOUT = "55P03";
export const SERIALIZATION_FAILURE = "40001";
