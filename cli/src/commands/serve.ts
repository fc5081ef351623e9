import { CheckedPolicy } from "@headwater/analyzer";
import { InputError, SERVER_ROLES, type ServerRole } from "@headwater/model";
import type { AlertRule, ServerOptions } from "@headwater/server";
import { Command, InvalidArgumentError } from "commander";
import { reportFailure } from "../failure.ts";
import { readYamlFile } from "../files/yaml-file.ts";
import { type AccessFlags, accessOf, withAccess } from "../options/access.ts";
import { type AnalysisFlags, analysisCapsOf, withAnalysisCaps } from "../options/analysis.ts";
import {
  commaList,
  DEFAULT_HOST,
  DEFAULT_PORT,
  type LimitOptions,
  limitsOf,
  notEmpty,
  oneOf,
  serverUrl,
  setting,
  wholeNumber,
  withLimits,
} from "../options/common.ts";
import { judgeNotice, type ServerJudgeFlags, serverJudgeOf, withServerJudge } from "../options/judge.ts";
import { type KafkaFlags, kafkaOf, withKafka } from "../options/kafka.ts";
import { type RedactionFlags, redactionOf, withRedaction } from "../options/redaction.ts";
import { replayNotice, type ServerReplayFlags, serverReplayOf, withServerReplay } from "../options/replay.ts";
import { type StorageFlags, signingSecrets, storageOf, withQueryCaps, withStorage } from "../options/storage.ts";
import { type StampingFlags, stampingOf, withStamping } from "../options/time-stamps.ts";
import { welcomeStory } from "../stories/welcome.ts";
import { printStory, tell } from "../terminal/output.ts";

interface ServeOptions
  extends LimitOptions,
    RedactionFlags,
    StorageFlags,
    KafkaFlags,
    AccessFlags,
    AnalysisFlags,
    ServerReplayFlags,
    StampingFlags,
    ServerJudgeFlags {
  roles?: ServerRole[];
  host: string;
  port: number;
  grpcPort: number | "off";
  policy?: string;
  alerts?: string;
  publicUrl?: string;
}

const DEFAULT_GRPC_PORT = 4317;
/** Within the 30 seconds that Kubernetes allows by default. */
const STOP_MS = 27_000;

const VARIABLES = `
Variables with no flag:
  HEADWATER_SECRET              the store's secret, the same in every process (default: the file "secret" in --data)
  HEADWATER_SIGNING_SECRETS     what seals are signed with, the newest first (default: the store's secret)
  HEADWATER_ADMIN_KEY           an admin key of the project "default", which is not stored
  HEADWATER_OIDC_CLIENT_SECRET  the secret for --oidc-client-id (default: none, as for a public client)
  HEADWATER_JUDGE_KEY           the key for --judge-url
  HEADWATER_REPLAY_KEY          the key for --replay-url
  HEADWATER_TSA_CREDENTIALS     user:password, if the authority at --tsa-url wants them
  HEADWATER_LOG_LEVEL           error, warn, debug or silent (default: "warn")`;

export function serveCommand(distDir: string, version: string): Command {
  const command = new Command("serve")
    .description("receive traces, and serve the API and the web interface")
    .addHelpText("after", VARIABLES)
    .addOption(setting("--port <port>", "the port; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT))
    .addOption(setting("--grpc-port <port|off>", "the port for OTLP/gRPC", portOrOff, DEFAULT_GRPC_PORT))
    .addOption(setting("--host <host>", "the address to listen on", notEmpty, DEFAULT_HOST))
    .addOption(
      setting("--roles <role,...>", `some of ${SERVER_ROLES.join(", ")}`, commaList(oneOf(SERVER_ROLES)), undefined),
    )
    .addOption(setting("--alerts <file>", "YAML rules for what to post to a webhook", notEmpty, undefined))
    .addOption(setting("--public-url <url>", "the address at which users reach this server", serverUrl, undefined))
    .addOption(setting<string | undefined>("--policy <file>", "a YAML policy to hold runs to", notEmpty, undefined));
  withRedaction(command);
  withQueryCaps(command);
  withAnalysisCaps(command);
  withServerJudge(command);
  withServerReplay(command);
  withStamping(command);
  return withLimits(withKafka(withStorage(withAccess(command))), [
    "requestBytes",
    "valueBytes",
    "valueDepth",
    "events",
  ]).action(async (options: ServeOptions) => {
    const { startServer } = await import("@headwater/server");
    const { host, port, publicUrl } = options;
    const storage = storageOf(options);
    const grpc = grpcOf(options, command.getOptionValueSource("grpcPort") !== "default");
    const policies = options.policy === undefined ? [] : await readYamlFile(options.policy, CheckedPolicy);
    const alerts = options.alerts === undefined ? [] : await readAlerts(options.alerts);
    const judge = serverJudgeOf(options);
    if (judge) tell(judgeNotice(judge));
    const replay = serverReplayOf(options);
    if (replay) tell(replayNotice(replay));
    const server = await startServer({
      replay,
      judge,
      host,
      port,
      grpc,
      ...storage,
      ...(await accessOf(options)),
      roles: options.roles,
      kafka: kafkaOf(options),
      distDir,
      version,
      policies,
      alerts,
      redaction: await redactionOf(options),
      signingSecrets: signingSecrets(),
      stamping: stampingOf(options),
      publicUrl,
      limits: limitsOf(options),
      analysisCaps: analysisCapsOf(options),
      listWaitMs: 1000 * options.maxListWaitSeconds,
    });
    for (const warning of server.warnings) tell(`warning: ${warning}`);
    if (storage.clickhouse && !storage.secret)
      tell(
        `warning: HEADWATER_SECRET is not set, so the store's secret is the file \`secret\` in ${storage.dataDir}. ` +
          "Every other process needs it. Keep a copy: the store does not open without it.",
      );
    const stopped = stopSignal();
    const signOnAt = options.oidcIssuer && publicUrl;
    await printStory(
      welcomeStory({ ...server, signOnAt }, storage.clickhouse?.url ?? storage.dataDir, options.roles),
    ).catch(reportFailure);
    await stopped;
    tell("Stopping: finishing the requests in flight.");
    setTimeout(giveUp, STOP_MS).unref();
    await server.close();
  });
}

function giveUp(): never {
  tell("error: The store or Kafka has not answered, so the server ends without it. Nothing acknowledged is lost.");
  process.exit(1);
}

async function readAlerts(file: string): Promise<AlertRule[]> {
  const rules = await readYamlFile(file, (await import("@headwater/server")).AlertRule);
  const twin = rules.find((rule) => rule !== rules.find(({ name }) => name === rule.name));
  if (twin) throw new InputError(`${file}: two rules have the name "${twin.name}". Give each its own.`);
  return rules;
}

function portOrOff(text: string): number | "off" {
  if (text === "off") return text;
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 0 to 65535, or off.");
}

function grpcOf({ port, grpcPort }: ServeOptions, wasAsked: boolean): ServerOptions["grpc"] {
  if (grpcPort === "off") return undefined;
  // Whoever asks for any free port wants to stay out of other servers' way.
  return { port: wasAsked || port !== 0 ? grpcPort : 0, required: wasAsked };
}

/** One Ctrl-C can arrive twice, from the terminal and from npm. So only a later signal ends the process at once. */
function stopSignal(): Promise<void> {
  const signals = ["SIGINT", "SIGTERM"];
  return new Promise((stopped) => {
    const onSignal = (): void => {
      stopped();
      setTimeout(() => {
        for (const signal of signals) process.off(signal, onSignal);
      }, 1000).unref();
    };
    for (const signal of signals) process.on(signal, onSignal);
  });
}
