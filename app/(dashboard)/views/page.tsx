import type { Metadata } from "next";

export const metadata: Metadata = { title: "Views" };

export { Views as default } from "./views";
