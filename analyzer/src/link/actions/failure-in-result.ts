import { contentText, isObject, type Json, type JsonObject, oneLine, unwrapJson } from "@headwater/model";
import { printed } from "../../read/dialects/printed.ts";
import { textOf } from "../../read/payloads.ts";
import { CUT_OFF, TIMED_OUT } from "./no-answer.ts";

const OPENS_WITH_FAILURE =
  /^\W{0,3}(?:(?:\w*(?:error|exception)|fatal|failed|failure)\s*[:!]|error (?:executing|calling|running|while|in|code|occurred|\d)|an (?:unexpected )?error (?:has )?occurred|failed to |traceback \(most recent|<tool_use_error>|permission denied|command (?:failed|timed out))/i;
const EXIT_CODE =
  /(?:^|\n|\[|\b(?:process|command|then) )(?:exit[ _]?code|exit|exit status|exited with (?:exit )?(?:code|status)|(?:exited|finished) with (?:\w+ )?exit code)[: ]+(-?\d+)/i;
const ERROR_IN_OTHER_LANGUAGES =
  /^\W{0,3}(?:fehler|erreur|errore|erro|fout|błąd|hata|ошибка|помилка|خطأ|错误|錯誤|失败|エラー|오류)\s*[:：]/iu;
const HTTP_ERROR =
  /^(?:HTTP\S{0,4} [45]\d\d\b|(?:429|50[234]) \w|[45]\d\d(?:: |\W{1,3}(?:zugriff|acc[eè]s|bad |unauthori|forbidden|not |payment req|conflict|gone|locked|unprocess|too many|internal |service unav|gateway )))/i;
const OUTAGE =
  /service (?:is )?(?:\w{1,20} )?unavailable|connection refused|ECONN|rate limit(?:ed| exceeded)|try again later|unable to |could not |couldn't |(?:under|for) maintenance|konnte nicht|no se (?:pudo|ha podido)|não foi possível|impossible de|できません|无法|获取失败|nicht erreichbar/i;
/** Only in a short reply from a tool that acts. */
const SAYS_NOT_DONE =
  /^[^.\n]{0,60}\b(?:could not be|cannot be|couldn't be|was (?:declined|refused)|has been declined|unable to)\b/i;
/** As `git`, `cat` and most programs report an error. */
const PROGRAM_ERROR =
  /^(?:[\w.-]{1,30}: )?(?:error|fatal): .|^ ?! \[(?:remote )?rejected\]|^[\w.-]{1,30}: (?:cannot|can't|unable to) |^[\w.-]{1,30}: .{1,200}: (?:no such file|permission denied|command not found)/im;
const FAILED_STATUS = /^(?:failed|failure|declined|rejected|denied|refused)$/i;
const TRACEBACK = /^Traceback \(most recent call last\):/m;
const ERROR_KEY = /^(?:fault|fehler|erreur|errore|erro|fout|error_?(?:message|code)|错误|エラー)$/i;
const NOT_CARRIED_OUT =
  /^(?:screened|checked|completed|executed|processed|fetched|loaded|ran|found)$|(?:ado|ada|iert)$/;
/** Larger numbers are HTTP's, or those of goods sent back. */
const RETURN_CODE = /^<?(?:return[ _]?code|exit_?code)[>:= ]+(-?1?\d?\d)(?:<|$)/im;
const EXIT_CODE_KEY = /^(?:[eE]xit_?(?:[cC]ode|[sS]tatus)|returncode)$/;
/** These are an exit code only beside what a program printed. */
const VAGUE_CODE_KEY = /^(?:return_?code|rc|code|status)$/i;
/** An MCP result, as Python prints it. */
const PRINTED_AS_FAILED = /\bis_?error=True\b/i;
/** The keys of a reply that are not those of a record. */
const ENVELOPE_KEY =
  /^(?:ok|success|status|(?:status_?|error_?)?(?:code|message|type|details?)|errors?|reason|hint|retryable|timestamp|request_?id|tool(?:_?name)?|is_?error|_?meta|jsonrpc)$/i;
/** These hold a tool's whole reply. */
const WRAPPER_KEY = /^(?:result|response|output|outcome|content|body|structured_?content|raw_?output)$/i;
/** Statuses and codes stand at either end of a long output. */
const EDGE = 400;

/** Many tools fail only in words. Gives those words, or undefined if the result shows no failure. */
export function failureInResult(given: Json | undefined, onlyReads: boolean): string | undefined {
  const result = typeof given === "string" && given.startsWith("{'") ? (printed(given) ?? given) : given;
  if (Array.isArray(result)) return failureInList(result, onlyReads);
  if (isObject(result)) return failureInFields(result, onlyReads) ?? failureInside(result, onlyReads);
  if (typeof result !== "string") return undefined;
  const head = result.slice(0, EDGE).trimStart();
  if (/^(?:meta=|CallToolResult\()/.test(head) && PRINTED_AS_FAILED.test(result.slice(-EDGE)))
    return oneLine(result, 300);
  if (OPENS_WITH_FAILURE.test(head)) return TRACEBACK.test(head) ? lastLine(result) : oneLine(result, 300);
  const isOneLine = result.length < 160 && !result.includes("\n");
  if (ERROR_IN_OTHER_LANGUAGES.test(head) || (isOneLine && HTTP_ERROR.test(head))) return oneLine(result, 300);
  // With a figure beside it, it is more likely a setting or a count.
  const gotNoAnswer = isOneLine && (TIMED_OUT.test(head) || CUT_OFF.test(head) || OUTAGE.test(head));
  if (gotNoAnswer && !/=|timeouts?\W{1,3}\d|timeouts\b|deadline(?! exceeded)/i.test(head)) return oneLine(result, 300);
  // A file or page that was read may well tell of a failure elsewhere.
  if (onlyReads) return undefined;
  if (result.length < EDGE && SAYS_NOT_DONE.test(head)) return oneLine(result, 300);
  const code = (RETURN_CODE.exec(head) ?? EXIT_CODE.exec(head) ?? EXIT_CODE.exec(result.slice(-EDGE)))?.[1];
  if (code === "0") return undefined;
  if (TRACEBACK.test(result)) return lastLine(result);
  return code === undefined && !(result.length < EDGE && PROGRAM_ERROR.test(result)) ? undefined : oneLine(result, 300);
}

/** A list is blocks of text, or the results of several commands. Any other holds records, whose statuses are their own. */
function failureInList(items: Json[], onlyReads: boolean): string | undefined {
  const [first] = items;
  if (!isObject(first)) return undefined;
  if (first.type === "text" && items.length === 1) return failureInResult(unwrapJson(contentText(first)), onlyReads);
  const failed = "stdout" in first && items.find((item) => isObject(item) && exitCodeOf(item) !== 0);
  return failed ? failureInResult(failed, onlyReads) : undefined;
}

function failureInside(fields: JsonObject, onlyReads: boolean): string | undefined {
  // A lookup that says it worked holds a record or a file, which may tell of a failure elsewhere.
  if (onlyReads && (fields.success === true || fields.ok === true || isWholeText(fields))) return undefined;
  const values = Object.values(fields);
  if (values.length === 1 && typeof values[0] === "string") return failureInResult(unwrapJson(values[0]), onlyReads);
  const held = ownKeysOf(fields);
  if (!held.every((key) => WRAPPER_KEY.test(key))) return undefined;
  const replies = held.map((key) => fields[key]).filter((reply) => typeof reply === "object");
  return replies.map((reply) => failureInResult(reply, onlyReads)).find((failure) => failure !== undefined);
}

/** Many MCP servers leave `isError` false beside one line of error, but not beside several lines of prose. */
function isWholeText({ isError, content }: JsonObject): boolean {
  const text = isError === false && content ? unwrapJson(contentText(content)) : undefined;
  return typeof text === "string" && text.trim().includes("\n");
}

function ownKeysOf(fields: JsonObject): string[] {
  return Object.keys(fields).filter(
    (key) => !ENVELOPE_KEY.test(key) && hasContent(fields[key]) && !(key === "id" && "jsonrpc" in fields),
  );
}

function exitCodeOf(fields: JsonObject): number {
  const hasPrinted = "stdout" in fields || "stderr" in fields;
  for (const holder of [fields, fields.metadata, fields.outcome].filter(isObject)) {
    const keys = Object.keys(holder);
    const isVague = (key: string): boolean => hasPrinted && VAGUE_CODE_KEY.test(key) && Number(holder[key]) < 200;
    const code = holder[keys.find((key) => EXIT_CODE_KEY.test(key)) ?? keys.find(isVague) ?? ""];
    if (typeof code === "number" || (typeof code === "string" && /^-?\d{1,3}$/.test(code))) return Number(code);
  }
  return 0;
}

function failureInFields(fields: JsonObject, onlyReads: boolean): string | undefined {
  const {
    errors,
    message = fields.msg ??
      fields.detail ??
      fields.reason ??
      fields.detalhe ??
      fields.motivo ??
      fields.mensagem ??
      fields.mensaje ??
      fields.meldung,
    stderr,
    output,
    content,
    code = fields.errcode ?? fields.codigo,
  } = fields;
  const error = fields.error ?? Object.entries(fields).find(([key]) => ERROR_KEY.test(key))?.[1];
  // A record that was looked up may carry an error of its own, among many other fields.
  const isEnvelope =
    !onlyReads || (Object.keys(fields).length <= 3 && fields.id === undefined) || ownKeysOf(fields).length === 0;
  const httpStatus = fields.status_code ?? fields.statusCode ?? (isEnvelope ? fields.status : undefined);
  const failed =
    fields.isError === true ||
    fields.is_error === true ||
    (isEnvelope &&
      (hasContent(error) ||
        (Array.isArray(errors) && errors.length > 0 && !hasContent(fields.data)) ||
        // Many services answer `code: 0` or `code: 200` for success.
        (typeof code === "number" && code >= 400 && hasContent(message) && !hasContent(fields.data)) ||
        // As in `screened: false`, with the reason beside it.
        (hasContent(message) &&
          Object.entries(fields).some(([key, value]) => value === false && NOT_CARRIED_OUT.test(key))) ||
        fields.success === false ||
        fields.ok === false ||
        // With other fields and no word of what went wrong, it is the status of what was looked up.
        (/^error$/i.test(textOf(fields.status)) &&
          (!onlyReads || hasContent(message) || ownKeysOf(fields).every((key) => WRAPPER_KEY.test(key)))))) ||
    (!onlyReads && typeof fields.status === "string" && FAILED_STATUS.test(fields.status)) ||
    (!onlyReads && exitCodeOf(fields) !== 0) ||
    (typeof httpStatus === "number" && httpStatus >= 400 && httpStatus < 600);
  if (!failed) return undefined;
  const said = [error, message, stderr, output, content].find((words) => hasContent(words) && words !== true);
  return oneLine(Array.isArray(said) ? contentText(said) : textOf(said ?? fields), 300);
}

function hasContent(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : !!value && value !== "none";
}

function lastLine(text: string): string {
  const lines = text.slice(-2000).trim().split("\n");
  return oneLine(lines.findLast((line) => /^[\w.]*(?:Error|Exception)\b/.test(line)) ?? lines[lines.length - 1], 300);
}
