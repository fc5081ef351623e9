import { matchesOf, type Rule, WORD_START } from "./rule.ts";

/** A prefix, and what follows it. Nothing that can fail comes after a long repeat, so no match is taken back. */
const FORMATS: Record<string, [prefix: string, rest: string]> = {
  "OpenAI, Anthropic, OpenRouter, DeepSeek, Langfuse": ["sk-", "[\\w-]{20,500}"],
  Stripe: ["[sr]k_", "(?:live|test)_[A-Za-z\\d]{16,500}"],
  "Stripe webhooks": ["whsec_", "[A-Za-z\\d+/]{24,500}={0,2}"],
  AWS: ["A[KS]IA", "[A-Z\\d]{16}(?![A-Za-z\\d])"],
  Google: ["AIza", "[\\w-]{35}(?![\\w-])"],
  "Google OAuth": ["ya29\\.", "(?:c\\.)?[\\w-]{20,500}"],
  "Google OAuth clients": ["GOCSPX-", "[\\w-]{24,500}"],
  GitHub: ["gh[pousr]_", "[A-Za-z\\d]{30,500}"],
  "GitHub, fine-grained": ["github_pat_", "\\w{30,500}"],
  GitLab: ["gl(?:pat|rt|dt|ptt)-", "[\\w-]{20,500}"],
  Slack: ["(?:xox[abeprs]|xapp)-", "\\d[A-Za-z\\d-]{16,500}"],
  "Slack webhooks": ["hooks\\.slack\\.", "com/(?:services|workflows|triggers)/[\\w/]{24,500}"],
  "Hugging Face": ["hf_", "[A-Za-z\\d]{30,500}"],
  Groq: ["gsk_", "[A-Za-z\\d]{40,500}"],
  "xAI, Perplexity": ["(?:xai|pplx)-", "[A-Za-z\\d]{40,500}"],
  Replicate: ["r8_", "[A-Za-z\\d]{30,500}"],
  NVIDIA: ["nvapi-", "[\\w-]{40,500}"],
  Tavily: ["tvly-", "[\\w-]{24,500}"],
  Pinecone: ["pcsk_", "\\w{40,500}"],
  LangSmith: ["lsv2_", "(?:pt|sk)_\\w{30,500}"],
  npm: ["npm_", "[A-Za-z\\d]{36,500}"],
  PyPI: ["pypi-", "AgE[\\w-]{40,500}"],
  Docker: ["dckr_", "[po]at_[\\w-]{24,500}"],
  SendGrid: ["SG\\.", "[\\w-]{22}\\.[\\w-]{20,500}"],
  Shopify: ["shp(?:at|ca|pa|ss)_", "[a-f\\d]{32,500}"],
  DigitalOcean: ["do[opr]_v1_", "[a-f\\d]{40,500}"],
  Vault: ["hv[sb]\\.", "[\\w-]{24,500}"],
  Linear: ["lin_api_", "\\w{32,500}"],
  "1Password": ["ops_", "eyJ[\\w+/=-]{100,999}"],
  Doppler: ["dp\\.(?:st|pt|sa|ct)\\.", "[\\w.-]{40,500}"],
  Databricks: ["dapi", "[a-f\\d]{32}(?:-\\d)?(?![A-Za-z\\d])"],
  Atlassian: ["ATATT3", "[\\w=-]{100,500}"],
  Notion: ["ntn_", "[A-Za-z\\d]{40,500}"],
  Grafana: ["gl(?:sa|c)_", "[\\w+/=]{32,500}"],
  Supabase: ["(?:sbp|sb_secret)_", "[\\w-]{30,500}"],
  Sentry: ["sntry[su]_", "[\\w+/=]{60,500}"],
  age: ["AGE-SECRET-KEY-", "1[A-Z\\d]{58}"],
  "Discord webhooks": ["discord\\.", "com/api/webhooks/\\d{15,20}/[\\w-]{60,500}"],
  Headwater: ["hw_", "[a-f\\d]{64,500}"],
};

const formats = Object.values(FORMATS);
const prefixes = formats.map(([prefix]) => prefix);
const endsInMark = (prefix: string): boolean => /[-_.]$/.test(prefix);
/** `sk-learn-compatible-estimators` is a name. */
const NAME = /^[a-z]+(?:[-_.][a-z]{1,15}\d{0,4}|[-_.]\d{1,4}){2,12}$/;

export const providerKeys: Rule = {
  knownBy: "form",
  hint: [
    `[-_.](?=[\\w\\\\/.-]{16})(?<=${prefixes.filter(endsInMark).join("|")})`,
    ...prefixes.filter((prefix) => !endsInMark(prefix)).map((prefix) => `${prefix}[\\w-]{16}`),
  ].join("|"),
  find: matchesOf(new RegExp(`${WORD_START}(?:${formats.map((format) => format.join("")).join("|")})`, "g"), (key) =>
    NAME.test(key) ? undefined : key,
  ),
};

export const jwt: Rule = {
  knownBy: "form",
  hint: "eyJ[\\w-]{8}",
  find: matchesOf(new RegExp(`${WORD_START}eyJ[\\w-]{8,100000}(?:\\.\\.?[\\w-]{2,100000}){0,4}`, "g"), (found) =>
    // One part alone is any JSON in base64, such as a cursor. Two are a token that was cut.
    /\.(?:eyJ|\.?[\w-]{16})/.test(found) ? found : undefined,
  ),
};
