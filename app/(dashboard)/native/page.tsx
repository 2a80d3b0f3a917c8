import type { Metadata } from "next";

export const metadata: Metadata = { title: "Native views" };

export { NativeViews as default } from "./native-views";
