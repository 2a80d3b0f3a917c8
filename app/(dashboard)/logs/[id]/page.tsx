import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { OneLog } from "./one-log";

export const metadata: Metadata = { title: "Log" };

export default async function LogPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return /^\d{1,9}$/.test(id) ? <OneLog id={Number(id)} /> : notFound();
}
