// The frameworks that do not fit in CI's time. Strands needs older packages than the others, so they install apart.
import { afterAll, beforeAll, describe } from "vitest";
import { startService } from "../../support/service.ts";
import { installPython } from "../install.ts";
import { testRefunds } from "../refunds.ts";

const venv = ".venv/more";
let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  installPython(venv, "requirements-more.txt");
  service = await startService({ args: ["--grpc-port", "off"] });
});
afterAll(() => service.stop());

const LOOP = { file: "python/openai_loop.py", gaps: ["joined-by-history"] };
const instrumentor = (module) => ["openinference.instrumentation.openai", `opentelemetry.instrumentation.${module}`];
const WITH_LOGS = [
  "OpenAIInstrumentor().instrument()",
  `from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
logs = LoggerProvider()
logs.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
OpenAIInstrumentor().instrument(logger_provider=logs)`,
];

describe.each([
  // Its final answer is a tool call.
  { name: "smolagents", file: "python/smolagents_agent.py", toolCalls: 3 },
  { name: "Strands", file: "python/strands_agent.py" },
  { name: "the openai SDK under OpenLLMetry", ...LOOP, edits: [instrumentor("openai")] },
  {
    name: "the openai SDK under OpenTelemetry's own instrumentation, whose messages are log records",
    ...LOOP,
    edits: [instrumentor("openai_v2"), WITH_LOGS],
    variables: { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" },
  },
])("$name", (example) => testRefunds(() => service, { ...example, venv }));
