import { isObject, type Json, oneLine } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { kindsOf } from "../turns/deeds.ts";
import { anyOf, pattern, plainWords } from "../turns/phrase-list.ts";
import { verbOf } from "./verbs.ts";

const REFUSAL = pattern(
  anyOf(`not, cannot, cant, couldnt, unable, fail*, reject*, declin*, denied, refus*, invalid, insufficient, forbidden
  unauthori*, blocked, aborted, too many, throttled, stopped after, exceeded, exceeds, expired, conflict, nothing was, no changes were
  nicht, fehlgeschlagen, abgelehnt, verweigert, no se, no fue, no enviad*, rechazad*, denegad*, fallid*, insuficiente*
  échec, échou*, impossible, rejet*, pas, não, recusad*, occupato, rejeitad*, falh*, non, rifiutat*, fallit*, niet, mislukt, geweigerd
  не, отклон*, 失败, 失敗, 拒绝, 拒否, 无法, 未能, 未发, 未保存, 未成功, 不足, できません, ませんでした, 却下, 실패, 거부`),
);
const STATUS_KEY = /^(?:status|state|result|outcome|estado|statut|etat|stato|resultado|ergebnis|状态|结果|状態|結果)$/i;
const END_OF_CLAUSE = /[,.:;(\n。—]/;
const REFUSED_IN_XML =
  /<(?:accepted|success|ok)>false<|<(?:\w{1,10}:)?(?:error|fault)>[^<]|<status>(?:fail|error|reject|den|declin)/i;
const MAX_LENGTH = 400;

/** An effect that was turned down says so first: in its opening clause, its status, or a flag such as `sent: false`. */
export function refusalOf({ name, input, output }: Event): string | undefined {
  const says = (text: Json | undefined): boolean => {
    if (typeof text !== "string" || text.length > MAX_LENGTH) return false;
    const word = REFUSAL.exec(plainWords(text).replaceAll("_", " ").split(END_OF_CLAUSE, 1)[0].slice(0, 80))?.[0];
    // A call that rejects something reports it as rejected.
    return (
      word !== undefined && !plainWords(`${name} ${textOf(input)}`).includes(word.replace("denied", "den").slice(0, 5))
    );
  };
  const isOwnDeed = (key: string): boolean =>
    /^(?:accepted|confirmed|applied|delivered|saved)$/.test(key) ||
    // `created: false` tells that a record was there already.
    (key !== "created" &&
      (key.replace(/e?d$/, "") === verbOf(name)?.verb.replace(/e$/, "") ||
        kindsOf(name).some(({ done }) => done.test(key))));
  const refuses = ([key, value]: [string, Json]): boolean =>
    value === false ? isOwnDeed(key) : STATUS_KEY.test(key) && says(value);
  const isRefused = isObject(output)
    ? Object.entries(output).some(refuses)
    : says(output) || REFUSED_IN_XML.test(textOf(output).slice(0, MAX_LENGTH));
  return isRefused ? oneLine(textOf(output), 300) : undefined;
}
