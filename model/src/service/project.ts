import { z } from "zod";

/** Where data goes when nothing names a project. */
export const DEFAULT_PROJECT = "default";

export const ProjectName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, "A project's name is up to 63 lower-case letters, digits, - and _");
