import { ExportFormat } from "@headwater/model";
import { z } from "zod";
import { parseQuery } from "../query.ts";
import type { Route } from "../route.ts";

const FORMATS: Record<ExportFormat, { name: string; summary: string; type: string; ending: string }> = {
  prov: { name: "exportRunProv", summary: "A run as W3C PROV-JSON.", type: "application/json", ending: "prov.json" },
  otlp: {
    name: "exportRunOtlp",
    summary: "A run's spans and log records, as OTLP JSON.",
    type: "application/json",
    ending: "otlp.json",
  },
  csv: {
    name: "exportRunEffects",
    summary: "A run's effects, as CSV for a spreadsheet.",
    type: "text/csv",
    ending: "effects.csv",
  },
};

export const EXPORT_ROUTES = ExportFormat.options.map((format): Route => {
  const { name, summary, type, ending } = FORMATS[format];
  return {
    name,
    method: "get",
    path: `/api/v1/runs/{id}/export/${format}`,
    scope: "read",
    summary,
    gives: [type],
    handler: (service, caller) => async (req, res) => {
      parseQuery(z.strictObject({}), req.query);
      const { run, bytes } = await service.exportRun(`${req.params.id}`, format);
      // First, so that nothing leaves unlogged.
      await service.logAccess(caller, "export", { format, traceIds: run.traceIds });
      const stem = run.id.replace(/\W+/g, "-").slice(0, 64).replace(/^-|-$/g, "") || "run";
      res.set("Cache-Control", "no-store").attachment(`${stem}.${ending}`).send(bytes);
    },
  };
});
