import type { Report } from "@headwater/model";
import type { ComponentType } from "react";
import { ConversationView } from "../conversation/conversation-view.tsx";
import { DriftView } from "../drift/drift-view.tsx";
import { ExpansionView } from "../expansion/expansion-view.tsx";
import { FindingsView } from "../findings/findings-view.tsx";
import { GraphPane } from "../graph/graph-pane.tsx";
import { SliceView } from "../slice/slice-view.tsx";
import { hasLiveState, StateView } from "../state/state-view.tsx";
import { TimelinePane } from "../timeline/timeline-pane.tsx";
import { AuditView } from "../why/audit-view.tsx";

/** One way to look at a run. `useRun()` gives it the selection and the report, abridged if the run is large. */
export interface View {
  /** Its `view` parameter in the address. */
  id: string;
  label: string;
  Pane: ComponentType;
  /** It takes the page's whole width, with no side panel. */
  wide?: boolean;
  /** Whether the bar offers it for this run. By default it does. */
  suits?(report: Report): boolean;
}

/** In the order of the bar. The first is the default. */
export const VIEWS: View[] = [
  // One line a view.
  { id: "graph", label: "Graph", Pane: GraphPane },
  { id: "timeline", label: "Timeline", Pane: TimelinePane },
  { id: "conversation", label: "Conversation", Pane: ConversationView },
  { id: "state", label: "Live state", Pane: StateView, suits: hasLiveState },
  { id: "audit", label: "Audit", Pane: AuditView },
  { id: "slice", label: "Slice", Pane: SliceView },
  { id: "findings", label: "Findings", Pane: FindingsView },
  { id: "drift", label: "Drift", Pane: DriftView },
  { id: "expansion", label: "Expansion", Pane: ExpansionView },
];
