import type { Metadata } from "next";

export const metadata: Metadata = { title: "Doctor" };

export { Doctor as default } from "./doctor";
