// One look for who said a thing, and one for how it is known. The outlines are those of the graph's edges.
import "./provenance.css";
import { CERTAINTIES, type Certainty, PRINCIPALS, type Principal } from "@headwater/model";
import type { ReactNode } from "react";

export function Known({ as }: { as: Certainty }): ReactNode {
  return (
    <span className="badge known" data-certainty={as} title={CERTAINTIES[as].meaning}>
      {CERTAINTIES[as].label}
    </span>
  );
}

export function Speaker({ principal }: { principal: Principal }): ReactNode {
  return (
    <span className="badge speaker" data-principal={principal} title={PRINCIPALS[principal].meaning}>
      {PRINCIPALS[principal].label}
    </span>
  );
}
