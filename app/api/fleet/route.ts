import { reading } from "@/app/_server/pool";
import { guardedGet } from "@/server/auth/guard";
import { configuration } from "@/server/configuration/shared";
import { Fleet } from "@/server/fleet/fleet";
import { summarise } from "@/server/fleet/summary";

const fleet = new Fleet((name) => reading(name, summarise));

export const GET = guardedGet("viewer", () => fleet.read(configuration().databases.map(({ name }) => name)));
