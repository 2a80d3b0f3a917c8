import type { Metadata } from "next";

export const metadata: Metadata = { title: "New view" };

export { NewView as default } from "./new-view";
