// The pages of docs/reference, made from the code that they describe. That of the commands is in commands.mjs.
import { DETAIL_GROUPS, DeclaredKind, detailAttribute, EdgeKind, Relation } from "@headwater/model";
import { z } from "zod";
import { RULES } from "../../../analyzer/src/judge/findings/index.ts";
import { describeApi } from "../../../server/src/http/openapi.ts";
import { ROUTES } from "../../../server/src/http/routes/index.ts";
import { toolsOf } from "../../../server/src/mcp/index.ts";
import { read } from "../pages.ts";
import { codes, page, table } from "./markdown.mjs";

export const findingsPage = (): string =>
  page(
    "Findings",
    "A rule that speaks of something declared needs an [SDK](../sdks.md) or a [policy](../policies.md). [Finding bad runs](../detection.md) explains severities, alerts and feedback.",
    table(
      ["Rule", "Severity", "Raised when"],
      RULES.map(({ name, severity, finds }) => [`\`${name}\``, severity, finds]),
    ),
  );

export function routesPage(): string {
  const rows = Object.entries(describeApi(ROUTES).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary, security }]) => [
      `\`${method.toUpperCase()} ${path}\``,
      security[0]?.key[0] ?? "none",
      summary,
    ]),
  );
  return page(
    "Routes and MCP tools",
    "`GET /api/v1/openapi.json` has each route's parameters and reply. [The API](../api.md) explains ids, paging and errors.",
    table(["Route", "Scope", "Does"], rows),
    "## MCP tools",
    table(
      ["Tool", "Does"],
      toolsOf({ runsInFile: {}, review: {}, experiments: {} }).map(({ name, description }) => [
        `\`${name}\``,
        description.split(/(?<=\.) /)[0],
      ]),
    ),
  );
}

const between = (text: string, start: string, end: string): string => text.split(start)[1].split(end)[0];

/** Each comment, with the attributes that stand under it. */
const attributeTable = (source: string): string =>
  table(
    ["Attribute", "Holds"],
    Array.from(source.matchAll(/\/\*\* (.*) \*\/\n((?: +\w+: ".*",\n)+)/g), ([, comment, lines]) => [
      codes(lines.match(/(?<=").*(?=")/g)),
      comment,
    ]),
  );

function detailRows(): string[][] {
  const source = read("model/src/run/details.ts");
  return Object.entries(DETAIL_GROUPS).map(([group, { shape }]) => {
    const [, comment = "", body] = new RegExp(`(?:/\\*\\* (.*) \\*/\\n)?  ${group}: group\\(([^]*?)\\}\\),\\n`).exec(
      source,
    );
    const nameOf = (field: string) => `\`${detailAttribute(group, field).split(".").at(-1)}\``;
    const fields = Object.entries(shape).map(([field, schema]) => {
      const json = z.toJSONSchema(schema, { io: "input" });
      const choices = (json.anyOf ?? [json]).flatMap((part) => part.enum ?? part.const ?? []);
      return nameOf(field) + (choices.length > 0 ? ` (${choices.join(", ")})` : "");
    });
    const notes = Array.from(
      body.matchAll(/\/\*\* (.*) \*\/\n +(\w+)/g),
      ([, note, field]) => `${nameOf(field)}: ${note}`,
    );
    return [`\`${group}\``, fields.join(", "), [comment, ...notes].join(" ")];
  });
}

export function attributesPage(): string {
  const [sent, set] = between(read("model/src/records/attributes.ts"), "const ATTR", "} as const").split(
    "// Headwater sets",
  );
  return page(
    "Attributes",
    "The SDKs send ordinary OpenTelemetry spans, with the GenAI conventions wherever those have a name. Any program may send these attributes too, on any span. The prefix `headwater.` is reserved.",
    attributeTable(sent),
    `The event kinds are ${codes(DeclaredKind.options)}.`,
    `An edge's kind is one of ${codes(EdgeKind.options)}, and its relation one of ${codes(Relation.options)}.`,
    "## Details",
    "A field travels as `headwater.GROUP.FIELD`, such as `headwater.lease.expires_at`. Lists and maps go as JSON text, and times as ISO 8601 with an offset. A value of the wrong type is reported as a gap.",
    table(["Group", "Fields", "Notes"], detailRows()),
    "## Set by Headwater",
    "Read these, but do not send them.",
    attributeTable(set),
  );
}
