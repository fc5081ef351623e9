// Left to itself, the client asks the first broker that takes a connection about all the others, and one that hangs
// still takes connections. Nor does it give up on a broker that the cluster has given up on.
import {
  type Base,
  type BaseOptions,
  type Broker,
  type Connection,
  ConnectionPool,
  kGetBootstrapConnection,
  kGetConnection,
  MultipleErrors,
  metadataV9,
  NetworkError,
  parseBroker,
} from "@platformatic/kafka";
import { answerWithin, severable } from "./deadline.ts";

const WATCH_MS = 500;
/** A broker that is cut off from the others goes on telling what it last knew, so none is asked for long. */
const WATCHES_A_TURN = 10;
/** Then the next broker is asked as well. */
const HEAD_START_MS = 250;
const ANSWER_MS = 10_000;

const addressOf = ({ host, port }: Broker): string => `${host}:${port}`;

/** Has the client keep to the brokers that work. Gives a function that ends it, and fails all that waits on it. */
export function withFailover(client: Base<BaseOptions>, options: BaseOptions): () => void {
  const lookout = new Lookout(options);
  const severClient = severable(client);

  client[kGetBootstrapConnection] = (callback) => {
    lookout.survey().then((connection) => callback(null, connection), callback);
  };
  // With no broker, as for a partition that has no leader, the client would throw where nothing can catch it.
  client[kGetConnection] = (broker: Broker | undefined, callback) => {
    if (broker && !lookout.hasLeft(addressOf(broker))) return client.connections.get(broker, callback);
    client.clearMetadata();
    callback(new NetworkError("The broker that is needed has left the cluster."));
  };

  let watches = 0;
  async function watch(): Promise<void> {
    if (++watches % WATCHES_A_TURN === 0) lookout.turn();
    await lookout.survey().catch(() => {});
    for (const [address, connection] of client.connections) {
      if (!lookout.hasLeft(address)) continue;
      client.clearMetadata();
      connection.socket?.destroy();
    }
    timer.refresh();
  }
  const timer = setTimeout(watch, WATCH_MS).unref();

  return () => {
    clearTimeout(timer);
    lookout.close();
    severClient();
  };
}

/** Knows which brokers the cluster has. Its connections are its own, since a fetch or a write holds one up. */
class Lookout {
  readonly close: () => void;
  readonly #connections: ConnectionPool;
  /** In the order in which to ask. */
  #brokers: Broker[];
  #members: Set<string> | undefined;
  readonly #asking = new Map<string, Promise<{ connection: Connection; members: Broker[] }>>();

  constructor(options: BaseOptions) {
    this.#connections = new ConnectionPool(options.clientId, options);
    this.close = severable({ connections: this.#connections });
    this.#brokers = options.bootstrapBrokers.map((broker) => parseBroker(broker)).sort(() => Math.random() - 0.5);
  }

  hasLeft(address: string): boolean {
    return this.#members?.has(address) === false;
  }

  turn(): void {
    this.#brokers = [...this.#brokers.slice(1), this.#brokers[0]];
  }

  /** Gives a connection to a broker that has just answered. */
  async survey(): Promise<Connection> {
    const [broker, { connection, members }] = await firstOf(this.#brokers, (one) => this.#ask(one));
    this.#members = new Set(members.map(addressOf));
    this.#brokers = [...new Map([broker, ...this.#brokers, ...members].map((one) => [addressOf(one), one])).values()];
    return connection;
  }

  /** A broker that hangs has one question at a time. */
  #ask(broker: Broker): Promise<{ connection: Connection; members: Broker[] }> {
    const address = addressOf(broker);
    const ask = async (): Promise<{ connection: Connection; members: Broker[] }> => {
      const connection = await this.#connections.get(broker);
      try {
        const { brokers } = await answerWithin(ANSWER_MS, metadataV9.api.async(connection, [], false, false));
        if (brokers.length === 0) throw new Error(`The broker at ${address} is still starting.`);
        return { connection, members: brokers };
      } catch (error) {
        connection.socket?.destroy();
        throw error;
      }
    };
    const asking = this.#asking.get(address) ?? ask().finally(() => this.#asking.delete(address));
    this.#asking.set(address, asking);
    return asking;
  }
}

/** The first answer. Each broker is asked once the one before has failed, or has had its head start. */
function firstOf<Answer>(brokers: Broker[], ask: (broker: Broker) => Promise<Answer>): Promise<[Broker, Answer]> {
  const waiting = [...brokers];
  const errors: Error[] = [];
  let timer: NodeJS.Timeout | undefined;
  return new Promise((resolve, reject) => {
    function askNext(): void {
      clearTimeout(timer);
      const broker = waiting.shift();
      if (!broker) return;
      timer = setTimeout(askNext, HEAD_START_MS).unref();
      ask(broker).then(
        (answer) => {
          waiting.length = 0;
          resolve([broker, answer]);
        },
        (error) => {
          if (errors.push(error) === brokers.length) reject(new MultipleErrors("No broker answers.", errors));
          askNext();
        },
      );
    }
    askNext();
  });
}
