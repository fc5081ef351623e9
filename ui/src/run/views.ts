import type { Report } from "@headwater/model";
import type { ComponentType } from "react";
import { ConversationView } from "../conversation/conversation-view.tsx";
import { DriftView } from "../drift/drift-view.tsx";
import { ExpansionView } from "../expansion/expansion-view.tsx";
import { GraphPane } from "../graph/graph-pane.tsx";
import { SliceView } from "../slice/slice-view.tsx";
import { hasLiveState, StateView } from "../state/state-view.tsx";
import { SummaryView } from "../summary/summary-view.tsx";
import { TimelinePane } from "../timeline/timeline-pane.tsx";
import { AuditView } from "../why/audit-view.tsx";
import { StepList } from "./step-list.tsx";

/** One way to look at a run. `useRun()` gives it the selection and the report, abridged if the run is large. */
export interface View {
  /** Its `view` parameter in the address. */
  id: string;
  label: string;
  Pane: ComponentType;
  /** What it answers. A view that says so is listed under "More", and has no tab until it is open. */
  about?: string;
  /** What would fill it, if this run gives it little to show. */
  lacks?(report: Report): string | false;
  /** Whether the bar offers it for this run. By default it does. */
  suits?(report: Report): boolean;
}

/** In the order of the bar. The first is the default. */
export const VIEWS: View[] = [
  { id: "summary", label: "Summary", Pane: SummaryView },
  { id: "steps", label: "Steps", Pane: StepList },
  { id: "graph", label: "Graph", Pane: GraphPane },
  { id: "conversation", label: "Conversation", Pane: ConversationView },
  { id: "state", label: "Live state", Pane: StateView, suits: hasLiveState },
  {
    id: "timeline",
    label: "Timeline",
    Pane: TimelinePane,
    about: "Where the time went",
    lacks: ({ run }) => run.start === null && "Needs a trace with timestamps",
  },
  { id: "audit", label: "Audit", Pane: AuditView, about: "A record of an effect, to print or export" },
  { id: "slice", label: "Slice", Pane: SliceView, about: "Pick steps by cause, tool or data, and export them" },
  {
    id: "drift",
    label: "Drift",
    Pane: DriftView,
    about: "How far the run strayed from its goal and limits",
    lacks: ({ drift }) => drift.basis === "request" && !drift.flagged && "Needs a policy, which Headwater can draft",
  },
  {
    id: "expansion",
    label: "Expansion and horizon",
    Pane: ExpansionView,
    about: "Wasted steps, and how hard the run was",
  },
];
