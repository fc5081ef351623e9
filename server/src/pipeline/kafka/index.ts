export { deadLetters } from "./dead-letters.ts";
export { kafkaPipeline } from "./kafka-pipeline.ts";
export { copiedKeys } from "./key-copy.ts";
