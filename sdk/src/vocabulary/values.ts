// Options as the wire wants them. One that cannot be read costs its own field, and not the step.
import type { Resource } from "@headwater/model";
import { LEFT_OUT, toContent } from "../content.ts";
import { guard } from "../guard.ts";
import type { Moment, StepOptions } from "../options.ts";

export function named<Options extends StepOptions>(options: string | Options): Options {
  return typeof options === "object" && options !== null ? options : ({ name: String(options) } as Options);
}

export function isoTime(moment: Moment | undefined): string | undefined {
  return moment === undefined || moment === null ? undefined : guard("a time", () => new Date(moment).toISOString());
}

export function resources(given: unknown): Resource[] | undefined {
  if (given === undefined || given === null) return undefined;
  return guard("a resource", () =>
    [given].flat().map((resource) => {
      const { id, version } = typeof resource === "string" ? { id: resource, version: undefined } : Object(resource);
      if (typeof id !== "string") throw new Error("its id is not text");
      return { id, version: version?.toString() };
    }),
  );
}

export function resourceList(given: unknown): string | undefined {
  const list = resources(given);
  return list && toContent(list).text;
}

/** Pieces of text are one text. Items of any other kind stay a list. */
export function joined(items: unknown[]): unknown {
  if (!items.every((item) => typeof item === "string" || item === LEFT_OUT)) return items;
  return items.map((item) => toContent(item).text).join("");
}
