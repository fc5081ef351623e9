import { wordSet } from "../../common/collections.ts";
import { remembered } from "../../common/remembered.ts";
import { nameWords } from "../../read/payloads.ts";

const READS = wordSet(`get list search find read fetch lookup look query check view describe show inspect retrieve load
  browse scrape crawl grep glob ls cat count calculate calc compute estimate think analyze analyse summarize summarise
  parse validate verify compare preview quote is has can explain classify extract translate convert download visit
  simulate test status track recall`);

const WRITES = wordSet(`create add insert put post write edit update modify change set patch replace append save store
  upload delete remove drop destroy purge clear cancel book reserve order purchase buy sell pay charge refund transfer
  withdraw deposit issue send email notify reply forward publish submit deploy release rollback revert restore migrate
  apply merge push commit install uninstall restart reboot start stop kill terminate scale provision grant revoke
  approve reject assign invite register subscribe unsubscribe enable disable activate deactivate close archive move
  rename copy schedule reschedule exchange return reset rotate block ban place upsert ship void make suspend
  wire remit disburse payout checkout settle debit reimburse credit bill mint dispatch sign renew upgrade downgrade
  pause resume skip snooze extend adjust increase decrease resize reassign unassign escalate resolve reopen transition
  route tag untag mark share lock unlock unblock freeze unfreeze mute silence acknowledge enroll enrol waive rebook
  resend refill restock promote drain evict truncate wipe erase decline deny accept amend attach detach overwrite
  decommission deprovision onboard offboard quarantine isolate redeem comment remember forget sms invoice import rollout
  decide authorize authorise unpublish uncordon cordon flush prune redirect dismiss hire fire lend queue join enter deliver annotate substitute trigger launch nominate hide donate reload relocate`);

/** Tools are named in their makers' languages. Each line gives the English verb that the others stand for. */
const TRANSLATIONS = new Map(
  `get holen abrufen lesen laden anzeigen abfragen obtener consultar leer ver obtenir lire consulter recuperer afficher obter ler ottieni leggi consulta ophalen 获取 查询 查看 读取 取得 照会
  search suchen suche finden buscar chercher rechercher trouver pesquisar procurar cerca trova zoek zoeken 搜索 検索
  list auflisten liste listar lister elenca
  check pruefen prüfen verificar comprobar verifier verifica controlla checar conferir 检查
  calculate berechnen calcular calculer calcola 计算
  create anlegen erstellen erstelle erfassen eintragen hinzufuegen crear agregar anadir registrar creer ajouter enregistrer criar adicionar cadastrar crea aggiungi registra aanmaken 创建 添加 作成 登録
  update aendern ändern aktualisieren setzen bearbeiten actualizar modificar cambiar editar modifier changer mettre atualizar alterar aggiorna modifica wijzig 更新 修改 変更
  sign signieren unterschreiben firmar signer assinar
  set definir establecer festlegen
  replace ersetzen sustituir reemplazar remplacer substituir
  write schreiben speichern escribir guardar ecrire sauvegarder escrever salvar gravar scrivi salva 保存
  delete loeschen löschen entfernen eliminar borrar supprimer excluir apagar remover elimina cancella verwijder 删除 削除
  cancel stornieren kuendigen kündigen absagen cancelar anular annuler resilier annulla annuleer 取消 キャンセル
  book buchen umbuchen reservieren bestellen reservar agendar programar comprar reserver commander planifier marcar prenota ordina boek 预订 予約
  pay zahlen bezahlen ueberweisen überweisen auszahlen pagar transferir cobrar payer virer paga betaal 支付 转账 振込
  refund erstatten reembolsar rembourser estornar rimborsa 退款 返金
  send senden sende versenden verschicken weiterleiten antworten enviar reenviar responder notificar envoyer repondre transferer encaminhar invia verstuur 发送 送信
  submit einreichen ausstellen emitir presentar solicitar emettre soumettre deposer submeter emetti 提交 申請
  approve genehmigen freigeben aprobar approuver aprovar approva 批准 承認
  assign zuweisen asignar attribuer assigner atribuir assegna
  close schliessen schließen cerrar fermer cloturer fechar encerrar chiudi 关闭
  block sperren deaktivieren bloquear desactivar bloquer desactiver desativar blocca
  apply anwenden aplicar appliquer applica
  deploy ausrollen desplegar publicar deployer publier implantar pubblica 部署`
    .split("\n")
    .map((line) => line.trim().split(" "))
    .flatMap(([verb, ...others]) => others.map((other) => [other, verb] as const)),
);

/** Calls that steer the agent itself, and change nothing outside it. */
const STEERING =
  /^(?:(?:transfer|handoff|delegate) to .*\b(?:agents?|assistant|coworker)\b|todo |write todos|update plan$|final (?:answer|output|result)$|(?:close|spawn|wait|send input)(?: agent)?$)/;

/** What a tool's name says that it does, going by the first verb in it. */
export const verbOf = remembered((name): { verb: string; writes: boolean } | undefined => {
  const own = nameWords(name.replace(/^mcp__.*?__/, "")).map((word) => TRANSLATIONS.get(word) ?? word);
  if (STEERING.test(own.join(" "))) return { verb: own[0], writes: false };
  if (/^(?:file|log|open|record|raise)$/.test(own[0]) && PAPERS.has(own.at(-1) ?? ""))
    return { verb: "create", writes: true };
  // In `find_or_create_user` the second verb counts.
  const joined = own.find((word, at) => writes(word) && ["or", "and"].includes(own[at - 1]));
  const last = own.at(-1) ?? "";
  const plain = own.find(
    (word, at) =>
      (READS.has(word) && (at === own.length - 1 || !AMBIGUOUS.has(own[0]))) || (writes(word) && !AMBIGUOUS.has(word)),
  );
  const verb = joined ?? (AMBIGUOUS.has(own[0]) && plain !== last ? undefined : plain);
  if (verb) return { verb, writes: writes(verb) };
  // In `order_details` and `gh_issue_comments` the ambiguous word is a noun.
  if (own.length > 1 && LOOKUP_NOUNS.has(last)) return { verb: last, writes: false };
  const ambiguous = own.find((word) => AMBIGUOUS.has(word));
  return ambiguous === undefined ? undefined : { verb: ambiguous, writes: true };
});

const writes = (word: string): boolean =>
  WRITES.has(word) || (word.startsWith("re") && word.length > 5 && WRITES.has(word.slice(2)));

/** These are nouns as often as verbs. */
const AMBIGUOUS = wordSet(
  "order email issue book release refund return exchange schedule transfer post commit deploy store change purchase charge place wire payout checkout debit credit bill route tag share lock freeze resume comment transition sms invoice import rollout",
);
/** To file, log or open one of these is to create it. */
const PAPERS = wordSet("expense claim bug complaint dispute request payment hours time incident case pr");
const LOOKUP_NOUNS = wordSet(
  "details info history policy rate rates notes log eligibility limit limits fee fees options methods balance score report summary windows planner cloud price parser comments items lines slots events metrics usage state data records",
);
