import { readJob } from "@/app/_server/jobs";
import { guardedGet } from "@/server/auth/guard";

export const GET = guardedGet("viewer", (url, person) => readJob(person, url.searchParams.get("id") ?? ""));
