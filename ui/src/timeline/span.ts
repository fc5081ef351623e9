/** The part of the time axis that is shown. The whole run lies between 0 and 1. */
export interface Span {
  from: number;
  to: number;
}

export const WHOLE: Span = { from: 0, to: 1 };
const NARROWEST = 1e-6;

export function spanIn(text: string | undefined): Span {
  const [from, to] = text?.split("-").map(Number) ?? [];
  return from >= 0 && to - from >= NARROWEST / 2 && to <= 1 ? { from, to } : WHOLE;
}

export function spanText({ from, to }: Span): string | undefined {
  const digits = (place: number): string => place.toFixed(8).replace(/\.?0+$/, "");
  return to - from === 1 ? undefined : `${digits(from)}-${digits(to)}`;
}

export function zoomed(middle: number, wanted: number): Span {
  const width = Math.min(1, Math.max(NARROWEST, wanted));
  const from = Math.min(1 - width, Math.max(0, middle - width / 2));
  return { from, to: from + width };
}
