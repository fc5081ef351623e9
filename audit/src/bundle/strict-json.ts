import { endOfString, oneLine } from "@headwater/model";
import type { BundleProblem } from "./format.ts";

const DEEPEST = 1000;

/**
 * Finds what `JSON.parse` passes over in valid JSON, and another reader might not: a key that is there twice, or digits
 * that are lost in a double. Either would let a file show a value that no signature covers.
 */
export function ambiguityIn(json: string): BundleProblem | undefined {
  const open: { keys?: Set<string>; member: string | number }[] = [];
  const here = (message: string): BundleProblem => ({ at: pointerTo(open.map(({ member }) => member)), message });
  const token = /["{}[\],]|-?\d[\d.eE+-]*/g;
  let before = "";
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [text] = match;
    const inner = open[open.length - 1];
    if (text === '"') {
      token.lastIndex = endOfString(json, token.lastIndex);
      if (inner?.keys && (before === "{" || before === ",")) {
        const key: string = JSON.parse(json.slice(match.index, token.lastIndex));
        inner.member = key;
        if (inner.keys.has(key)) return here("This key is there twice.");
        inner.keys.add(key);
      }
    } else if (text === "{" || text === "[") {
      if (open.push({ keys: text === "{" ? new Set() : undefined, member: 0 }) > DEEPEST)
        return { at: pointerTo([open[0].member]), message: `It is nested over ${DEEPEST} levels deep.` };
    } else if (text === "}" || text === "]") open.pop();
    else if (text === ",") {
      if (!inner.keys) inner.member = Number(inner.member) + 1;
    } else if (digitsOf(text) !== digitsOf(`${Number(text)}`))
      return here(`The number ${oneLine(text, 40)} is not one that a bundle can hold.`);
    before = text;
  }
  return undefined;
}

/** The significant ones, so that 1.50e3 and 1500 are alike. */
function digitsOf(number: string): string {
  return /[1-9](?:\d*[1-9])?|Infinity/.exec(number.split(/e/i)[0].replace(".", ""))?.[0] ?? "";
}

export function pointerTo(path: PropertyKey[]): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}
