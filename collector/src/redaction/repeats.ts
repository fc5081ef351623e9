// Copies of a concealed value that stand elsewhere in the same record, with nothing to mark them.
import { jsonNodes, withChanges } from "./json-nodes.ts";

/** Each concealed value, with its token. */
export type Concealed = Map<string, string>;

/** Each is a search of the whole record. */
const MAX_VALUES = 200;
const MAX_ENCODINGS = 12;
/** Such a password is also the name of something, which must stay readable. */
const COMMON_WORD =
  /^(?:postgres(?:ql)?|password|rabbitmq|keycloak|wordpress|clickhouse|localhost|database|assistant|function|development|production)$/i;
const ALPHANUMERIC = /[\p{L}\d]/u;
const ENDS_ESCAPE = /\\[nrt]$|%[\dA-F]{2}$|(?:^|\s)-[a-zA-Z]$/;

/** Whether an equal text can be taken for a copy. A short word or number may be there by chance. */
function isDistinctive(value: string): boolean {
  return value.length >= (/^(?:\p{L}{1,7}|[\d.]{1,7})$/u.test(value) ? 8 : 6) && !COMMON_WORD.test(value);
}

/** Undefined if there is nothing to look for. */
export function repeatsOf(concealed: Concealed): ((text: string) => string) | undefined {
  const secrets = [...concealed]
    .filter(([value]) => isDistinctive(value))
    .slice(0, MAX_VALUES)
    .sort(([a], [b]) => b.length - a.length)
    .map(([value, token]) => ({
      token,
      spellings: new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]),
      // No escaping changes this part.
      core: value.split(/[^\w.-]/).reduce((a, b) => (b.length > a.length ? b : a)),
    }));

  function replace(text: string, sought: typeof secrets, encodings: number): string {
    const present = sought.filter(({ core }) => text.includes(core));
    if (present.length === 0) return text;
    const isSecret = concealed.has(text);
    const nodes = encodings < MAX_ENCODINGS && !isSecret ? jsonNodes(text) : undefined;
    if (nodes)
      return withChanges(text, nodes, (node) =>
        node.kind === "key" ? node.text : replace(node.text, present, encodings + 1),
      );
    let result = text;
    for (const { spellings, token } of present)
      for (const spelling of spellings) result = replaceWhole(result, spelling, token);
    return result;
  }

  return secrets.length > 0 ? (text) => replace(text, secrets, 0) : undefined;
}

function replaceWhole(text: string, value: string, token: string): string {
  return text.replaceAll(value, (_, at: number) => {
    const before = text.slice(Math.max(0, at - 3), at);
    const continuesWord =
      ALPHANUMERIC.test(value[0]) && ALPHANUMERIC.test(before.slice(-1)) && !ENDS_ESCAPE.test(before);
    const isContinued = ALPHANUMERIC.test(value.slice(-1)) && ALPHANUMERIC.test(text[at + value.length] ?? "");
    return continuesWord || isContinued ? value : token;
  });
}
