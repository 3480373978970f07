"""The words of decision files in other languages than English. Another is one more entry here.

Each is a list, parted by commas, in lower case; accents may be left out by whoever types one.

- `files`: names of what sits beside the records, and words that mark a folder of them.
- `labels`: what each field and section is called.
- `phrases`: regular expressions for what a status line says, by its English. `@` stands for a
  link or several, and a phrase wins over those listed after it. A status's first word is the one
  that `edit` writes, so it is plain text.
- `prose`: how a decision names its chosen option and gives its reason; and the months.
"""

import re
from unicodedata import normalize

Words = dict[str, str]

_GERMAN = {
    "files": {
        "template": "vorlage, muster",
        "index": "übersicht, uebersicht, inhalt, liesmich",
        "folder": "entscheidungen, architekturentscheidungen, entwurfsentscheidungen",
    },
    "labels": {
        "status": "zustand",
        "date": "datum, entscheidungsdatum",
        "deciders": "entscheider, entscheidende, entscheidungsträger, entschieden von",
        "authors": "autor, autorin, autoren",
        "title": "titel",
        "supersedes": "ersetzt, löst ab",
        "superseded_by": "ersetzt durch, ersetzt von, abgelöst durch, abgelöst von",
        "relates_to": "verwandte adrs, verwandte entscheidungen",
        "context": "kontext, kontext und problemstellung, kontext und problem, problemstellung, "
        "hintergrund, ausgangslage, fragestellung",
        "decision": "entscheidung, entscheidungsergebnis, ergebnis der entscheidung, beschluss, "
        "getroffene entscheidung, entscheidung und begründung, gewählte option, entscheid",
        "alternatives": "alternativen, betrachtete alternativen, verworfene alternativen, "
        "erwogene alternativen, geprüfte alternativen, abgelehnte alternativen, "
        "verworfene optionen",
        "options": "optionen, betrachtete optionen, erwogene optionen, betrachtete varianten",
        "comparison": "vor und nachteile der optionen",
        "consequences": "konsequenzen, folgen, auswirkungen, positive konsequenzen, "
        "negative konsequenzen",
        "links": "referenzen, verweise, weitere informationen, siehe auch",
    },
    "phrases": {
        "amended by": "(?:ergänzt|geändert|erweitert|präzisiert) (?:durch|von), "
        "(?:durch|von) (?:de[mn] |das )?@(?:ergänzt|geändert|teilweise (?:ersetzt|abgelöst))",
        "superseded by": "(?:ersetzt|abgelöst|überholt) (?:durch|von), "
        "(?:durch|von) (?:de[mn] |das )?@(?:ersetzt|abgelöst|überholt)",
        "supersedes": r"ersetzt(?=:? @| (?:d(?:ie|as|en)|teil\w+)\b), löst @ab",
        "superseded": "ersetzt, abgelöst",
        "proposed": "vorgeschlagen, vorschlag, entwurf, offen, ausstehend, zurückgestellt, "
        "in (?:prüfung|diskussion|arbeit|abstimmung), noch nicht (?:entschieden|akzeptiert)",
        "deprecated": "veraltet, überholt, obsolet, hinfällig, ungültig, nicht mehr gültig",
        "rejected": "abgelehnt, verworfen, zurückgezogen, nicht (?:akzeptiert|angenommen)",
        "accepted": "akzeptiert, angenommen, beschlossen, entschieden, genehmigt, freigegeben, "
        "umgesetzt, implementiert, aktiv, gültig",
        "partly": "teilweise, in teilen, nur (?:abschnitt|teil|punkt)",
        "section": "abschnitt",
        "this": "dieser?s? (?:entscheidung|adr), wurde, ist, und, inzwischen",
    },
    "prose": {
        "chosen": "gewählte option, gewählte variante, gewählt",
        "option": "variante",
        "because": "weil, da, denn",
        "months": "januar, februar, märz, april, mai, juni, juli, august, september, oktober, "
        "november, dezember",
    },
}

_FRENCH = {
    "files": {
        "template": "modèle, gabarit",
        "index": "sommaire, lisezmoi",
        "folder": "décisions",
    },
    "labels": {
        "status": "statut, état",
        "date": "date de décision, date de la décision",
        "deciders": "décideurs, décideur, décisionnaires",
        "authors": "auteur, auteurs, autrice",
        "title": "titre",
        "supersedes": "remplace",
        "superseded_by": "remplacé par, remplacée par",
        "relates_to": "adr liés, décisions liées",
        "context": "contexte, contexte et problématique, contexte et énoncé du problème, "
        "contexte et problème, problématique, problème",
        "decision": "résultat de la décision, décision prise, décision retenue, "
        "solution retenue, option retenue, option choisie, choix retenu",
        "alternatives": "alternatives considérées, alternatives envisagées, alternatives étudiées, "
        "alternatives écartées, alternatives rejetées, options écartées",
        "options": "options envisagées, options considérées, options étudiées, "
        "solutions envisagées",
        "comparison": "avantages et inconvénients des options",
        "consequences": "conséquences positives, conséquences négatives",
        "links": "liens, voir aussi, plus d informations",
        "metadata": "métadonnées, méta données",
    },
    "phrases": {
        "amended by": "(?:amendée?|complétée?|modifiée?|précisée?) par",
        "superseded by": "(?:remplacée?|supplantée?|annulée? et remplacée?) par",
        "supersedes": r"(?:annule et )?remplace(?= ?:? (?:@|l\w*\b|part|en part))",
        "superseded": "remplacé, remplacée, supplantée?",
        "proposed": "proposé, proposée, proposition, brouillon, ébauche, à l['’]étude, à valider, "
        "en (?:attente|discussion|revue|cours(?: de \\w+)?), reportée?",
        "deprecated": "déprécié, dépréciée, caduc, caduque, périmée?",
        "rejected": "rejeté, rejetée, refusée?, abandonnée?, annulée?, non (?:retenue?|acceptée?)",
        "accepted": "accepté, acceptée, approuvée?, adoptée?, validée?, actée?, retenue?, "
        "(?<!to )décidée?, implémentée?, en vigueur, actif",
        "partly": "partiellement, en partie, (?:seulement|uniquement) la (?:section|partie)",
        "this": "cette décision, cet adr, est, a été, et, désormais",
    },
    "prose": {
        "chosen": "option retenue, option choisie, solution retenue, retenue, choisie",
        "because": "parce que, car",
        "months": "janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, "
        "novembre, décembre",
    },
}

_SPANISH = {
    "files": {"template": "plantilla", "index": "índice, léeme", "folder": "decisiones"},
    "labels": {
        "status": "estado, estatus",
        "date": "fecha, fecha de decisión",
        "deciders": "decisores, decisor, decidido por, responsables",
        "authors": "autor, autora, autores",
        "title": "título",
        "supersedes": "reemplaza, reemplaza a, sustituye, sustituye a",
        "superseded_by": "reemplazado por, reemplazada por, sustituido por, sustituida por",
        "relates_to": "relacionado, relacionados, adr relacionados, decisiones relacionadas",
        "context": "contexto, contexto y problema, contexto y planteamiento del problema, "
        "antecedentes, problema",
        "decision": "resultado de la decisión, decisión tomada, opción elegida",
        "alternatives": "alternativas, alternativas consideradas, alternativas descartadas, "
        "alternativas evaluadas, alternativas rechazadas, opciones descartadas",
        "options": "opciones, opciones consideradas, opciones evaluadas",
        "comparison": "pros y contras de las opciones, ventajas y desventajas de las opciones",
        "consequences": "consecuencias, consecuencias positivas, consecuencias negativas",
        "links": "referencias, enlaces, más información, véase también",
    },
    "phrases": {
        "amended by": "(?:enmendad|modificad|ampliad|complementad)[oa] por",
        "superseded by": "(?:reemplazad|sustituid|superad|supersedid)[oa] por",
        "supersedes": "(?:reemplaza|sustituye)(?: al?)?",
        "superseded": "reemplazado, (?:reemplazad|sustituid|superad|supersedid)[oa]",
        "proposed": "propuesto, propuesta, borrador, pendiente, aplazad[oa], "
        "en (?:revisión|discusión|estudio|evaluación|espera)",
        "deprecated": "obsoleto, obsoleta, deprecad[oa], derogad[oa], en desuso, no vigente",
        "rejected": "rechazado, rechazada, descartad[oa], retirad[oa], cancelad[oa], "
        "no (?:aceptad|aprobad)[oa]",
        "accepted": "aceptado, aceptada, aprobad[oa], adoptad[oa], decidid[oa], implementad[oa], "
        "vigente, activ[oa]",
        "partly": "parcialmente, en parte, sólo la (?:sección|parte)",
        "section": "sección",
        "this": "est[ae] (?:decisión|adr), ha sido, fue, queda, y",
    },
    "prose": {
        "chosen": "opción elegida, opción seleccionada, opción escogida, elegida, seleccionada",
        "option": "opción, alternativa",
        "because": "porque, ya que",
        "months": "enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, "
        "noviembre, diciembre",
    },
}

_PORTUGUESE = {
    "files": {"template": "modelo", "index": "índice, sumário, leiame", "folder": "decisões"},
    "labels": {
        "status": "estado, situação",
        "date": "data, data da decisão",
        "deciders": "decisores, decidido por, responsáveis",
        "authors": "autor, autora, autores",
        "title": "título",
        "supersedes": "substitui",
        "superseded_by": "substituído por, substituída por",
        "relates_to": "adrs relacionados, adrs relacionadas, decisões relacionadas",
        "context": "contexto, contexto e problema, contexto e declaração do problema",
        "decision": "decisão, resultado da decisão, decisão tomada, opção escolhida",
        "alternatives": "alternativas, alternativas avaliadas, alternativas rejeitadas",
        "options": "opções, opções consideradas, opções avaliadas",
        "comparison": "prós e contras das opções",
        "consequences": "consequências, consequências positivas, consequências negativas",
        "links": "referências, mais informações, veja também, links relacionados",
    },
    "phrases": {
        "amended by": "(?:emendad|alterad|complementad)[oa] (?:por|pel[oa])",
        "superseded by": "(?:substituíd|superad|suplantad)[oa] (?:por|pel[oa])",
        "supersedes": "substitui(?: [oa])?",
        "superseded": "substituído, substituída, suplantad[oa]",
        "proposed": "proposto, proposta, rascunho, pendente, adiad[oa], "
        "em (?:revisão|discussão|análise|avaliação|aberto)",
        "deprecated": "depreciado, depreciada, descontinuad[oa], revogad[oa]",
        "rejected": "rejeitado, rejeitada, recusad[oa], não (?:aceit|aprovad)[oa]",
        "accepted": "aceito, aceit[ae], aprovad[oa], adotad[oa], ativ[oa], em vigor",
        "partly": "em parte, (?:apenas|somente) a (?:seção|parte)",
        "section": "seção",
        "this": "est[ae] (?:decisão|adr), foi, e",
    },
    "prose": {
        "chosen": "opção escolhida, opção selecionada, escolhida",
        "option": "opção",
        "because": "porque, pois",
        "months": "janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, "
        "outubro, novembro, dezembro",
    },
}

_JAPANESE = {
    "files": {
        "template": "テンプレート, テンプレ, 雛形, ひな形",
        "index": "目次, 一覧",
        "folder": "意思決定, 意思決定記録, 決定記録",
    },
    "labels": {
        "status": "ステータス, 状態",
        "date": "日付, 決定日, 作成日",
        "deciders": "決定者, 意思決定者",
        "authors": "作成者, 著者, 起案者",
        "title": "タイトル",
        "relates_to": "関連, 関連adr, 関連する決定",
        "context": "コンテキスト, コンテクスト, 背景, 文脈, 課題, 背景と課題, 背景と問題, "
        "背景と問題提起, コンテキストと問題",
        "decision": "決定, 決定事項, 決定内容, 決定結果, 意思決定, 意思決定結果, 判断, 結論",
        "alternatives": "代替案, 検討した代替案, 却下した案, 不採用案, 他の選択肢",
        "options": "選択肢, 検討した選択肢, 検討した案, 検討対象となるオプション",
        "comparison": "オプションの長所と短所, 選択肢の比較",
        "consequences": "結果, 影響, 帰結, 結果と影響, 肯定的な結果, 否定的な結果",
        "links": "参考, 参照, 参考資料, 参考文献, リンク, 関連リンク",
    },
    "phrases": {
        "amended by": "@(?:により|によって|で|に)(?:一部|部分的に|修正|改訂|補足)",
        "superseded by": "@(?:により|によって|で|に|へ)(?:置き?換[えわ]?|代替|廃止|上書き)",
        "supersedes": "@を(?:置き?換え?|代替|廃止|上書き)",
        "superseded": "置換済み, 置き?換え(?:済み?|られ)?, 置換, 代替済み?",
        "proposed": "提案中, 提案, 起案, 草案, 下書き, ドラフト, 検討中, 議論中, 保留, レビュー中, "
        "承認待ち, 未(?:承認|決定|定)",
        "deprecated": "非推奨, 廃止, 無効",
        "rejected": "却下, 棄却, 否決, 撤回, 取り下げ, 不(?:採用|承認), (?:採用)?見送り?, "
        "採用しない",
        "accepted": "承認済み, 承認, 採用, 採択, 受理, 受諾, 受け入れ, 合意, "
        "決定, 確定, 実装済, 有効",
        "partly": "の?一部, 部分的に",
        "this": "(?:この|本) ?(?:決定|adr) ?は",
    },
    "prose": {
        "chosen": "選択したオプション, 選択した案, 採用案, 採用",
        "option": "案, 選択肢",
        "because": "理由",
    },
}

_CHINESE = {  # simplified and traditional
    "files": {
        "template": "模板, 模版, 範本",
        "index": "目录, 目錄, 索引",
        "folder": "决策, 决策记录, 架构决策, 架构决策记录, 決策, 決策記錄, 架構決策",
    },
    "labels": {
        "status": "状态, 狀態",
        "date": "日期, 决策日期, 決策日期",
        "deciders": "决策者, 决策人, 決策者",
        "authors": "作者",
        "title": "标题, 標題",
        "supersedes": "取代, 替代",
        "superseded_by": "被取代, 被替代",
        "relates_to": "相关, 相关决策, 相关 adr, 相關, 相關決策",
        "context": "背景, 上下文, 问题, 背景与问题, 背景和问题陈述, 問題, 脈絡, 背景與問題",
        "decision": "决策, 决定, 决策结果, 决策内容, 结论, 決策, 決策結果",
        "alternatives": "备选方案, 替代方案, 备选, 其他方案, 被否决的方案, "
        "考虑过的替代方案, 備選方案",
        "options": "选项, 可选方案, 候选方案, 考虑的选项, 考虑的方案, 考虑过的方案, 選項, 候選方案",
        "comparison": "方案对比, 各方案的优缺点",
        "consequences": "后果, 影响, 结果, 正面影响, 负面影响, 後果",
        "links": "参考, 参考资料, 链接, 相关链接, 參考, 參考資料",
    },
    "phrases": {
        "amended by": "已?[被由]@(?:部分|修订|修訂|补充|補充|细化)",
        "superseded by": r"已?[被由]@[^\W\d]{0,12}?(?:取代|替代|替换|替換|代替), "
        "被(?:取代|替代)[于於为]",
        "supersedes": "(?:取代|替代)了?(?= ?@)",
        "superseded": "已取代, 已?被?(?:取代|替代|替换|替換)",
        "proposed": "提议, 提議, 草稿, 草拟, 提案, 讨论中, 討論中, 评审中, 審核中, 搁置, "
        "待(?:定|批准|审核|評審|评审|确认|讨论), 未(?:决定|批准|采纳)",
        "deprecated": "已废弃, 废弃, 廢棄, 弃用, 棄用, 废止, 作废, 过时, 失效",
        "rejected": "已拒绝, 拒绝, 拒絕, 否决, 驳回, 駁回, 不(?:予?采纳|采用|接受), 未通过",
        "accepted": "已接受, 已?(?:接受|采纳|採納|采用|批准|通过|通過|生效), "
        "已(?:决定|确认|确定|实施|实现)",
        "partly": r"部分, (?<=\()[仅僅]?第",
        "section": "^ ?[第中的]",
        "this": "[本此该] ?(?:决策|決策|决定|adr), 已",
    },
    "prose": {
        "chosen": "选择的方案, 选定方案, 选定, 已选, 采纳",
        "option": "选项, 選項, 方案",
        "because": "因为, 因為",
    },
}

LANGUAGES: tuple[dict[str, Words], ...] = (
    *(_GERMAN, _FRENCH, _SPANISH, _PORTUGUESE, _JAPANESE, _CHINESE),
)


def listed(words: str) -> list[str]:
    return words.split(", ") if words else []


def everywhere(kind: str, meaning: str) -> list[str]:
    """The words of every language for one thing."""
    return [word for language in LANGUAGES for word in listed(language[kind].get(meaning, ""))]


def unaccented(text: str) -> str:
    """In lower case. Only Latin letters lose their marks, which elsewhere make another word."""
    if text.isascii():
        return text.lower()
    return normalize(
        "NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFD", text.lower()))
    )
