import { InputError, isObject, oneLine } from "@headwater/model";
import { unembed } from "./embedding.ts";
import { Bundle, type BundleProblem, FORMAT, FORMATS } from "./format.ts";
import { ambiguityIn, pointerTo } from "./strict-json.ts";

type Reading = { bundle: Bundle; page?: string } | { problems: BundleProblem[] };

/** Reads either form, and checks only its shape. It throws for a text that shows no sign of having been a bundle. */
export function readBundle(text: string, name: string): Reading {
  const embedded = /^\s*\{/.test(text) ? undefined : unembed(text);
  const json = embedded?.json ?? text;
  const stranger = new InputError(`${name} is not a bundle. \`headwater audit export\` makes one.`);
  const wasBundle = embedded !== undefined || /"format"\s*:\s*"headwater\.bundle/.test(text);
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    if (!wasBundle) throw stranger;
    return { problems: [{ at: "", message: `It is no longer valid JSON: ${oneLine((error as Error).message, 200)}` }] };
  }
  if (!wasBundle && !(isObject(value) && value.hashes && value.traces)) throw stranger;
  const ambiguity = ambiguityIn(json);
  if (ambiguity) return { problems: [ambiguity] };
  const format = isObject(value) && value.format;
  if (
    typeof format === "string" &&
    !FORMATS.some((known) => known === format) &&
    /^headwater\.bundle\/\d{1,4}$/.test(format)
  )
    throw new InputError(`${name} is in the format ${format}. This version of Headwater reads up to ${FORMAT}.`);

  const problems = Bundle.safeParse(value).error?.issues.map(({ path, message }) => ({
    at: pointerTo(path),
    message: `This does not fit the format. ${oneLine(message, 200)}.`,
  }));
  // The value itself, since the schema's copy would leave out a key named __proto__.
  return problems ? { problems } : { bundle: value as Bundle, page: embedded?.page };
}
