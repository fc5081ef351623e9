import { useMemo } from "react";
// The router's own hooks decode the address once too often for ids that hold "%".
import { useSearch } from "wouter/use-browser-location";

/** A query string with its "?", or nothing. What is absent, empty or false is left out. */
export function searchOf(values: Record<string, string | number | boolean | string[] | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== "" && value !== false);
  const search = new URLSearchParams(
    given.flatMap(([key, value]) => [value].flat().map((item) => [key, String(item)])),
  ).toString();
  return search && `?${search}`;
}

export function useSearchAs<T>(parse: (params: URLSearchParams) => T): T {
  const search = useSearch();
  return useMemo(() => parse(new URLSearchParams(search)), [parse, search]);
}

export function oneOf<T extends string>(choices: readonly T[], value: string | null): T | undefined {
  return choices.find((choice) => choice === value);
}
