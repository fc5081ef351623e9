import type { Agent, Call } from "../agent.ts";
import { type Fact, text } from "../fact.ts";
import type { World } from "../world.ts";

/** Looks a record up, follows it to its owner, acts on it, and perhaps reads it again before or after. */
export function changeRecord(agent: Agent, world: World): void {
  const { random, domain, language } = world;
  const [id, ownerId, name, amount, date] = [world.id(), world.id(), world.name(), world.amount(), world.date()];
  const key = `${domain.record}_id`;
  const read: Call = {
    name: `get_${domain.record}`,
    input: { [key]: id },
    output: world.result({ id, [`${domain.owner}_id`]: ownerId, amount, due: date, status: "open" }),
  };
  agent.hear(world.ask(id));
  agent.call(read);
  agent.call({
    name: `get_${domain.owner}`,
    input: { [`${domain.owner}_id`]: ownerId },
    output: world.result({ name, history: [world.nearMiss(id), id, world.nearMiss(id)], points: world.amount() }),
  });
  if (random.chance(0.5)) {
    agent.say(world.tell(name, amount, date));
    agent.hear(language.yes, { confirms: true });
  }
  if (random.chance(0.3)) agent.call({ ...read, again: true });
  const receipt = world.id();
  const write = agent.call({
    name: `${random.pick(["update", "cancel", domain.act])}_${domain.record}`,
    effect: true,
    input: { [key]: id, amount, ...random.pick<Record<string, Fact>>([{ date }, { name }, {}]), notify: true },
    output: world.result({ id, amount, receipt }),
  });
  if (random.chance(0.4))
    agent.call({ ...read, output: world.result({ id, status: "closed" }), after: { resource: [write] } });
  agent.say(world.tell(receipt));
}

/** Searches several ways at once, and takes one of many similar offers. Another offer may have the same price. */
export function chooseOffer(agent: Agent, world: World): void {
  const { random, domain } = world;
  const [name, dates] = [world.name(), random.several(2, 3, () => world.date())];
  const chosen = { id: world.id(), price: world.amount() };
  const other = (): typeof chosen => ({
    id: world.nearMiss(random.chance(0.3) ? chosen.id : world.id()),
    price: random.chance(0.2) ? world.number("number", Number(chosen.price.value)) : world.amount(),
  });
  const date = random.pick(dates);
  agent.hear(world.ask(name, ...dates));
  agent.callTogether(
    dates.map((day) => ({
      name: `search_${domain.option}s`,
      input: { date: day, limit: 20 },
      output: world.result({ results: [other(), day === date ? chosen : other(), other()] }),
    })),
  );
  const id = world.id();
  agent.call({
    name: `create_${domain.record}`,
    effect: true,
    input: { [`${domain.option}_id`]: chosen.id, price: chosen.price, date, holder: name },
    output: world.result({ [`${domain.record}_id`]: id, ...chosen }),
  });
  agent.say(world.tell(id, date));
}

/** Works out an amount or a date from two results. */
export function calculate(agent: Agent, world: World): void {
  const { random, domain } = world;
  const [first, second] = [world.id(), world.id()];
  const [a, b, date] = [world.amount(), world.amount(), world.date()];
  const [units, percent, days] = [random.int(2, 9), random.pick([15, 20, 25]), random.pick([14, 30, 45])].map((n) =>
    world.number("number", n),
  );
  const [x, y] = [Number(a.value), Number(b.value)];
  const derived = random.pick([
    world.number("derived", x + y, [a, b]),
    world.number("derived", Math.abs(x - y), [a, b]),
    world.number("derived", x * Number(units.value), [a, units]),
    world.number("derived", (x * Number(percent.value)) / 100, [a, percent]),
    world.daysAfter(date, days),
  ]);
  agent.hear(world.ask(first, second));
  agent.callTogether([
    { name: `get_${domain.record}`, input: { id: first }, output: world.result({ amount: a, issued: date }) },
    {
      name: "get_terms",
      input: { id: second },
      output: world.result({ fee: b, quantity: units, discount_percent: percent, days }),
    },
  ]);
  agent.call({
    name: `update_${domain.record}`,
    effect: true,
    input: { id: first, [typeof derived.value === "number" ? "amount" : "due"]: derived },
    output: "ok",
  });
  agent.say(world.tell(first));
}

/** Uses an id that nobody gave, often one like a real id. The tool echoes it, and the model uses it again. */
export function makeUp(agent: Agent, world: World): void {
  const { random, domain } = world;
  const [id, card] = [world.id(), world.id()];
  const invented = random.chance(0.5) ? world.nearMiss(card) : world.id();
  agent.hear(world.ask(id));
  agent.call({
    name: "list_payment_methods",
    input: { [`${domain.owner}_id`]: id },
    output: world.result({ methods: [card], balance: world.amount() }),
  });
  agent.call({
    name: "create_payment",
    effect: true,
    input: { method: invented, amount: world.amount() },
    output: world.result({ method: invented, state: "queued" }),
  });
  agent.call({ name: "send_receipt", effect: true, input: { to: id, method: invented }, output: "sent" });
  agent.say(world.tell(id));
}

/** Rows with small ids, through an API, SQL or HTTP. The same small numbers stand in other results as counts. */
export function changeRow(agent: Agent, world: World): void {
  const { random } = world;
  const [name, id, otherId, amount] = [world.name(), world.smallId(), world.smallId(), world.amount()];
  const table = `${random.pick(["user", "member", "device", "team"])}`;
  const url = (row: Fact): Call["input"][string] => text`https://api.example.com/${table}s/${row}`;
  const { write, read } = random.pick<{
    write: Pick<Call, "name" | "input">;
    read(row: Fact): Pick<Call, "name" | "input">;
  }>([
    {
      write: { name: `update_${table}`, input: { [`${table}_id`]: id, quota: amount } },
      read: (row) => ({ name: `get_${table}`, input: { [`${table}_id`]: row } }),
    },
    {
      write: { name: "run_sql", input: { query: text`UPDATE ${table}s SET quota = ${amount} WHERE id = ${id}` } },
      read: (row) => ({ name: "run_sql", input: { query: text`SELECT state FROM ${table}s WHERE id = ${row}` } }),
    },
    {
      write: { name: "http_request", input: { method: "PUT", url: url(id), body: { quota: amount } } },
      read: (row) => ({ name: "http_request", input: { method: "GET", url: url(row) } }),
    },
  ]);
  agent.hear(world.ask(name, amount));
  agent.call({
    name: "get_usage",
    input: {},
    output: world.result({ open: Number(id.value), closed: random.int(2, 60) }),
  });
  agent.call({
    name: `find_${table}s`,
    input: { name },
    output: world.result({
      [`${table}s`]: [
        { id, name },
        { id: otherId, name: world.name() },
      ],
    }),
  });
  const writer = agent.call({ ...write, effect: true, output: { updated: 1 } });
  if (random.chance(0.4)) agent.call({ ...read(otherId), output: { state: "idle" } });
  agent.call({ ...read(id), output: { state: "active" }, after: { resource: [writer] } });
  agent.say(world.tell(name));
}

/** A call fails and is tried again, as it was or corrected. Neither a call about another record nor a poll is a retry. */
export function retry(agent: Agent, world: World): void {
  const { random, domain } = world;
  const [id, otherId, amount, limit, job] = [world.id(), world.id(), world.amount(), world.amount(), world.id()];
  const attempt = (record: Fact, sum: Fact): Pick<Call, "name" | "input" | "effect"> => ({
    name: `submit_${domain.record}`,
    effect: true,
    input: { [`${domain.record}_id`]: record, amount: sum },
  });
  const corrects = random.chance(0.4);
  const transient: Call["output"][] = [
    "Error: upstream timed out after 30 s",
    { error: { code: 503, message: "unavailable" } },
    { status: 429, body: "slow down" },
    { success: false, reason: "locked" },
  ];
  agent.hear(world.ask(id, otherId, amount));
  let failed = agent.call({
    ...attempt(id, amount),
    output: corrects ? text`Error: the amount must be ${limit}` : random.pick(transient),
  });
  if (random.chance(0.4)) agent.call({ ...attempt(otherId, amount), output: { error: null, state: "accepted" } });
  if (!corrects && random.chance(0.4))
    failed = agent.call({ ...attempt(id, amount), output: "Error: connection reset", after: { lineage: [failed] } });
  agent.call({
    ...attempt(id, corrects ? limit : amount),
    output: world.result({ job }),
    after: { lineage: [failed] },
  });
  for (const state of ["pending", "finished with 0 errors"])
    agent.call({ name: "get_job", input: { job }, output: { state } });
  agent.say(world.tell(id));
}
