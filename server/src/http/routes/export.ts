import { exportSlice } from "@headwater/analyzer/export";
import {
  ExportFormat,
  SliceFormat,
  SliceQuery,
  STEP_CSV_HEADER,
  StepSearch,
  stepCsvRow,
  unseenRunsCsv,
} from "@headwater/model";
import { z } from "zod";
import { askRun } from "../../ask-run.ts";
import { HttpError } from "../problem.ts";
import { parseQuery } from "../query.ts";
import type { Route } from "../route.ts";
import { streamFile } from "../stream-reply.ts";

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

export const EXPORT_ROUTES: Route[] = [
  ...ExportFormat.options.map(runExport),
  {
    name: "exportSlice",
    method: "get",
    path: "/api/v1/runs/{id}/slice/{format}",
    scope: "read",
    summary: "That slice as graphml, gexf or mermaid.",
    query: SliceQuery,
    gives: ["application/octet-stream"],
    handler: (service, caller) => async (req, res) => {
      const format = SliceFormat.safeParse(req.params.format).data;
      if (!format) throw new HttpError(404, `A slice is exported as one of ${SliceFormat.options.join(", ")}.`);
      const slice = await askRun(service, `${req.params.id}`, {
        ask: "slice",
        query: parseQuery(SliceQuery, req.query),
      });
      const text = exportSlice(slice, format);
      const { traceIds } = await service.store.resolveRun(`${req.params.id}`);
      await service.logAccess(caller, "export.slice", { format, traceIds });
      res.attachment(`slice.${format}`).type("application/octet-stream").send(text);
    },
  },
  {
    name: "exportSteps",
    method: "get",
    path: "/api/v1/steps.csv",
    scope: "read",
    summary: "All of those steps, as CSV for a spreadsheet.",
    query: StepSearch,
    gives: ["text/csv"],
    handler: (service, caller) => async (req, res) => {
      const filter = { ...parseQuery(StepSearch, req.query), limit: 1000 };
      const search = await service.search();
      // Read before the headers go, so that a bad filter is still a 400.
      let page = await search.steps(filter);
      // A filter's value can be text from a trace.
      await service.logAccess(caller, "export.steps", { filters: Object.keys(req.query) });
      async function* text(): AsyncGenerator<string> {
        yield STEP_CSV_HEADER + page.steps.map(stepCsvRow).join("");
        while (page.nextCursor !== null) {
          page = await search.steps({ ...filter, cursor: page.nextCursor });
          yield page.steps.map(stepCsvRow).join("");
        }
        yield unseenRunsCsv(page);
      }
      await streamFile(res.set("Cache-Control", "no-store"), "steps.csv", text());
    },
  },
];

function runExport(format: ExportFormat): Route {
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
}
