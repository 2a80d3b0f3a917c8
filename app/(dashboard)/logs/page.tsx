import type { Metadata } from "next";

export const metadata: Metadata = { title: "Logs" };

export { Logs as default } from "./logs";
