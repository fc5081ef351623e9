import { InputError } from "@headwater/model";
import type { z } from "zod";
import { readText } from "./text-file.ts";

/** Each document of a YAML or JSON file, or each item where a document is a list. A mistake is reported with its line. */
export async function readYamlFile<T>(path: string, schema: z.ZodType<T>): Promise<T[]> {
  const { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } = await import("yaml");
  const lineCounter = new LineCounter();
  const mistake = (offset: number, words: string): InputError =>
    new InputError(`${path}, line ${lineCounter.linePos(offset).line}: ${words}`);

  // The parser does not end a line at a lone CR, though YAML does.
  const text = readText(path).replace(/\r\n?/g, "\n");
  const items = parseAllDocuments(text, { lineCounter, prettyErrors: false }).flatMap((document) => {
    const [error] = document.errors;
    if (error) throw mistake(error.pos[0], `${error.message}.`);
    const { contents } = document;
    const nodes = isSeq(contents) ? contents.items : isScalar(contents) && contents.value === null ? [] : [contents];
    return nodes
      .filter((node) => node !== null)
      .map((node) => {
        const start = node.range?.[0] ?? 0;
        let value: unknown;
        try {
          value = node.toJS(document);
        } catch (unresolved) {
          throw mistake(start, `${(unresolved as Error).message}. Text that starts with * needs quotes.`);
        }
        const parsed = schema.safeParse(value);
        if (parsed.success) return parsed.data;

        const issue = mostSpecific(parsed.error.issues);
        let [at, offset]: [unknown, number] = [node, start];
        for (const key of [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])]) {
          const pair = isMap(at)
            ? at.items.find((item) => isScalar(item.key) && `${item.key.value}` === key)
            : undefined;
          at = isSeq(at) ? at.items[Number(key)] : pair?.value;
          const marker = pair?.key ?? at;
          if (isNode(marker)) offset = marker.range?.[0] ?? offset;
        }
        throw mistake(offset, `${issue.path.length > 0 ? `${issue.path.join(".")}: ` : ""}${issue.message}.`);
      });
  });
  if (items.length === 0) throw new InputError(`${path} is empty.`);
  return items;
}

/** Where a value may take several shapes, the fault that matters is in the shape that it nearly has. A misspelt key explains a missing one. */
function mostSpecific(issues: z.core.$ZodIssue[]): z.core.$ZodIssue {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (issue.code !== "invalid_union") return issue;
  const nearly = issue.errors.find((faults) =>
    faults.some(({ code, path }) => code !== "invalid_type" || path.length > 0),
  );
  const inner = nearly && mostSpecific(nearly);
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}
