import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { ChangeQuery } from "./change-query";

export const metadata: Metadata = { title: "Change the query" };

export default async function QueryPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return /^\d{1,9}$/.test(id) ? <ChangeQuery id={Number(id)} /> : notFound();
}
