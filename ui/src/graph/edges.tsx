import { capitalized, type GraphLink, type RunEdge } from "@headwater/model";
import type { ReactNode } from "react";
import { useRun } from "../run/run-context.ts";
import { carriesData, verbOf } from "../words/edges.ts";
import { rowName } from "./fold.tsx";
import type { Layout, Route } from "./layout.ts";

const LOOKS = ["data", "control", "faint", "pointed"] as const;

interface Props {
  layout: Layout;
  lit: Set<string> | undefined;
  pointed: GraphLink | undefined;
  onPoint(link: GraphLink | undefined): void;
}

export function Edges({ layout: { boxes, routes, width, height }, lit, pointed, onPoint }: Props): ReactNode {
  const { event } = useRun().view;
  const names = new Map(
    boxes.map(({ row }) => [row.id, row.hop ? `${rowName(row)} of ${row.hop.writer.run.name}` : rowName(row)]),
  );
  const isLit = ({ link }: Route): boolean => !lit || lit.has(link.id) || link.hop !== undefined;
  const ordered = routes.toSorted((a, b) => Number(isLit(a)) - Number(isLit(b)));
  const pointedRoute = routes.find(({ link }) => link.id === pointed?.id);
  return (
    <svg width={width} height={height} aria-label="Edges">
      {LOOKS.map((look) => (
        <marker
          key={look}
          id={`arrow-${look}`}
          markerUnits="userSpaceOnUse"
          markerWidth={7}
          markerHeight={7}
          refX={7}
          refY={3.5}
          orient="auto"
        >
          <path className="arrowhead" data-look={look} d="M0 0L7 3.5L0 7z" />
        </marker>
      ))}
      {ordered.map((route) => {
        const { link, path } = route;
        const look = !isLit(route) ? "faint" : carriesData(link.edge.kind) ? "data" : "control";
        return (
          // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: pointing only reveals the evidence, as a tooltip does
          <g
            key={link.id}
            role="img"
            className="edge"
            aria-label={capitalized(`${names.get(link.from)} ${verbOf(link.edge)} ${names.get(link.to)}`)}
            // Only the selection's own edges are tab stops: there can be hundreds.
            tabIndex={link.from === event || link.to === event ? 0 : undefined}
            onMouseEnter={() => onPoint(link)}
            onMouseLeave={() => onPoint(undefined)}
            onFocus={() => onPoint(link)}
            onBlur={() => onPoint(undefined)}
          >
            <path className="reach" d={path} />
            <Line edge={link.edge} path={path} look={look} />
          </g>
        );
      })}
      {pointedRoute && <Line edge={pointedRoute.link.edge} path={pointedRoute.path} look="pointed" />}
    </svg>
  );
}

function Line({ edge, path, look }: { edge: RunEdge; path: string; look: (typeof LOOKS)[number] }): ReactNode {
  return (
    <>
      <path className="casing" d={path} />
      <path
        className="stroke"
        d={path}
        data-look={look}
        data-kind={edge.kind}
        data-basis={edge.basis}
        markerEnd={`url(#arrow-${look})`}
      />
    </>
  );
}
