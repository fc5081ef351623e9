// Loads the built command and, where it would read its arguments, prints its reference page.
import { Command } from "commander";
import { codes, page, sentence, table } from "./markdown.mjs";

const INTRODUCTION = `A flag marked † is also a variable: \`--max-events\` is \`HEADWATER_MAX_EVENTS\`. The flag wins.
[The command line](../investigating.md#the-command-line) explains runs, steps, output and exit statuses.`;

const leavesOf = (command, path) =>
  command.commands.length === 0
    ? [{ command, path }]
    : command.commands.flatMap((inner) => leavesOf(inner, [...path, inner.name()]));

const optionsOf = (command) => command.options.filter(({ hidden }) => !hidden);
const keyOf = ({ flags, description, defaultValue }) => JSON.stringify([flags, description, defaultValue]);

function rowOf({ flags, envVar, description, argChoices, defaultValue }) {
  const choices = argChoices ? `: ${argChoices.join(", ")}` : "";
  const shown = [defaultValue ?? []].flat().join(",");
  return [`\`${flags}\`${envVar ? "†" : ""}`, `${description}${choices}${shown && ` (default: \`${shown}\`)`}`];
}

/** What `--help` prints after the flags. */
function afterwordOf(command) {
  let text = "";
  command.emit("afterHelp", { command, write: (more) => (text += more) });
  return text.trim() && `\`\`\`text\n${text.trim()}\n\`\`\``;
}

Command.prototype.parseAsync = async function () {
  /** A flag is described under the first command that has it. */
  const described = new Map();
  const sections = leavesOf(this, []).flatMap(({ command, path }) => {
    const name = path.join(" ");
    const own = optionsOf(command).filter((option) => !described.has(keyOf(option)));
    const shared = new Map();
    for (const option of optionsOf(command)) {
      const first = described.get(keyOf(option));
      if (first) shared.set(first, [...(shared.get(first) ?? []), option.long]);
      else described.set(keyOf(option), name);
    }
    const links = [...shared].map(([first, flags]) => `${codes(flags)} as in [${first}](#${first.replace(" ", "-")})`);
    const given = command.registeredArguments.filter(({ description }) => description);
    const under = (heading) => own.filter(({ helpGroupHeading }) => helpGroupHeading === heading).map(rowOf);
    const headings = new Set(own.flatMap(({ helpGroupHeading }) => helpGroupHeading ?? []));
    const rows = [
      ...given.map((one) => [`\`${one.name()}\``, one.description]),
      ...under(undefined),
      ...[...headings].flatMap((heading) => [["", `**${heading}**`], ...under(heading)]),
    ];
    return [
      `## ${name}`,
      `\`${`headwater ${name} ${command.usage().replace("[options]", "").trim()}`.trim()}\`: ${sentence(command.description())}`,
      rows.length > 0 && table(["Give", "Meaning"], rows),
      links.length > 0 && `It also takes ${links.join("; ")}.`,
      afterwordOf(command),
    ];
  });
  process.stdout.write(page("Commands", INTRODUCTION, ...sections));
};
await import("../../../dist/headwater.js");
