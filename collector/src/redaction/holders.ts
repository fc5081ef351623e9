// JSON objects whose other members show that one of them is a secret.
import type { JsonNode } from "./json-nodes.ts";
import { isCardNumber } from "./personal-data.ts";
import { isGiven, isKeyLike, type SecretNames, type ValueTest } from "./secret-names.ts";
import { isReply, REPLY_FIELD } from "./secret-tools.ts";

export const HOLDER_HINT = String.raw`SecureString|lease_duration|/secrets/|CONCEALED[\\"]|"sensitive|httpOnly|sameSite|secret_?(?:value|version)|card\\{0,15}": ?\{`;

/** The test of what a secret store holds. It covers all that is nested, but for what only says where and who. */
const isStored: ValueTest = (value) => isGiven(value);
const DESCRIBES =
  /^(?:metadata|user|username|login|host|hostname|port|engine|db|dbname|database|region|name|type|id|keys|description|version|path|domain|expires|policies)$|(?:_id|Id|Identifier|_time|_at|_name|Name|Crc32c)$/;

const VALUE = /^(?:value|text|keys|input|input_text|content)$/i;
const NAMES = ["name", "Name", "key", "Key", "secretKey", "ParameterKey"];
const LOCATORS = ["selector", "css", "xpath", "locator", "element", "field", "label", "placeholder", "target"];
const PASSWORD_FIELD = /pass(?:word|wd|code|phrase)|\bpwd\b/i;
const OTHER_CONTROL = /forgot|reset|link|button|checkbox|hint|error|message|policy/i;

type Beside = (field: string) => string | undefined;

/** `outer` is the test of the object that holds the member. */
export function testOfMember(
  { key = "", parent }: JsonNode,
  outer: ValueTest | undefined,
  { testFor }: SecretNames,
): ValueTest | undefined {
  const beside: Beside = (field) => parent?.members?.get(field)?.text;
  if (isStoredAt(key, beside, parent) || (outer === isStored && !DESCRIBES.test(key))) return isStored;
  const own = testFor(key);
  if (own) return own;
  if (key === "code" && isCard(beside, parent)) return testFor("card_code");
  if (parent?.key === "cookies" && !DESCRIBES.test(key)) return isKeyLike;
  if (VALUE.test(key) && isPasswordField(beside)) return isGiven;
  if (/^(?:value|Value|ParameterValue)$/.test(key)) {
    if (isCookie(beside, parent)) return (value) => value.length >= 8 && isGiven(value);
    // Lists of variables and headers are often `{ name, value }`.
    return NAMES.map((field) => testFor(beside(field) ?? "")).find(Boolean) ?? outer;
  }
  if (/^(?:raw|computed|number)$/.test(key) || (outer === isReply && REPLY_FIELD.test(key))) return outer;
  // Under a secret's name an object may be a schema, so only what looks generated counts.
  return outer && !DESCRIBES.test(key) && key !== "pattern" ? isKeyLike : undefined;
}

function isStoredAt(key: string, beside: Beside, parent?: JsonNode): boolean {
  switch (key) {
    case "SecretString":
      return true;
    case "Value":
      return beside("Type") === "SecureString";
    // Azure Key Vault, 1Password and Terraform
    case "value":
      return (
        /\.vault\.[a-z.]{5,30}\/secrets\//.test(beside("id") ?? "") ||
        beside("type") === "CONCEALED" ||
        beside("sensitive") === "true"
      );
    // Kubernetes and Vault
    case "data":
    case "stringData":
      return (
        beside("kind") === "Secret" ||
        (beside("lease_duration") !== undefined &&
          (beside("lease_id") ?? beside("renewable") ?? beside("request_id")) !== undefined)
      );
    // Docker
    case "auth":
      return parent?.parent?.key === "auths";
    // Google's Secret Manager
    case "payload":
      return /\/secrets\/[\w-]{1,255}\/versions\//.test(parent?.members?.get("name")?.text ?? "");
    default:
      return false;
  }
}

function isPasswordField(beside: Beside): boolean {
  if (beside("type") === "password") return true;
  const locators = LOCATORS.map((field) => beside(field) ?? "");
  if (beside("ref") !== undefined || beside("type") === "textbox") locators.push(beside("name") ?? "");
  return locators.some(
    (locator) => locator.length < 200 && PASSWORD_FIELD.test(locator) && !OTHER_CONTROL.test(locator),
  );
}

function isCard(beside: Beside, parent?: JsonNode): boolean {
  const number = beside("number") ?? beside("card_number") ?? beside("cardNumber") ?? "";
  return /card$/i.test(parent?.key ?? "") || isCardNumber(number.slice(0, 30).replace(/\D/g, ""));
}

function isCookie(beside: Beside, parent?: JsonNode): boolean {
  return (
    (beside("httpOnly") ?? beside("sameSite")) !== undefined ||
    /^cookies?$/i.test(parent?.parent?.key ?? parent?.key ?? "")
  );
}
