"use server";

import { z } from "zod";
import { signOut } from "@/server/auth/credential";
import { guardedAction } from "@/server/auth/guard";

export const signOutAction = guardedAction("viewer", z.void(), signOut);
