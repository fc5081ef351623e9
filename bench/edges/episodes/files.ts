import type { Agent, Call } from "../agent.ts";
import { type Fact, lines, type Text, text } from "../fact.ts";
import type { World } from "../world.ts";

type Action = Pick<Call, "name" | "input" | "effect">;

const shell = (command: Text | string): Action => ({ name: "bash", input: { command } });

function read({ random }: World, path: Fact): Action {
  return random.pick([
    { name: "read_file", input: { path } },
    { name: "str_replace_editor", input: { command: "view", path } },
    shell(text`cat ${path}`),
    shell(text`sed -n '1,80p' ${path}`),
    shell(text`head -n 50 "${path}" | grep -v '^#'`),
  ]);
}

function edit({ random }: World, path: Fact, old: Fact, replacement: Fact): Action {
  return random.pick<Action>([
    {
      name: "edit_file",
      input: { file_path: path, old_string: text`${old}(rows)`, new_string: text`${replacement}(rows)` },
    },
    shell(text`sed -i 's/${old}/${replacement}/g' ${path}`),
    {
      name: "apply_patch",
      input: {
        patch: text`*** Begin Patch\n*** Update File: ${path}\n-    return ${old}(rows)\n+    return ${replacement}(rows)\n*** End Patch`,
      },
    },
  ]);
}

/** Finds a file, edits it, and runs the tests until they pass. */
export function fixCode(agent: Agent, world: World): void {
  const { random } = world;
  const [symbol, old, replacement] = [world.symbol(), world.symbol(), world.symbol()];
  const [path, second, unrelated] = [world.path("py"), world.path("py"), world.path("py")];
  const source = (callee: Fact): Text =>
    text`# ${world.language.boilerplate}\nimport os\n\ndef ${symbol}(rows):\n    return ${callee}(rows)\n`;
  const test = shell(
    random.pick([
      "pytest -q",
      "python -m pytest tests/ 2>&1 | tail -20",
      "npm test",
      "make test",
      "cd /srv/app && go test ./...",
    ]),
  );
  agent.hear(world.ask(symbol));
  agent.call({ ...shell(text`grep -rl ${symbol} .`), output: lines([unrelated, path]) });
  agent.callTogether([
    { ...read(world, path), output: source(old) },
    { ...read(world, unrelated), output: source(world.symbol()) },
  ]);
  let writer = agent.call({ ...edit(world, path, old, replacement), output: "" });
  if (random.chance(0.4))
    agent.call({ ...read(world, path), output: source(replacement), after: { resource: [writer] } });
  let failed: string | undefined;
  if (random.chance(0.5)) {
    const missing = world.symbol();
    const output = text`${second}:${random.int(11, 90)}: NameError: name '${missing}' is not defined\n1 failed, 23 passed in 0.41s\nExit code: 1`;
    failed = agent.call({ ...test, output, after: { evidence: [writer] } });
    writer = agent.call({ ...edit(world, second, missing, replacement), output: "" });
  }
  agent.call({ ...test, output: "24 passed in 0.39s", after: { evidence: [writer], lineage: [failed] } });
  agent.say(world.tell(path));
}

/** Passes data from file to file with shell commands. */
export function moveData(agent: Agent, world: World): void {
  const { random } = world;
  const [url, untouched] = [world.url(), world.path("csv")];
  let path = world.path("csv");
  agent.hear(world.ask(url, path, untouched));
  const download = random.pick([
    text`curl -sS -o ${path} '${url}'`,
    text`wget -q '${url}' -O ${path}`,
    text`curl -s "${url}" > ${path}`,
  ]);
  let writer = agent.call({ ...shell(download), output: "" });
  for (let left = random.int(1, 3); left > 0; left--) {
    const next = world.path("csv");
    const command = random.pick([
      text`cp ${path} ${next}`,
      text`mv -f ${path} ${next}`,
      text`sort -u ${path} > ${next}`,
      text`awk -F, '{print $2}' ${path} | tee ${next}`,
      text`tr -d '\\r' < ${path} >> ${next} && echo done`,
      text`python3 clean.py --input ${path} --output ${next}`,
    ]);
    writer = agent.call({ ...shell(command), output: "", after: { resource: [writer] } });
    path = next;
  }
  const rows = world.number("number", random.int(100, 9999));
  agent.call({ ...read(world, untouched), output: world.filler() });
  agent.call({ ...shell(text`wc -l ${path}`), output: text`${rows} ${path}`, after: { resource: [writer] } });
  agent.say(world.tell(rows));
}

/** Reads several pages that share their boilerplate. Returns a passage from one, and its address. */
function browse(agent: Agent, world: World, topic: Fact): Fact[] {
  const pages = world.random.several(2, 4, () => ({ url: world.url(), passage: world.passage() }));
  agent.call({
    name: "web_search",
    input: { query: topic },
    output: world.result({ hits: pages.map(({ url }) => ({ url, title: world.filler(3, 6) })) }),
  });
  agent.callTogether(
    pages.map(({ url, passage }) => ({
      name: "fetch_page",
      input: { url },
      output: lines([world.filler(20, 60), passage, world.filler(20, 60), world.language.boilerplate]),
    })),
  );
  const { url, passage } = world.random.pick(pages);
  return [passage, url];
}

function writeNote(agent: Agent, world: World, facts: Fact[]): void {
  const path = world.path("md");
  const content = lines([world.filler(), world.tell(...facts), world.filler()]);
  const write = world.random.pick<Action>([
    { name: "write_file", input: { path, content } },
    shell(text`cat > ${path} <<'EOF'\n${content}\nEOF`),
  ]);
  const writer = agent.call({ ...write, output: text`Wrote ${path}` });
  if (world.random.chance(0.5)) agent.call({ ...read(world, path), output: content, after: { resource: [writer] } });
  agent.say(world.tell(path));
}

export function research(agent: Agent, world: World): void {
  const topic = world.name();
  agent.hear(world.ask(topic));
  writeNote(agent, world, browse(agent, world, topic));
}

/** Hands one or two searches to sub-agents, and writes down what they found. */
export function delegate(agent: Agent, world: World): void {
  const topics = world.random.several(1, 2, () => world.name());
  const found: Fact[] = [];
  agent.hear(world.ask(...topics));
  agent.callTogether(
    topics.map((topic) => ({
      name: "ask_researcher",
      input: { task: world.ask(topic) },
      output(helper) {
        const facts = browse(helper, world, topic);
        found.push(...facts);
        return world.tell(...facts);
      },
    })),
  );
  writeNote(agent, world, found);
}
