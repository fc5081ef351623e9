// Cases and their results, for other tools.
import type { Case, ChatMessage } from "@headwater/model";
import type { CaseResult } from "@headwater/server/experiment";
import { replyWords } from "../stories/experiment.ts";

export type TimedResult = CaseResult & { file: string; seconds: number };

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escaped = (text: string): string =>
  text
    .replace(/[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, "\uFFFD")
    .replace(/[<>&"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junitXml(results: TimedResult[]): string {
  const times = (wanted: string): number => results.filter(({ status }) => status === wanted).length;
  const counts = `name="headwater" tests="${results.length}" failures="${times("failed")}" errors="${times("error")}"`;
  const cases = results.map(({ name, file, seconds, status, passed, tries, failures, error }) => {
    const details = failures.map(
      ({ message, samples, reply }) => `${message}, in ${samples} of ${tries}: ${replyWords(reply, 2000)}`,
    );
    const outcome = {
      passed: "",
      failed: `<failure message="${passed} of ${tries} samples passed">${escaped(details.join("\n"))}</failure>`,
      error: `<error message="${escaped(error ?? "")}"/>`,
    }[status];
    return `    <testcase name="${escaped(name)}" classname="${escaped(file)}" file="${escaped(file)}" time="${seconds}">${outcome}</testcase>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n  <testsuite ${counts}>\n${cases.join("")}  </testsuite>\n</testsuites>\n`;
}

/** With its messages and tools in OpenAI's chat format, which evaluation tools read. */
export function exportedCase({ messages, tools, ...rest }: Case): object {
  return {
    ...rest,
    messages: messages.map(openAiMessage),
    tools: tools?.map((tool) => ({ type: "function", function: tool })),
  };
}

function openAiMessage({ role, content, calls, callId }: ChatMessage): object {
  const tool_calls = calls?.map(({ id, name, arguments: given = {} }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(given) },
  }));
  return { role, content: content ?? null, tool_calls, tool_call_id: callId };
}
