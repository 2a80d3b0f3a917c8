import type { Metadata } from "next";

export const metadata: Metadata = { title: "Scheduler" };

export { Scheduler as default } from "./scheduler";
