import type { Metadata } from "next";

export const metadata: Metadata = { title: "Retention" };

export { Retention as default } from "./retention";
