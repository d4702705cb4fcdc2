"""The words that say whether a full stop ends a sentence, in all languages at once.

A word that is also an ordinary last word in a common language ("gem", "art", "min") is listed
only where its neighbours settle it.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEADING = _words(
    "mr mrs ms messrs dr drs prof mt vs cf viz approx gen col lt sgt capt rev hon gov sen pres "
    "incl excl e.g i.e esp "
    "bzw vgl ggf ggfs evtl inkl exkl zzgl abzgl sog nr hr hrn fr bzgl bspw ca insb insbes gem "
    "allg entspr ehem geb gest zw mind dipl ing hrsg urt beschl az z.b d.h i.v.m i.s.d i.s.v "
    "mme mmes mlle ste env p.ex c.-à-d sra srta sres dra dña ud uds vd ej lic avda aprox sig "
    "sigg dott avv arch egr exmo exma profa av dhr mevr bijv ir o.a t.o.v d.w.z np tzw tzn tj ul "
    "mgr inż św m.in ks např tzv resp mj bl.a t.ex f.eks jf dvs esim doç yrd örn "
    "ул им тов проф см напр акад св ср т.е т.к т.н вул डॉ प्रो"
)
"""Short forms that stand before something, so never last."""

TRAILING = _words(
    "etc inc ltd co corp bros jr sr st ave blvd dept al seq ibid esq assn univ supp cir "
    "usw ff aufl bd mio mrd tsd jh chr cie cía ltda ecc enz itd itp atd apod osv "
    "др пр гг вв руб коп тыс млн млрд долл"
)
"""Short forms that may stand last."""

BEFORE_NUMBER = _words(
    "no nos art arts sec secs sect ch chap cl para paras par subsec fig figs vol vols pp ed op "
    "tab eq ex ref reg sched app ext tel min max est "
    "jan feb mar apr jun jul aug sep sept oct nov dec okt dez janv févr avr juil déc ene abr ago "
    "abs abb ziff kap anl anh anm rn rz rdnr buchst lit alt unterabs halbs "
    "éd pág págs núm cap apdo pag ust poz pkt odst čl blz рис стр табл гл ст пп кв"
)
"""Short forms that a number follows."""

LABELS = _words(
    "section sections clause clauses article articles paragraph subsection chapter part page "
    "pages exhibit schedule annex appendix attachment addendum table figure step item rule "
    "version phase option plan class type level grade form vitamin "
    "abschnitt ziffer artikel absatz satz kapitel teil seite anlage anhang tabelle abbildung "
    "schritt punkt nummer klausel § §§ annexe chapitre alinéa tableau étape sección cláusula "
    "artículo capítulo anexo apéndice página tabla artigo seção articolo allegato sezione "
    "capitolo bijlage hoofdstuk załącznik załączniku раздел разделе приложение приложении"
)
"""What a number or a letter names, as in "Exhibit A"."""

MONTHS = _words(
    "januar jänner februar märz april mai juni juli august september oktober november dezember "
    "jan feb mär apr jun jul aug sep sept okt nov dez"
)
"""German's. Other languages that put a full stop after the day write the month small."""

OPENING = _words(
    "the a an this that these those it its he his she her they their we our you your i there "
    "here if when while where what who why how in on at for by with as after before but and or "
    "however then so also each every any all some such no not neither either both many most "
    "please see use do does did is are to from upon unless although because since once "
    "der die das den dem des ein eine einer einen er sie es wir ich ihr ihre sein seine dies "
    "diese dieser dieses im am auf bei mit nach für wenn als aber doch und dann danach dabei "
    "daher damit dort hier auch jede jeder alle bitte soweit sofern "
    "le la les l un une il elle ils elles nous vous je ce cette ces cela dans mais pour si "
    "el los las una este esta estos en por para pero sin se su lo gli questo questa nel "
    "o os um uma ele ela em het een dit deze hij zij ten jest nie po "
    "он она они оно мы вы я это этот эта в на но по при после если однако его их"
)
"""Words that often open a sentence, and seldom a name."""

PLAIN_ORDINALS = _words(
    "the and with that this from shall will been were which has have is of to by "
    "le les une est dans pour sur aux el los las del una por para que y il di che della não uma "
    "het een van и в на не что"
)
"""Common words of languages that put no full stop after an ordinal number."""
