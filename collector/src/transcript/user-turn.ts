import type { Input } from "./transcript.ts";

/** What a sub-agent reports when it works in the background. */
const FROM_AGENT = /^(?:subagent|task|teammate)[-_](?:notification|message)$/;

type Voice = Pick<Input, "role" | "text">;

/**
 * A harness writes in the user's voice too, inside tags of its own. Parts the texts of one message by who wrote them.
 * `speaker` is whoever wrote the rest: the person, or the agent that briefs a sub-agent.
 */
export function voicesOf(texts: string[], harnessTag: RegExp, speaker: Input["role"]): Voice[] {
  const said = new Map<Input["role"], string[]>();
  const say = (role: Input["role"], text: string): void => {
    if (said.has(role)) said.get(role)?.push(text);
    else said.set(role, [text]);
  };
  for (const text of texts) {
    let rest = text.trim();
    for (let tag = openingTag(rest); tag && harnessTag.test(tag); tag = openingTag(rest)) {
      const close = rest.indexOf(`</${tag}>`);
      if (close < 0) break;
      const end = close + `</${tag}>`.length;
      say(FROM_AGENT.test(tag) ? "agent" : "system", rest.slice(0, end));
      rest = rest.slice(end).trimStart();
    }
    if (rest !== "") say(speaker, rest);
  }
  return Array.from(said, ([role, pieces]) => ({ role, text: pieces.join("\n") }));
}

function openingTag(text: string): string | undefined {
  return /^<([\w-]+)[ >]/.exec(text)?.[1];
}

/** Other harnesses put the person's words in a tag, and all around it is their own. The pattern captures its name. */
export function splitAtTag(text: string, tag: RegExp): Voice[] {
  const opening = tag.exec(text);
  if (!opening) return [{ role: "system", text: text.trim() }];
  const [said, ...after] = text.slice(opening.index + opening[0].length).split(`</${opening[1]}>`);
  const around = [text.slice(0, opening.index), ...after].join("\n").trim();
  const typed: Voice = { role: "person", text: said.trim() };
  return around === "" ? [typed] : [{ role: "system", text: around }, typed];
}
