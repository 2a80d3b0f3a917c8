import { readJob } from "@/app/_server/jobs";
import { guardedGet } from "@/server/auth/guard";

export const GET = guardedGet((url) => readJob(url.searchParams.get("id") ?? ""));
