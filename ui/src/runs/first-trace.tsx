import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { makeSamples } from "../api/queries.ts";
import { useMay, useSession } from "../api/session.ts";

const SDKS = [
  {
    language: "TypeScript",
    install: `npm pack /path/to/clone/sdk
npm install ./headwater-sdk-*.tgz`,
    code: `import { headwater } from "@headwater/sdk";

const hw = headwater({ service: "my-agent", url: "${location.origin}" });
const findOrder = hw.tool("find_order", async (id) => ({ id, total: 48.65 }));

await hw.run("first run", () => findOrder("ORD-58461"));`,
  },
  {
    language: "Python",
    install: "pip install /path/to/clone/sdk/python",
    code: `from headwater import Headwater

hw = Headwater(service="my-agent", url="${location.origin}")

@hw.tool
def find_order(order_id):
    return {"id": order_id, "total": 48.65}

with hw.run("first run"):
    find_order("ORD-58461")`,
  },
];

/** What an empty install shows. */
export function FirstTrace(): ReactNode {
  const samples = useMutation({ mutationFn: makeSamples });
  const isAdmin = useMay("admin");
  const { keyName, person } = useSession() ?? {};
  const hasKey = Boolean(keyName ?? person);
  return (
    <div className="first-trace">
      <h2>No runs yet</h2>
      <p className="muted">
        Headwater records what an agent does, and explains what caused what. Start in any of three ways.
      </p>
      <section className="card">
        <h3>Look at a sample</h3>
        <p>This runs the example agents on the server, with a scripted model. It needs no model key and no network.</p>
        {isAdmin ? (
          <button type="button" className="primary" disabled={samples.isPending} onClick={() => samples.mutate()}>
            {samples.isPending ? "Running the examples…" : "Add sample runs"}
          </button>
        ) : (
          <p className="muted">Only an admin can add them.</p>
        )}
        {samples.error && (
          <p className="notice" data-tone="bad" role="alert">
            {samples.error.message}
          </p>
        )}
      </section>
      <section className="card">
        <h3>Send a trace</h3>
        <p>Point an agent's OpenTelemetry exporter here, and run the agent. Its run appears by itself.</p>
        {hasKey && (
          <pre>
            HEADWATER_API_KEY=YOUR_ADMIN_KEY headwater keys create my-agent --scope ingest --url {location.origin}
          </pre>
        )}
        <pre>
          export OTEL_EXPORTER_OTLP_ENDPOINT={location.origin}
          {hasKey && '\nexport OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20YOUR_INGEST_KEY"'}
        </pre>
        <p>Or record it with a Headwater SDK, installed from a clone of the repository:</p>
        {SDKS.map(({ language, install, code }) => (
          <details key={language}>
            <summary>{language}</summary>
            <pre>{install}</pre>
            {hasKey && <pre>export HEADWATER_API_KEY=YOUR_INGEST_KEY</pre>}
            <pre>{code}</pre>
          </details>
        ))}
      </section>
      <section className="card">
        <h3>Import a file</h3>
        <p>Drop an OTLP export or a chat transcript on this page, or run:</p>
        <pre>
          {hasKey && "HEADWATER_API_KEY=YOUR_ADMIN_KEY "}headwater import --url {location.origin} trace.json
        </pre>
      </section>
    </div>
  );
}
