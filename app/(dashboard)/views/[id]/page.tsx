import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { OneView } from "./one-view";

export const metadata: Metadata = { title: "View" };

export default async function ViewPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return /^\d{1,9}$/.test(id) ? <OneView id={Number(id)} /> : notFound();
}
