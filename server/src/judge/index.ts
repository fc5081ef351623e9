// Apart from the server's index, so that a command can ask the judge with no database and no web server.
export { type Draft, draftPolicy, type TriedRule } from "./draft.ts";
export { type Complete, type Completion, completer, ModelError, PROTOCOLS } from "./model-client.ts";
export { type Judge, review, roomOf } from "./review.ts";
