// What stands around a value where a step states it. Few values need this, so it is worked out when asked for.
import { append, groupBy } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { once } from "../../common/once.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf } from "../../read/payloads.ts";
import { recordAt } from "./labels.ts";
import { quantitiesIn } from "./quantities.ts";
import { statedBy, type Use } from "./use.ts";
import { isUnique } from "./value.ts";
import { MAX_SEARCHED } from "./values-in-text.ts";

/** A place in a payload. */
export interface Spot {
  event: Event;
  path: string;
  key: string;
  text: string;
  start: number;
  end: number;
}

export interface Mention extends Spot {
  /** The identifiers that say which record is meant, nearest first. */
  anchors: Use[];
  /** In a text, the quantity just before it. Figures that stand together tend to come from one place. */
  neighbour?: Use;
}

const MAX_MENTIONS = 6;
const MAX_ANCHORS = 3;
/** How far back in a text a heading may name the record. */
const REACH = 600;
const NEIGHBOURHOOD = 60;
const CODE = /^[A-Z]{5,8}$/;

const isAnchor = ({ value }: Use): boolean => isUnique(value) || CODE.test(value.text);

/** Gives the places at which `event` states each of its `uses`. */
export function mentionsIn(event: Event, uses: Use[]): (use: Use) => Mention[] {
  const anchorsBy = once(() => groupBy(uses.filter(isAnchor), ({ whole, path }) => (whole ? recordAt(path) : path)));
  const quantities = once(() => new Map(uses.map((use) => [use.value.text, use])));
  const texts = once(() => {
    const leaves = leavesOf(statedBy(event));
    return new Map(leaves.map(({ path, value }) => [path, once(() => laidOut(`${value}`, anchorsBy().get(path)))]));
  });
  /** The arguments beside this one, and then those of the records around it. */
  const anchorsAround = (path: string): Use[] => {
    const record = recordAt(path);
    const own = anchorsBy().get(record)?.slice(0, MAX_ANCHORS) ?? [];
    return record === "" || own.length === MAX_ANCHORS ? own : [...own, ...anchorsAround(record)];
  };
  return (use) => {
    const { path, key, value } = use;
    const around = path === "" ? [] : anchorsAround(path);
    const mention = (text: string, start: number, end: number, near: Use[]): Mention => {
      const anchors = unique([...near, ...around]).filter((anchor) => anchor !== use);
      return { event, path, key, text, start, end, anchors: anchors.slice(0, MAX_ANCHORS) };
    };
    const layout = use.whole ? undefined : texts().get(path)?.();
    const spans = layout && (layout.quantities.get(value.text) ?? spansOf(value.text, layout.text));
    if (!layout || !spans?.length) return [mention(value.text, 0, value.text.length, [])];
    return spans.slice(0, MAX_MENTIONS).map(([start, end]) => ({
      ...mention(layout.text, start, end, anchorsNear(layout, start)),
      neighbour: quantities().get(layout.before.get(start) ?? ""),
    }));
  };
}

type Span = [start: number, end: number];

interface Layout {
  text: string;
  quantities: Map<string, Span[]>;
  /** By the start of a quantity: the one close before it. */
  before: Map<number, string>;
  anchors: { at: number; use: Use }[];
}

function laidOut(whole: string, anchors: Use[] = []): Layout {
  const text = whole.slice(0, MAX_SEARCHED);
  const quantities = new Map<string, Span[]>();
  const before = new Map<number, string>();
  quantitiesIn(text).forEach(({ canonical, start, end }, at, all) => {
    append(quantities, canonical, [start, end]);
    if (at > 0 && start - all[at - 1].end < NEIGHBOURHOOD) before.set(start, all[at - 1].canonical);
  });
  return {
    text,
    quantities,
    before,
    anchors: anchors.flatMap((use) => spansOf(use.value.text, text).map(([at]) => ({ at, use }))),
  };
}

function spansOf(sought: string, text: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(sought); at >= 0 && spans.length < MAX_MENTIONS; at = text.indexOf(sought, at + 1))
    spans.push([at, at + sought.length]);
  return spans;
}

/** Those on the same line, and then those above it. */
function anchorsNear({ text, anchors }: Layout, start: number): Use[] {
  const [from, to] = lineAround(text, start, REACH);
  const distance = (at: number): number => Math.abs(start - at) + (at < from ? REACH : 0);
  return anchors
    .filter(({ at }) => at >= start - REACH && at < to)
    .sort((a, b) => distance(a.at) - distance(b.at))
    .map(({ use }) => use);
}

/** The line that holds a place, as far as `reach` on either side. */
export function lineAround(text: string, at: number, reach: number): Span {
  const from = Math.max(0, at - reach);
  const after = text.slice(at, at + reach);
  const rest = after.indexOf("\n");
  return [from + text.slice(from, at).lastIndexOf("\n") + 1, at + (rest < 0 ? after.length : rest)];
}
