export interface Language {
  locale: string;
  currency: string;
  /** What stands between words. */
  space: string;
  /** Sentences with `_` where the values go. */
  asks: string[];
  tells: string[];
  yes: string;
  boilerplate: string;
  givenNames: string[];
  familyNames: string[];
  words: string[];
}

const list = (text: string): string[] => text.split(" ");

export const LANGUAGES: Language[] = [
  {
    locale: "en-US",
    currency: "USD",
    space: " ",
    asks: ["Could you look into _ for me? It has been 3 weeks.", "Please deal with _.", "Hi! This is about _, thanks."],
    tells: ["Here is what I found: _. Anything else?", "That concerns _.", "There are 2 things to note. First, **_**."],
    yes: "Yes, go ahead.",
    boilerplate:
      "All rights reserved. By using this service you agree to our terms and to the use of cookies on this site.",
    givenNames: list("Amelia Noah Priya Marcus Chloe Ethan Grace Omar Tessa Victor Mark Rose"),
    familyNames: list("O'Brien Whitfield Nakamura Okafor Lindqvist Brown Patel Smith-Reyes Young Castillo"),
    words: list(
      "the of and to in a is that for with river council budget survey harbour measured rose fell during winter northern report staff bridge repair delayed because supply local farmers water level record early station network traffic study found most older buildings need new roofs after storm while costs remain high",
    ),
  },
  {
    locale: "de-DE",
    currency: "EUR",
    space: " ",
    asks: ["Können Sie sich bitte um _ kümmern?", "Guten Tag, es geht um _. Ich warte seit 3 Wochen."],
    tells: ["Ich habe Folgendes gefunden: _.", "Das betrifft _. Kann ich sonst noch helfen?"],
    yes: "Ja, bitte.",
    boilerplate:
      "Alle Rechte vorbehalten. Mit der Nutzung dieses Dienstes stimmen Sie unseren Bedingungen und der Verwendung von Cookies zu.",
    givenNames: list("Jürgen Käthe Björn Annika Matthias Sören Heike Lukas Jörg Frieda"),
    familyNames: list("Müller Weiß Schröder Krüger Hoffmann Bäcker Neumann Groß Vogel Köhler"),
    words: list(
      "der die das und mit für nach Fluss Stadtrat Haushalt Umfrage Hafen gemessen stieg fiel während Winter nördlich Bericht Brücke Reparatur verzögert weil Lieferung Bauern Wasserstand früh Bahnhof Netz Verkehr Studie ältere Gebäude brauchen neue Dächer Sturm Kosten bleiben hoch",
    ),
  },
  {
    locale: "es-ES",
    currency: "EUR",
    space: " ",
    asks: ["¿Puede revisar _, por favor?", "Hola, escribo por _. Llevo 3 semanas esperando."],
    tells: ["Esto es lo que encontré: _.", "Se trata de _. ¿Algo más?"],
    yes: "Sí, adelante.",
    boilerplate:
      "Todos los derechos reservados. Al usar este servicio usted acepta nuestras condiciones y el uso de cookies en este sitio.",
    givenNames: list("José María Íñigo Lucía Andrés Sofía Raúl Inés Tomás Begoña"),
    familyNames: list("García Muñoz Pérez Ibáñez Fernández Núñez Ortega Gómez Salazar Ríos"),
    words: list(
      "el la de y en que para con río consejo presupuesto encuesta puerto medido subió bajó durante invierno norte informe puente reparación retrasada porque suministro agricultores agua nivel estación red tráfico estudio edificios antiguos necesitan tejados nuevos tormenta costes altos",
    ),
  },
  {
    locale: "ru-RU",
    currency: "RUB",
    space: " ",
    asks: ["Проверьте, пожалуйста: _.", "Здравствуйте, вопрос про _. Жду уже 3 недели."],
    tells: ["Вот что удалось найти: _.", "Речь идёт о следующем: «_». Что-нибудь ещё?"],
    yes: "Да, подтверждаю.",
    boilerplate:
      "Все права защищены. Пользуясь этим сервисом, вы соглашаетесь с нашими условиями и с использованием файлов cookie на сайте.",
    givenNames: list("Пётр Иван Алексей Дмитрий Фёдор Сергей Никита Артём Олег Юрий"),
    familyNames: list("Смирнов Королёв Кузнецов Попов Соколов Лебедев Новиков Морозов Волков Зайцев"),
    words: list(
      "и в на с для после река совет бюджет опрос гавань измерен вырос упал зимой северный отчёт мост ремонт отложен потому поставки фермеры вода уровень рано станция сеть движение исследование старые здания требуют новые крыши шторм расходы остаются высокими",
    ),
  },
  {
    locale: "ja-JP",
    currency: "USD",
    space: "",
    asks: ["_について確認してください。", "こんにちは。_の件で3週間待っています。"],
    tells: ["確認したところ、_でした。", "対象は_です。ほかにご用件はありますか。"],
    yes: "はい、お願いします。",
    boilerplate:
      "無断転載を禁じます。本サービスを利用することで、利用規約とクッキーの使用に同意したものとみなされます。",
    givenNames: list("太郎 花子 健 美咲 翔太 陽子 直樹 さくら 大輔 恵"),
    familyNames: list("山田 佐藤 鈴木 高橋 田中 伊藤 渡辺 中村 小林 林"),
    words: list(
      "の は が を に で 河川 議会 予算 調査 港湾 測定した 上昇し 低下し 冬季 北部 報告書 橋梁 修理 遅れた ため 供給 農家 水位 記録 早朝 駅前 ネットワーク 交通量 研究 古い 建物 必要な 新しい 屋根 台風 費用 高いまま",
    ),
  },
  {
    locale: "zh-CN",
    currency: "CNY",
    space: "",
    asks: ["请帮我查一下_的情况。", "你好，关于_我已经等了3周。"],
    tells: ["查询结果为_。", "这涉及_，还需要别的帮助吗？"],
    yes: "好的，请继续。",
    boilerplate: "版权所有，保留一切权利。使用本服务即表示您同意我们的条款以及本网站对缓存文件的使用。",
    givenNames: list("伟 秀英 建国 静 志强 丽娟 洋 晓明 敏 海燕"),
    familyNames: list("王 李 张 刘 陈 杨 黄 赵 欧阳 吴"),
    words: list(
      "的 了 在 和 对 河流 议会 预算 调查 港口 测量 上升 下降 期间 冬季 北部 报告 桥梁 维修 推迟 因为 供应 农民 水位 记录 车站 网络 交通 研究 发现 老旧 建筑 需要 更换 屋顶 风暴 成本 仍然 偏高",
    ),
  },
  {
    locale: "ar-EG",
    currency: "EGP",
    space: " ",
    asks: ["من فضلك راجع _.", "مرحبا، سؤالي عن _ وأنا أنتظر منذ ٣ أسابيع."],
    tells: ["هذا ما وجدته: _.", "الأمر يتعلق بما يلي _، هل من شيء آخر؟"],
    yes: "نعم، تفضل.",
    boilerplate:
      "جميع الحقوق محفوظة. باستخدامك هذه الخدمة فإنك توافق على شروطنا وعلى استخدام ملفات الارتباط في هذا الموقع.",
    givenNames: list("أحمد فاطمة يوسف ليلى خالد مريم إبراهيم نور طارق سلمى"),
    familyNames: list("المصري حسن الخطيب منصور النجار سليمان الحداد عثمان الشامي صالح"),
    words: list(
      "في من على إلى مع بعد النهر المجلس الميزانية المسح الميناء قياس ارتفع انخفض خلال الشتاء الشمالي التقرير الجسر إصلاح تأخر بسبب الإمداد المزارعون المياه مستوى المحطة الشبكة المرور الدراسة المباني القديمة تحتاج أسقف جديدة العاصفة التكاليف مرتفعة",
    ),
  },
  {
    locale: "hi-IN",
    currency: "INR",
    space: " ",
    asks: ["कृपया _ की जाँच करें।", "नमस्ते, _ के लिए 3 हफ़्ते से इंतज़ार है।"],
    tells: ["मुझे यह मिला: _।", "यह _ के बारे में है। और कुछ?"],
    yes: "हाँ, कर दीजिए।",
    boilerplate: "सर्वाधिकार सुरक्षित। इस सेवा का उपयोग करके आप हमारी शर्तों और इस साइट पर कुकीज़ के उपयोग से सहमत होते हैं।",
    givenNames: list("राहुल प्रिया अमित सुनीता विक्रम अंजलि रोहन कविता अर्जुन मीरा"),
    familyNames: list("शर्मा वर्मा गुप्ता सिंह पटेल जोशी मेहता यादव चौहान नायर"),
    words: list(
      "का की में और से के लिए नदी परिषद बजट सर्वेक्षण बंदरगाह मापा बढ़ा घटा दौरान सर्दी उत्तरी रिपोर्ट पुल मरम्मत देरी क्योंकि आपूर्ति किसान पानी स्तर स्टेशन नेटवर्क यातायात अध्ययन पुरानी इमारतें ज़रूरत नई छत तूफ़ान लागत ऊँची",
    ),
  },
];
