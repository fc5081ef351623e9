import { z } from "zod";

/** The standard forms in which a whole run is exported. */
export const ExportFormat = z.enum(["prov", "otlp", "csv"]);
export type ExportFormat = z.infer<typeof ExportFormat>;
