import type { Metadata } from "next";

export const metadata: Metadata = { title: "Alerts" };

export { Alerts as default } from "./alerts";
