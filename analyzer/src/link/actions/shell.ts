import { parse } from "shell-quote";
import { wordSet } from "../../common/collections.ts";
import { inFolder } from "../files/paths.ts";
import type { Access } from "./access.ts";
import { sqlAccess } from "./sql.ts";

const READS_FILES = wordSet(
  "cat head tail less more wc sort uniq cut nl diff cmp stat file md5sum sha256sum source python python3 node bash sh ruby",
);
/** Their first operand is a pattern or a program, and the rest are files. */
const FILTERS = wordSet("grep egrep rg sed awk jq");
const WRITES_FILES = wordSet("rm rmdir touch mkdir tee truncate unlink");
const OUTPUT_OPTION = /^--out(?:put)?(?:-?file|-document)?$/;
const SHORT_OUTPUT_OPTIONS = new Map([
  ["wget", "-O"],
  ...[...wordSet("curl sort gcc g++ cc clang go pandoc")].map((program) => [program, "-o"] as const),
]);
const WRAPPERS = wordSet("sudo env time nohup xargs npx exec command");
const CHANGES_SYSTEM = wordSet(
  "chmod chown kill pkill dd patch reboot shutdown sendmail rsync scp crontab sbatch pg_dump pg_restore dropdb",
);
const TOOLS_WITH_VERBS = wordSet(
  "git gh npm pnpm yarn pip pip3 uv cargo apt apt-get brew docker kubectl helm terraform systemctl aws gcloud az",
);
const CHANGING_VERB =
  /^(?:push|commit|merge|rebase|reset|revert|checkout|restore|clean|install|uninstall|add|remove|publish|apply|delete|destroy|create|upgrade|rollback|scale|submit|resize|drain|restart|start|stop|deploy|rm|cp|sync|put)(?:-|$)/;
const TEST_RUN = new RegExp(
  `^(?:${[
    "(?:python3? -m |(?:uv|poetry|pipenv) run |bundle exec )?(?:pytest|unittest|mypy|pyright|tox|flake8|pylint|rspec|rubocop)",
    "vitest|jest|mocha|phpunit|ctest|tsc|eslint|golangci-lint|(?:ruff|biome) check|node --test|terraform validate",
    "(?:npm|pnpm|yarn|bun) (?:run )?(?:test|lint|typecheck|check|build)\\S*|(?:next|vite) build|(?:run[-_])?tests?\\.sh",
    "(?:go|cargo|mvnw?|dotnet|make|gradlew?|swift|mix|flutter|deno|rake|bazel|playwright)(?: -q| clean)? (?:test|check|verify|vet|clippy|build|lint|package)",
  ].join("|")})(?: |$)`,
);

interface Command {
  words: string[];
  from: string[];
  into: string[];
}

/** What a command line reads and writes, as far as common programs show it. */
export function shellAccess(line: string): Access {
  const access: Access = { reads: [], writes: [] };
  let folder = "";
  for (const { words, from, into } of commandsIn(line)) {
    const [program = "", ...rest] = words;
    const outputs = outputsOf(program, rest);
    const operands = rest.filter((word) => !word.startsWith("-") && !/^\d+$/.test(word) && !outputs.includes(word));
    const read = [...from];
    const written = [...into];
    if (program === "cd") folder = inFolder(folder, rest.includes("-") ? "$OLDPWD" : (operands[0] ?? "~"));
    else if (TEST_RUN.test(words.join(" "))) access.checks = true;
    else if (["cp", "mv", "ln"].includes(program)) {
      read.push(...operands.slice(0, -1));
      written.push(...(program === "mv" ? operands : operands.slice(-1)));
    } else if (FILTERS.has(program)) {
      read.push(...operands.slice(1));
      if (program === "sed" && rest.some((word) => /^-[a-z]*i|^--in-place/.test(word)))
        written.push(...operands.slice(1));
    } else if (READS_FILES.has(program)) read.push(...operands.filter((word) => !/[\s(;]/.test(word)));
    else if (WRITES_FILES.has(program)) written.push(...operands);
    written.push(...outputs);

    const isFile = (path: string): boolean => path !== "" && !/^\/dev\/|^\$/.test(path);
    const files = written.filter(isFile).map((path) => `file:${inFolder(folder, path)}`);
    const sql = ["psql", "mysql", "sqlite3"].includes(program) ? rest.map(sqlAccess).find(Boolean) : undefined;
    access.reads.push(...read.filter(isFile).map((path) => `file:${inFolder(folder, path)}`), ...(sql?.reads ?? []));
    access.writes.push(...files, ...(sql?.writes ?? []));
    access.change ??=
      sql?.change ?? changeBy(program, rest, operands) ?? (files[0] && `its command writes ${files[0].slice(5)}`);
    access.searches = /^(?:grep|egrep|rg)$/.test(program);
    access.target ??= program === "cd" ? undefined : [program, operands[0]].join(" ").trim();
  }
  // A subshell's folder ends with it.
  if (folder && !/\(\s*cd /.test(line)) access.movesTo = folder;
  return access;
}

/** The files that options name as output. `-o` means that only to some programs; `--output json` names a format. */
function outputsOf(program: string, rest: string[]): string[] {
  return rest.flatMap((word, at) => {
    const [option, joined] = word.split("=");
    const file = joined ?? rest[at + 1] ?? "";
    const names = OUTPUT_OPTION.test(option)
      ? /[./]/.test(file) && !TOOLS_WITH_VERBS.has(program)
      : SHORT_OUTPUT_OPTIONS.get(program) === word;
    return names && file !== "-" && !file.includes("://") ? file : [];
  });
}

function changeBy(program: string, rest: string[], operands: string[]): string | undefined {
  if (CHANGES_SYSTEM.has(program) || program.startsWith("create-")) return `it runs ${program}`;
  // This runs the project, where `docker start` starts a service.
  if (operands[0] === "start" && /^(?:p?npm|yarn)$/.test(program)) return undefined;
  // These put the verb after the noun, as most in-house tools do.
  const nounsFirst = /^(?:gh|aws|gcloud|az)$|(?<!kube|system)(?:ctl|cli)$/.test(program);
  const verb =
    (nounsFirst || TOOLS_WITH_VERBS.has(program)) &&
    operands.slice(0, nounsFirst ? 3 : 1).find((word) => CHANGING_VERB.test(word));
  if (verb && !rest.some((word) => word.startsWith("--dry-run"))) return `it runs ${program} ${verb}`;
  const sends = /(?:^| )(?:(?:-X ?|--request )(?:POST|PUT|PATCH|DELETE)|-d|--data\S*|-F|--json)(?: |$)/.test(
    rest.join(" "),
  );
  return program === "curl" && sends ? "it sends data with curl" : undefined;
}

function commandsIn(line: string): Command[] {
  const commands: Command[] = [];
  let command: Command = { words: [], from: [], into: [] };
  let list = command.words;
  for (const token of [...tokensOf(line), { op: ";" }]) {
    const word = typeof token === "string" ? token : "pattern" in token ? `${token.pattern}` : undefined;
    const op = typeof token !== "string" && "op" in token ? token.op : "";
    if (word !== undefined) {
      const isPrefix = list === command.words && list.length === 0 && (WRAPPERS.has(word) || /^\w+=/.test(word));
      if (!isPrefix) list.push(list === command.words && list.length === 0 ? word.replace(/^.*\//, "") : word);
      list = command.words;
    } else if (op === ">" || op === ">>") list = command.into;
    else if (op === "<") list = command.from;
    else if (op === ">&" || op === "<<<") list = [];
    else if (op !== "") {
      if (command.words.length + command.into.length > 0) commands.push(command);
      command = { words: [], from: [], into: [] };
      list = command.words;
    }
  }
  return commands;
}

const MAX_COMMAND_LENGTH = 20_000;
/** The second group is the rest of the line that opens it. */
const HERE_DOCUMENT = /<<-? ?["']?(\w{1,40})\b["']?([^\n]{0,400})\n[\s\S]*?(?:\n[ \t]*\1\b|$)/g;

function tokensOf(line: string): ReturnType<typeof parse> {
  const withoutDocuments = line.slice(0, MAX_COMMAND_LENGTH).replace(HERE_DOCUMENT, "$2");
  const oneLine = withoutDocuments
    .replace(/^[ \t]*#.*$/gm, "")
    .replace(/\\\n/g, " ")
    .replace(/\n/g, " ; ");
  try {
    return parse(oneLine, (variable) => `$${variable}`);
  } catch {
    // The shell would have refused it too.
    return [];
  }
}
