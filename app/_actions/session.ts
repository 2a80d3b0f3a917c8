"use server";

import { z } from "zod";
import { guardedAction } from "@/server/auth/guard";
import { signOut } from "@/server/auth/session";

export const signOutAction = guardedAction(z.void(), signOut);
