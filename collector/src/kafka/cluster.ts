// This folder is all that knows the client library. It is not kafkajs, whose idle connections take a twentieth of a
// core, and which reads no batch compressed with snappy or lz4.
import { isIP } from "node:net";
import { createSecureContext } from "node:tls";
import { InputError } from "@headwater/model";
import { Admin, type BaseOptions, type GenericError, type SASLOptions } from "@platformatic/kafka";
import { answerWithin } from "./deadline.ts";
import { withFailover } from "./failover.ts";

export interface KafkaConnection {
  /** Each as `host:port`. */
  brokers: string[];
  /** In PEM. With no `ca`, Node's own authorities are trusted. */
  tls?: { ca?: string; cert?: string; key?: string };
  sasl?: Pick<SASLOptions, "mechanism"> & { username: string; password: string };
}

export function clientOptions({ brokers, tls, sasl }: KafkaConnection): BaseOptions {
  // Callers do the patient retrying. The library's one retry is for a connection that has gone stale.
  const patience = { retries: 1, retryDelay: 100, timeout: 10_000 };
  // Hosted brokers and ingresses route by the name in the TLS greeting, where an IP address is not allowed.
  const tlsServerName = !brokers.some((broker) => isIP(broker.replace(/^\[|\]?:\d+$/g, "")));
  const security = { ...(tls && { tls, tlsServerName }), ...(sasl && { sasl }) };
  return { clientId: "headwater", bootstrapBrokers: brokers, ...patience, ...security };
}

/** The library wraps errors in layers, and only the innermost says what happened. */
export function kafkaError(error: unknown): Error {
  let inner = error as Error & { errors?: Error[] };
  for (let next: unknown = inner; next instanceof Error; next = inner.errors?.at(-1) ?? inner.cause) inner = next;
  return new Error(`Kafka: ${inner.message}`);
}

export const hasKafkaError = (error: unknown, id: string): boolean => !!(error as GenericError).findBy?.("apiId", id);

/** No broker answers, as opposed to one that refuses. */
export class KafkaAwayError extends InputError {}

const UNREACHABLE = /ECONNREFUSED|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|timed out|did not answer/;
const ADMIN_MS = 120_000;

export async function asAdmin<Result>(
  connection: KafkaConnection,
  act: (admin: Admin) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const options = clientOptions(connection);
  const admin = new Admin(options);
  const sever = withFailover(admin, options);
  signal?.addEventListener("abort", sever);
  try {
    // A key that does not fit fails before there is a socket, and the client would wait for one.
    if (connection.tls) createSecureContext(connection.tls);
    return await answerWithin(ADMIN_MS, act(admin));
  } catch (error) {
    const brokers = connection.brokers.join(", ");
    const { message } = kafkaError(error);
    const Refusal = UNREACHABLE.test(message) ? KafkaAwayError : InputError;
    throw new Refusal(`The brokers at ${brokers} cannot be used (${message}). ${adviceOn(message, connection)}`);
  } finally {
    signal?.removeEventListener("abort", sever);
    sever();
  }
}

function adviceOn(failure: string, { tls, sasl }: KafkaConnection): string {
  if (/SASL (mechanism|state)/i.test(failure)) return "Check --kafka-sasl, and that this listener takes SASL.";
  if (sasl && /authentication failed/i.test(failure))
    return `They refused the user "${sasl.username}" or its password. Check HEADWATER_KAFKA_PASSWORD and --kafka-sasl.`;
  if (/key values mismatch|bad decrypt|PEM routines|DECODER routines/.test(failure))
    return "--kafka-cert-key must be the key of --kafka-cert, with no passphrase.";
  if (/replication factor/i.test(failure)) return "Start the other brokers, or give a lower --kafka-replicas.";
  if (/altnames/.test(failure)) return "Their certificate is for another name. Check --kafka-brokers.";
  if (/certificate/.test(failure) && !/alert/.test(failure))
    return "Their certificate is not trusted. Give its authority with --kafka-ca.";
  if (UNREACHABLE.test(failure)) return "Check that Kafka is up, and that --kafka-brokers has its address.";
  if (!/closed|alert|ECONNRESET|EPIPE/.test(failure)) return "Check --kafka-*.";
  // A broker that dislikes a client hangs up, and gives no reason.
  const wants = [
    !tls && "TLS (--kafka-tls)",
    tls && `${tls.cert ? "another" : "a"} client certificate (--kafka-cert)`,
    !sasl && "a user (--kafka-user)",
  ];
  return `They hung up, and may want ${wants.filter(Boolean).join(" or ")}.`;
}
