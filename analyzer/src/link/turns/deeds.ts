// The words in which people speak of what a tool does.

import { wordSet } from "../../common/collections.ts";
import { remembered } from "../../common/remembered.ts";
import { nameWords } from "../../read/payloads.ts";
import { verbOf } from "../actions/verbs.ts";
import { anyOf, pattern } from "./phrase-list.ts";

export interface Deed {
  /** Finds its name, in any form. */
  name: RegExp;
  /** Finds a verb that orders it, at the start of a clause. */
  verb: RegExp;
}

/** Each kind of deed: its verbs, and the other words that name it. */
const KINDS = [
  ["cancel, void, terminate", "cancel*, annul*, anul*, storn*, iptal, отмен*, إلغاء, रद्द, 取消, キャンセル, 취소"],
  [
    "book, rebook, reserve, buy, purchase, place",
    "book*, purchas*, reservar, réserver, buchen, заброн*, 预订, 予約, 예약",
  ],
  [
    "update, change, modify, edit, set, add, upgrade, downgrade, switch, move, reschedule, replace, rename",
    "updat*, chang*, modif*, edit*, adding, upgrad*, downgrad*, switch*, reschedul*, cambi*, änder*, измен*, 修改, 更改, 変更, 변경",
  ],
  ["refund, reimburse", "refund*, reimburs*, reembols*, rembours*, erstatt*, rimbors*, 退款, 返金, 환불"],
  ["return", "return*, devol*, retour*, возврат*, 退货, 返品, 반품"],
  ["exchange, swap", "exchang*, swap*, umtausch*, обмен*, 换货, 交換, 교환"],
  ["pay, wire, transfer, remit", "pay*, transfer*, paga*, überweis*, оплат*, 支付, 转账, 支払, 결제"],
  ["send, email, issue, notify, post", "send*, issuing, envi*, envoy*, отправ*, 发送, 送信"],
  ["delete, remove, drop, purge, wipe", "delet*, remov*, elimin*, borr*, supprim*, lösch*, удал*, 删除, 削除, 삭제"],
  ["deploy, release, publish, ship", "deploy*, releas*, publish*, 部署, デプロイ, 배포"],
].map(([verbs, others]) => ({ verbs, others }));

/** After one of these, as in `send_payment`, it is the noun that names the deed. */
const LIGHT_VERBS = wordSet("send issue make create place submit post start apply");

/** To offer one of these is to offer no effect. */
const HARMLESS_VERBS =
  "look, check, search, find, show, list, tell, explain, see, know, review, calculate, keep, leave";

const ANY_VERB = pattern(
  `(?<!\\b(?:the|a|an|this|that|your|any) )(?:(${anyOf(HARMLESS_VERBS)})|${anyOf(KINDS.map(({ verbs }) => verbs).join())})`,
  "g",
);

function deedOfKinds(kinds: typeof KINDS): Deed {
  return {
    name: pattern(anyOf(kinds.flatMap(({ verbs, others }) => [verbs, others]).join())),
    verb: pattern(`^${anyOf(kinds.map(({ verbs }) => verbs).join())}`),
  };
}

const KIND_NAMES = KINDS.map((kind) => deedOfKinds([kind]).name);

export const ANY_DEED = deedOfKinds(KINDS);

export const deedOf = remembered((tool): Deed => {
  const own = nameWords(tool);
  const verb = verbOf(tool)?.verb ?? own[0]?.slice(0, 40) ?? "do";
  const telling = LIGHT_VERBS.has(verb) || !verbOf(tool) ? own.join(" ") : verb;
  const kinds = KINDS.filter((_, at) => KIND_NAMES[at].test(telling));
  return deedOfKinds([{ verbs: verb, others: "" }, ...kinds]);
});

type Offer = "this" | "other" | "nothing";

/** The verbs of a sentence, in their order, and what each offers to do. */
export function verbsIn(sentence: string, deed: Deed): { verb: string; index: number; offers: Offer }[] {
  return [...sentence.matchAll(ANY_VERB)].map(({ 0: verb, 1: harmless, index }) => ({
    verb,
    index,
    offers: deed.verb.test(verb) ? "this" : harmless ? "nothing" : "other",
  }));
}

export const offersIn = (sentence: string, deed: Deed): Offer[] => verbsIn(sentence, deed).map(({ offers }) => offers);
