import type { ExportFormat } from "@headwater/model";
import type { Analysis } from "../../analysis.ts";
import { effectsCsv } from "./effects-csv.ts";
import { toProv } from "./prov/index.ts";

/** OTLP is made of a run's records, and needs no analysis. */
export function exportAnalysis(analysis: Analysis, format: Exclude<ExportFormat, "otlp">): string {
  return format === "prov" ? toProv(analysis.report()) : effectsCsv(analysis);
}
