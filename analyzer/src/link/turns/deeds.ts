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

/** Each kind of deed: its verbs, the other words that name it, and the forms that say that it was done. */
const KINDS = [
  [
    "cancel, void, terminate",
    "cancel*, annul*, anul*, storn*, kündig*, résili*, disd*, iptal, отмен*, إلغاء, रद्द, 取消, キャンセル, 解約, 취소",
    "cancelled, canceled, voided, terminated, storniert, gekündigt, cancelad*, anulad*, cancelei, annulé, annulée, résilié, résiliée, annullat*, disdett*, geannuleerd",
  ],
  [
    "book, rebook, reserve, buy, purchase, place",
    "book*, purchas*, reservar, réserver, buchen, buche, reservier*, bestell*, compra*, agend*, заброн*, 预订, 预约, 予約, 예약",
    "booked, rebooked, reserved, bought, purchased, placed, ordered, scheduled, gebucht, umgebucht, reserviert, bestellt, reservad*, agendad*, reservei, agendei, réservé, réservée, prenotat*, geboekt",
  ],
  [
    "update, change, modify, edit, set, add, upgrade, downgrade, switch, move, reschedule, replace, rename",
    "updat*, chang*, modif*, edit*, adding, upgrad*, downgrad*, switch*, reschedul*, cambi*, änder*, aktualisier*, actualiz*, atualiz*, alter*, à jour, измен*, 修改, 更改, 更新, 変更, 변경",
    "updated, changed, modified, upgraded, downgraded, switched, moved, rescheduled, renamed, geändert, aktualisiert, verschoben, actualizad*, cambiad*, atualizad*, alterad*, atualizei, alterei, modifié, modifiée, mis à jour, mise à jour, aggiornat*, gewijzigd",
  ],
  [
    "refund, reimburse",
    "refund*, reimburs*, money back, credit, reembols*, rembours*, erstatt*, rimbors*, estorn*, 退款, 返金, 환불",
    "refunded, reimbursed, credited, erstattet, zurückerstattet, gutgeschrieben, reembolsad*, estornad*, reembolsei, estornei, remboursé, remboursée, rimborsat*, terugbetaald",
  ],
  ["return", "return*, devol*, retour*, возврат*, 退货, 返品, 반품", "retourniert, devuelt*, devolvid*"],
  ["exchange, swap", "exchang*, swap*, umtausch*, обмен*, 换货, 交換, 교환", "exchanged, umgetauscht, échangé"],
  [
    "pay, wire, transfer, remit",
    "pay*, transfer*, settle, paga*, pagu*, transfier*, überweis*, zahl*, bezahl*, règle*, vire*, оплат*, 支付, 付款, 转账, 支払い, 支払っ, 振込, 振り込, 送金, 결제",
    "paid, wired, remitted, bezahlt, überwiesen, pagad*, transferid*, paguei, transferi, payé, payée, viré, pagat*, betaald",
  ],
  [
    "send, email, issue, notify, post",
    "send*, issuing, e-mail, emailing, forward*, reply, respond, share, text, tell them, tell him, tell her, remind*, envi*, reenvi*, manda*, respond*, encaminh*, envoy*, envoi*, répond*, transmet*, schick*, weiterleit*, antwort*, отправ*, 发送, 发给, 发一, 通知, 回复, 转发, 送信, 送っ, 送付, 返信, 転送, 전송, 발송",
    "sent, resent, emailed, e-mailed, texted, messaged, notified, informed, told the, forwarded, gone out, went out, posted, paged, gesendet, geschickt, verschickt, versendet, benachrichtigt, weitergeleitet, enviad*, notificad*, enviei, envoyé, envoyée, transmis, prévenu, inviat*, verstuurd",
  ],
  [
    "delete, remove, drop, purge, wipe",
    "delet*, remov*, eras*, clean*, elimin*, borr*, supprim*, lösch*, entfern*, exclu*, apag*, удал*, 删除, 削除, 삭제",
    "deleted, removed, purged, wiped, erased, gelöscht, entfernt, eliminad*, borrad*, excluíd*, removid*, supprimé, supprimée, eliminat*, verwijderd",
  ],
  [
    "deploy, release, publish, ship",
    "deploy*, releas*, publish*, roll out, merge, push, despl*, déplo*, ausroll*, 部署, 发布, デプロイ, 배포",
    "deployed, published, merged, pushed, rolled out, ausgerollt, veröffentlicht, desplegad*, publicad*, implantad*, déployé, déployée, publié",
  ],
  [
    "create, file, submit, register, escalate",
    "creat*, submit*, open a, raise, escalat*, erstell*, anleg*, einreich*, crea, crear, crie, criar, créer, registr*, 创建, 提交, 申请, 作成, 登録, 申請, 提出",
    "created, filed, submitted, registered, enrolled, escalated, opened a, raised a, erstellt, angelegt, eingereicht, cread*, registrad*, criad*, criei, créé, créée, soumis, soumise",
  ],
  [
    "block, disable, deactivate, revoke, suspend, pause, skip, freeze, lock, close, unsubscribe",
    "switch off, turn off, sperr*, deaktivier*, schließ*, bloque*, bloqu*, desactiv*, desativ*, cerr*, cierr*, ferme*, 冻结, 停用, 关闭, 停止, 無効",
    "blocked, disabled, deactivated, revoked, suspended, paused, frozen, locked, closed, unsubscribed, gesperrt, deaktiviert, geschlossen, bloquead*, desactivad*, desativad*, cerrad*, bloqueei, bloqué, bloquée, désactivé, fermé",
  ],
  [
    "grant, approve, enable, unlock, assign, invite",
    "approv*, give, genehmig*, freigeb*, aprob*, aprov*, approuv*, 批准, 授予, 承認, 付与",
    "granted, approved, enabled, unlocked, assigned, invited, genehmigt, freigegeben, aprobad*, aprovad*, approuvé",
  ],
  [
    "restart, reboot, reset, rotate, revert, rollback, restore, scale",
    "roll back, rollout, undo, neustart*, reinici*, redémarr*, 重启, 回滚, 重置, 再起動, リセット",
    "restarted, rebooted, reset, rotated, reverted, rolled back, restored, scaled, neu gestartet, zurückgesetzt, reiniciad*, restablecid*, redémarré, réinitialisé",
  ],
].map(([verbs, others, done]) => ({ verbs, others, done }));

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

export interface DeedKind extends Pick<Deed, "name"> {
  /** Its first verb. */
  id: string;
  done: RegExp;
}

export const DEED_KINDS: DeedKind[] = KINDS.map((kind) => ({
  id: kind.verbs.split(",")[0],
  name: deedOfKinds([kind]).name,
  done: pattern(anyOf(kind.done)),
}));

export const ANY_DONE = pattern(anyOf(KINDS.map(({ done }) => done).join()));

export const ANY_DEED = deedOfKinds(KINDS);

export const kindsOf = remembered((tool): DeedKind[] => {
  const verb = verbOf(tool)?.verb;
  const nouns = nameWords(tool)
    .filter((word) => word !== verb)
    .join(" ");
  const named = (words: string): DeedKind[] => DEED_KINDS.filter(({ name }) => name.test(words));
  return verb && !LIGHT_VERBS.has(verb) ? named(verb) : named(`${verb ?? ""} ${nouns}`);
});

export const deedOf = remembered((tool): Deed => {
  const verb = verbOf(tool)?.verb ?? nameWords(tool)[0]?.slice(0, 40) ?? "do";
  const kinds = KINDS.filter((_, at) => kindsOf(tool).includes(DEED_KINDS[at]));
  return deedOfKinds([{ verbs: verb, others: "", done: "" }, ...kinds]);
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
