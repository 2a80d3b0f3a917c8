import type { Metadata } from "next";

export const metadata: Metadata = { title: "Graph" };

export { GraphPage as default } from "./graph";
