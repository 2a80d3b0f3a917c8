import type { Metadata } from "next";

export const metadata: Metadata = { title: "Rounds" };

export { Rounds as default } from "./rounds";
