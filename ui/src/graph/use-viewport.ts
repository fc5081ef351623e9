import { type D3DragEvent, drag, select } from "d3";
import { type RefObject, useCallback, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

const SMALLEST = 0.2;
const LARGEST = 2;

export interface Viewport {
  scroller: RefObject<HTMLDivElement | null>;
  width: number;
  scale: number;
  zoomTo(scale: number): void;
}

/** Pans by scrolling, so the wheel, the scroll bars and focus behave as on any page. Dragging pans, and Ctrl + wheel zooms. */
export function useViewport(): Viewport {
  const scroller = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [scale, setScale] = useState(1);

  const zoomTo = useCallback(
    (wanted: number, pointer?: { x: number; y: number }): void => {
      const element = scroller.current;
      if (!element) return;
      const next = Math.min(LARGEST, Math.max(SMALLEST, wanted));
      const { x, y } = pointer ?? { x: element.clientWidth / 2, y: element.clientHeight / 2 };
      const left = ((element.scrollLeft + x) * next) / scale - x;
      const top = ((element.scrollTop + y) * next) / scale - y;
      flushSync(() => setScale(next));
      element.scrollTo(left, top);
    },
    [scale],
  );

  useEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    const pan = drag<HTMLDivElement, unknown>()
      .touchable(false)
      .filter(
        (press: MouseEvent) =>
          press.button === 0 && press.target !== element && !(press.target as Element).closest("a"),
      )
      .on("drag", ({ dx, dy }: D3DragEvent<HTMLDivElement, unknown, unknown>) => element.scrollBy(-dx, -dy));
    select(element).call(pan);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const zoom = (wheel: WheelEvent): void => {
      if (!wheel.ctrlKey && !wheel.metaKey) return;
      wheel.preventDefault();
      const { left, top } = element.getBoundingClientRect();
      zoomTo(scale * 2 ** (-wheel.deltaY / 400), { x: wheel.clientX - left, y: wheel.clientY - top });
    };
    element.addEventListener("wheel", zoom, { passive: false });
    return () => element.removeEventListener("wheel", zoom);
  }, [scale, zoomTo]);

  return { scroller, width, scale, zoomTo };
}
