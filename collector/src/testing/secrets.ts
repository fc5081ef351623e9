// Fake secrets, put together here so that no scanner takes them for real ones.
import { createHash, createSecretKey } from "node:crypto";
import { createRedactor, RedactionRules } from "../index.ts";

export const TOKEN = /(?:REDACTED|CONCEALED)_[\da-f]{20}/g;

export const redactorWith = (rules = {}, { storeReasoning = false, key = "one" } = {}) =>
  createRedactor(createSecretKey(Buffer.from(key)), { rules: [RedactionRules.parse(rules)], storeReasoning });

const base64 = (length, seed = "") =>
  createHash("shake256", { outputLength: length }).update(`${seed}${length}`).digest("base64").slice(0, length);
export const noise = (length, seed = "") => base64(length, seed).replace(/[+/]/g, "7");
const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const marker = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

export const KEY_LINES = [base64(64, "a"), `${base64(30)}/+${base64(32)}`, base64(64, "c"), `${base64(22)}==`];

/** Each is known by its form. */
export const SECRETS = {
  openAi: ["sk", "proj", noise(48)].join("-"),
  anthropic: ["sk", "ant", "api03", noise(90)].join("-"),
  stripe: ["sk", "live", noise(24)].join("_"),
  aws: `AK${"IA"}${noise(16).toUpperCase()}`,
  google: `AI${"za"}${noise(35)}`,
  gitHub: ["ghp", noise(36)].join("_"),
  gitLab: ["glpat", noise(20)].join("-"),
  headwater: ["hw", "5e07c1d9".repeat(8)].join("_"),
  slack: ["xoxb", "2048", "4096", noise(24)].join("-"),
  slackWebhook: ["hooks.slack.com", "services", "T0AB12CD3", "B0AB12CD3", noise(24)].join("/"),
  huggingFace: ["hf", noise(34)].join("_"),
  sendGrid: ["SG", noise(22), noise(43)].join("."),
  jwt: [part({ alg: "HS256" }), part({ sub: "kim" }), noise(43)].join("."),
  pem: [marker("BEGIN"), ...KEY_LINES, marker("END")].join("\n"),
};
