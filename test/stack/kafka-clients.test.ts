// Who connects to a broker, and how: Headwater over TLS and SASL, and an agent with its own producer.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "node:tls";
import { ensureTopics } from "@headwater/collector/kafka";
import { headwater } from "@headwater/sdk";
import { Producer } from "@platformatic/kafka";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { runAgent } from "../support/agent-process.ts";
import { refundRun, sendSpans } from "../support/spans.ts";
import { makeCertificate } from "./certificates.mjs";
import { startClickHouse } from "./clickhouse.mjs";
import { freePort, temporaryFolder } from "./daemon.mjs";
import { deployment, PATIENTLY } from "./deployment.ts";
import { startKafka } from "./kafka.mjs";

const ALL = "collector,writer,analyzer,api";
const folder = temporaryFolder("kafka-clients");
const authority = makeCertificate(folder, "authority");
const [broker, client] = ["broker", "client"].map((name) => makeCertificate(folder, name, authority));
const stranger = makeCertificate(folder, "stranger");
const password = randomBytes(12).toString("hex");
const listeners = { MUTUAL: await freePort(), SIGNIN: await freePort() };
const stack = { kafka: undefined, clickhouse: undefined };

beforeAll(async () => {
  const keystore = join(folder, "broker.pem");
  writeFileSync(keystore, Buffer.concat([readFileSync(broker.key), readFileSync(broker.cert)]));
  const login = (module, users = "") => `org.apache.kafka.common.security.${module} required ${users};`;
  const settings = {
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,MUTUAL:SSL,SIGNIN:SASL_SSL",
    "ssl.keystore.type": "PEM",
    "ssl.keystore.location": keystore,
    "ssl.truststore.type": "PEM",
    "ssl.truststore.location": authority.cert,
    "listener.name.mutual.ssl.client.auth": "required",
    // Short, so that clients have to sign in again while they work.
    "connections.max.reauth.ms": 2000,
    "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
    "listener.name.signin.plain.sasl.jaas.config": login("plain.PlainLoginModule", `user_service="${password}"`),
    "listener.name.signin.scram-sha-256.sasl.jaas.config": login("scram.ScramLoginModule"),
    "listener.name.signin.scram-sha-512.sasl.jaas.config": login("scram.ScramLoginModule"),
  };
  const format = [256, 512].flatMap((bits) => ["--add-scram", `SCRAM-SHA-${bits}=[name=service,password=${password}]`]);
  [stack.kafka, stack.clickhouse] = await Promise.all([startKafka({ listeners, settings, format }), startClickHouse()]);
});

afterAll(async () => {
  await Promise.all([stack.kafka?.stop(), stack.clickhouse?.stop()]);
  rmSync(folder, { recursive: true });
});

const statuses = async (api) =>
  Object.fromEntries((await api.json("/api/v1/runs")).runs.map((run) => [run.id, run.status]));

describe("TLS and SASL", () => {
  const at = (port) => ({ HEADWATER_KAFKA_BROKERS: `127.0.0.1:${port}`, HEADWATER_KAFKA_CA: authority.cert });
  const showing = ({ cert, key }) => ({
    ...at(listeners.MUTUAL),
    HEADWATER_KAFKA_CERT: cert,
    HEADWATER_KAFKA_CERT_KEY: key,
  });
  const signIn = { ...at(listeners.SIGNIN), HEADWATER_KAFKA_USER: "service", HEADWATER_KAFKA_PASSWORD: password };
  const by = (mechanism) => ({ ...signIn, HEADWATER_KAFKA_SASL: mechanism });

  test("a run passes through roles that each prove themselves in another way", async () => {
    const headwater = deployment(stack);
    const api = await headwater.start("api", by("PLAIN"));
    const [collector] = await Promise.all([
      headwater.start("collector", by("SCRAM-SHA-256")),
      headwater.start("writer", signIn),
      headwater.start("analyzer", showing(client)),
    ]);
    await sendSpans(collector, refundRun("secured"));
    await expect.poll(() => statuses(api), PATIENTLY).toEqual({ secured: "failed" });
  });

  test("a wrong password stops the server at its start, and is not repeated", async () => {
    const wrong = { ...signIn, HEADWATER_KAFKA_PASSWORD: `${password}-wrong` };
    const { status, stdout, stderr } = await deployment(stack).run(["serve", "--port", "0"], wrong);
    expect([status, stderr]).toEqual([2, expect.stringContaining('refused the user "service" or its password')]);
    expect(stdout + stderr).not.toContain(password);
  });

  test("a PLAIN password is sent without TLS only by an explicit choice", async () => {
    const headwater = deployment(stack, {
      ...by("PLAIN"),
      HEADWATER_KAFKA_BROKERS: stack.kafka.brokers,
      HEADWATER_KAFKA_CA: undefined,
    });
    const refused = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
    expect(await headwater.run(["dead-letters"])).toMatchObject(refused("would send the password in the clear"));
    // It gets as far as the broker, whose plain listener has no SASL.
    expect(await headwater.run(["dead-letters", "--kafka-tls", "off"])).toMatchObject(refused("listener takes SASL"));
  });

  const pem = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, file]) => [name, readFileSync(file, "utf8")]));
  const tls = pem({ ca: authority.cert });
  const sasl = { mechanism: "PLAIN", username: "service", password };
  const [mutual, signin] = Object.values(listeners).map((port) => `127.0.0.1:${port}`);
  test.each([
    ["a wrong PLAIN password", signin, { tls, sasl: { ...sasl, password: `${password}!` } }, /refused the user/],
    ["no user", signin, { tls }, /may want .*--kafka-user/],
    ["no TLS", signin, { sasl }, /may want TLS/],
    ["an untrusted broker", signin, { tls: pem({ ca: stranger.cert }), sasl }, /not trusted.*--kafka-ca/],
    ["another name", `localhost:${listeners.SIGNIN}`, { tls, sasl }, /for another name/],
    ["an untrusted client", mutual, { tls: { ...tls, ...pem(stranger) } }, /may want another client certificate/],
    ["another certificate's key", mutual, { tls: pem({ ...client, key: stranger.key }) }, /must be the key of/],
    ["a user that is not wanted", mutual, { tls: { ...tls, ...pem(client) }, sasl }, /this listener takes SASL/],
  ])("%s is named as the cause, with no secret", async (_, address, security, cause) => {
    const { message } = await ensureTopics({ brokers: [address], ...security }, []).catch((error) => error);
    expect(message).toMatch(cause);
    expect(message).not.toMatch(new RegExp(`${password}|PRIVATE KEY`));
  });

  test("the TLS greeting names the broker, for proxies that route by it", async () => {
    const SNICallback = vi.fn((_, answer) => answer(new Error("This is no broker.")));
    const proxy = createServer({ ...pem(broker), SNICallback });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    await expect(ensureTopics({ brokers: [`localhost:${proxy.address().port}`], tls }, [])).rejects.toThrow();
    expect(SNICallback).toHaveBeenCalledWith("localhost", expect.anything());
  });
});

describe("the SDK's exporter", () => {
  async function startReading() {
    const topic = `otlp-${randomBytes(4).toString("hex")}`;
    const service = await deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: topic }).start(ALL);
    const record = (options = {}, brokers = () => stack.kafka.brokers) => {
      const producers = new Map();
      const send = (records) => {
        const address = brokers();
        if (!producers.has(address))
          producers.set(address, new Producer({ clientId: "agent", bootstrapBrokers: [address], retries: 0 }));
        return producers.get(address).send({ messages: records.map((one) => ({ topic, ...one })), acks: -1 });
      };
      const hw = headwater({ service: "agent", kafka: { send }, ...options });
      onTestFinished(async () => {
        await hw.shutdown();
        for (const producer of producers.values()) await producer.close();
      });
      return hw;
    };
    return { service, record };
  }

  test("delivers a batch and a span that are larger than a record, and what waited for the broker", async () => {
    const { service, record } = await startReading();
    const spool = join(folder, "spool");
    // This agent's broker never answers, and it dies in the middle of a payment.
    const killed = await runAgent(
      {},
      `const agent = headwater({ service: "agent", spool: ${JSON.stringify(spool)}, kafka: { send: () => new Promise(() => {}) } });
       const pay = agent.tool("pay", () => process.kill(process.pid, "SIGKILL"), { effect: "irreversible" });
       agent.run({ id: "killed", name: "payment" }, () => pay({ amount: 5 }));`,
    );
    expect(killed.signal).toBe("SIGKILL");

    let brokers = `127.0.0.1:${await freePort()}`;
    const hw = record({ spool }, () => brokers);
    const texts = [2_000_000, ...Array(20).fill(100_000)].map((bytes) => randomBytes(bytes / 2).toString("hex"));
    const read = hw.tool("read", (at) => texts[at]);
    hw.run({ id: "large", name: "reading" }, () => texts.map((_, at) => read(at).length));
    expect(await hw.flush()).toBe(false);
    expect(readdirSync(spool).length).toBeGreaterThan(1);

    brokers = stack.kafka.brokers;
    await expect.poll(() => hw.flush(), PATIENTLY).toBe(true);
    expect(readdirSync(spool)).toEqual([]);
    await expect.poll(() => statuses(service), PATIENTLY).toEqual({ killed: "running", large: "completed" });
    const { effects } = await service.json("/api/v1/runs/killed/report");
    expect(effects).toMatchObject([{ tool: "pay", status: "running" }]);
    const report = () => service.json("/api/v1/runs/large/report");
    const reads = async () => (await report()).events.filter(({ name }) => name === "read");
    await expect.poll(reads, PATIENTLY).toHaveLength(21);
    expect((await report()).gaps.map(({ kind }) => kind)).toEqual(["content-cut"]);
    const details = await Promise.all((await reads()).map(({ id }) => service.json(`/api/v1/runs/large/events/${id}`)));
    expect(details.map(({ output }, at) => output === texts[at])).toEqual([false, ...Array(20).fill(true)]);
    expect(texts[0].startsWith(details[0].output)).toBe(true);
  });

  test("an agent that ends without a shutdown is told so, and is not held up", async () => {
    const { code, stderr } = await runAgent(
      {},
      `headwater({ service: "agent", kafka: { send: () => new Promise(() => {}) } }).run("job", () => {});`,
    );
    expect(code).toBe(0);
    expect(stderr).toContain("the process ended before `await hw.shutdown()`");
  });
});
