import type { Span } from "./span.ts";

export const MOST_TRACKS = 5;

/** One box in a lane, and the marks that it stands for. */
export interface Box<Mark> extends Span {
  track: number;
  marks: Mark[];
}

/**
 * Lays a lane's marks on tracks so that none hides another. When every track is taken, a mark joins the box that began
 * last. `drawnTo` is where a mark ends on the screen, which is past its end if it is too brief to see.
 */
export function boxesOf<Mark extends Span>(marks: Mark[], drawnTo: (mark: Mark) => number): Box<Mark>[] {
  const boxes: Box<Mark>[] = [];
  const ends: number[] = [];
  for (const mark of [...marks].sort((a, b) => a.from - b.from)) {
    const free = ends.findIndex((end) => end <= mark.from);
    const track = free >= 0 ? free : ends.length;
    if (track < MOST_TRACKS) {
      boxes.push({ from: mark.from, to: mark.to, track, marks: [mark] });
      ends[track] = drawnTo(mark);
    } else {
      const box = boxes[boxes.length - 1];
      box.marks.push(mark);
      box.to = Math.max(box.to, mark.to);
      ends[box.track] = Math.max(ends[box.track], drawnTo(mark));
    }
  }
  return boxes;
}
