// Apart from the server's index, so that a command can ask a model again with no database and no web server.
export { type Chat, chatter, type Endpoint } from "../judge/model-client.ts";
export { caseText } from "./case-text.ts";
export { type CaseResult, runCase } from "./run-case.ts";
export { runExperiment } from "./run-experiment.ts";
export { tryFix } from "./try-fix.ts";
