import { type Hop, runHandle } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runHref } from "../url/run-url.ts";

/** The causal path goes on in the other run, from the step that wrote what was read. */
export function hopHref({ writer }: Hop): string {
  return runHref(runHandle(writer.run), { view: "graph", event: writer.event, only: true });
}

export function HopLink({ hop }: { hop: Hop }): ReactNode {
  return (
    <Link className="clip" href={hopHref(hop)}>
      {hop.writer.run.name}
    </Link>
  );
}
