import type { Application } from "./application";
import { forum } from "./forum";
import { helpdesk } from "./helpdesk";
import { school } from "./school";
import { store } from "./store";

/** Made-up applications, whose views mix SQL features in the shares that real ones do. */
export const APPLICATIONS: Record<string, Application> = { forum, helpdesk, school, store };
