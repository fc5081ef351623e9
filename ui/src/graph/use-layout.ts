import { useEffect, useState } from "react";
import type { Layout, LayoutRequest } from "./layout.ts";

let idle: Worker | undefined;

const startWorker = (): Worker => new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" });

interface Progress {
  /** The last one finished. It stays on screen while the next is worked out. */
  layout?: Layout;
  error?: string;
  busy: boolean;
}

/** Lays a graph out off the main thread. A layout that is no longer wanted is stopped. */
export function useLayout(graph: LayoutRequest["graph"] | undefined, width: number): Progress {
  const [done, setDone] = useState<Omit<Progress, "busy"> & { request?: LayoutRequest }>({});
  // It starts while the graph is being fetched. If it fails to, the next try reports that.
  useEffect(() => {
    idle ??= startWorker();
    idle.onerror = () => {
      idle = undefined;
    };
  }, []);
  useEffect(() => {
    if (width === 0 || !graph?.rows.length) return;
    const request = { graph, width };
    const worker = idle ?? startWorker();
    idle = undefined;
    let finished = false;
    worker.onmessage = ({ data }: MessageEvent<Layout>) => {
      finished = true;
      idle = worker;
      setDone({ request, layout: data });
    };
    worker.onerror = ({ message }) => setDone({ request, error: message ?? "The layout worker did not start." });
    worker.postMessage(request);
    return () => {
      if (!finished) worker.terminate();
    };
  }, [graph, width]);
  const { layout, error, request } = done;
  return { layout, error, busy: Boolean(graph?.rows.length) && request?.graph !== graph };
}
