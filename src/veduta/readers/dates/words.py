"""The words of dates in many languages, reduced to one small vocabulary."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib import import_module

BEFORE, AFTER, ABOUT, DECADE, CENTURY = "<", ">", "~", "§", "¢"

_MEANINGS = {
    ABOUT: "c ca cca circa approx approximately about around abt probably possibly perhaps est estimated um "
    "etwa gegen wohl vermutlich ungefahr vers environ env hacia aprox aproximadamente alrededor cerca "
    "intorno verso omstreeks rond ongeveer omkring omkr omk noin ok około kolem okolo asi kb korul около ок "
    "приблизительно близько περιπου",
    BEFORE: "before pre prior ante bef vor avant antes anterior prima voor fore før ennen przed pred ранее "
    "πριν",
    AFTER: "after post since aft nach seit ab apres depuis despues posterior depois apos dopo na sinds "
    "vanaf efter etter po после після μετα",
    "-": "to until till through thru and or bis und oder au et ou hasta y ate e al tot en of till til och og "
    "do i до по и a present today now unknown heute",
    DECADE: "s er ern ies annees anos anni jaren decada decennio decade lata lat leta talet tallet erne luku "
    "luvulla е х ые",
    CENTURY: "century centuries cent jahrhundert jahrhunderts jh jhd jhdt siecle siglo seculo secolo sec "
    "eeuw wiek wieku w stoleti storocie szazad arhundrade arhundrede век века в вв століття αιωνας",
    # Parts of a period are not narrowed down: where "late" or "summer" begins is the reader's guess.
    "": "the in on from between early mid middle late end beginning first second half quarter spring summer "
    "autumn fall winter ad ce year st nd rd th am im den von vom zwischen anfang mitte ende halfte fruhjahr "
    "fruhling sommer herbst jahre jahren jahr le les du de d des entre debut milieu fin printemps ete "
    "automne hiver eme del el los desde principios mediados finales primavera verano otono invierno o da "
    "dal di il tra fra inizio meta fine estate autunno inverno tussen van begin eind ste mellan miedzy od "
    "r rok roku г гг год года годы между начало середина конец р "
    "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun",
}
_ENGLISH_MONTHS = "january february march april may june july august september october november december"
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk hu ro ru uk bg el tr ca sl hr sr et lv lt is ga cy eu gl"
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民国": 1911, "民國": 1911}
_BEFORE_COMMON_ERA = re.compile(r"\b(b\.? ?c|bce|v\.? ?chr|av\.? ?j|a\.? ?c)\b|до н|[紀公]元前")
_NO_DATE = re.compile(
    r"\W*(n\W*d|s\W*[dfa]|o\W*[dj]|z\W*[dj]|b\W*d|u\W*a|n\W*a|na[nt]|null|none|(date )?unknown( date)?|"
    r"undated|no date|not dated|unbekannt|undatiert|ohne (datum|jahr)|sans date|(date )?inconnue?|"
    r"non datee?|sin (fecha|datar)|desconocid[ao]|sem data|senza data|onbekend|ongedateerd|"
    r"okant|odaterad|ej daterad|ignota|niedatowan[aey]|ukjent|ukendt|"
    r"brak( daty)?|б\W*д|без даты|неизвестно|(年代)?(不明|不詳|不详)|未知|미상|[0xu\W]*)\W*"
)


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", "".join(each for each in letters if not unicodedata.combining(each)))


_WORDS = {fold(word): meaning for meaning, words in _MEANINGS.items() for word in words.split()}
_MONTHS = {
    name[:length]: number for number, name in enumerate(_ENGLISH_MONTHS.split(), 1) for length in (3, 4, 9)
}


def says_no_date(text: str) -> bool:
    """Whether the text is a way of saying that the date is unknown, such as `n.d.`."""
    return len(text) < 40 and _NO_DATE.fullmatch(fold(text)) is not None


def simplify(text: str, lenient: bool) -> str | None:
    """The text in digits, punctuation and the signs above, with May as `M5`. None if a word is unknown."""
    text = re.sub(r"^\W*v\.(?= ?\d{4})", ABOUT, text)  # vers; a capital V is May
    text = re.sub(r"[‐-―−]|--", "-", fold(text))
    if _BEFORE_COMMON_ERA.search(text):
        return None
    text = _from_cjk(text) if not text.isascii() else text
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    parts = re.split(r"(?<![^\W\d])(?!M\d)([^\W\d]+)\.?", text)
    for index in range(1, len(parts), 2):
        meaning = _meaning(parts[index], may_be_month=DECADE not in text)
        if meaning is None and not lenient:
            return None
        parts[index] = f" {meaning or '_'} "
    # The dash in "1930er-Jahre" or "postmark - 1912" joins words, and opens no end.
    text = re.sub(r"^[_ ]*_ *-|- *_[_ ]*$", "", "".join(parts))
    return " ".join(text.replace("_", " ").split())


def _meaning(word: str, may_be_month: bool) -> str | None:
    if word in _WORDS:
        return _WORDS[word]
    month = _MONTHS.get(word) or (_foreign_months().get(word) if may_be_month else None)
    return f"M{month}" if month else None


@cache
def _foreign_months() -> dict[str, int]:
    """From dateparser's tables. Its parser is not used: it fills in missing parts, and is slow to refuse."""
    months: dict[str, int] = {}
    for language in reversed(_LANGUAGES.split()):
        names = import_module(f"dateparser.data.date_translation_data.{language}").info
        for number, month in enumerate(_ENGLISH_MONTHS.split(), 1):
            months |= {fold(name).rstrip("."): number for name in names[month] if len(name) > 2}
    return months


def _from_cjk(text: str) -> str:
    def western(found: re.Match[str]) -> str:
        return str(_ERAS[found[1]] + int(found[2].replace("元", "1")))

    text = re.sub(
        rf"({'|'.join(_ERAS)}) ?(\d\d?)(?:年代)",
        lambda found: f"{western(found)}-{int(western(found)) + 9}",
        text,
    )
    text = re.sub(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元)", western, text)
    text = re.sub(
        r"(\d\d) ?世[纪紀] ?(\d0) ?年代", lambda found: f"{int(found[1]) - 1}{found[2]}{DECADE}", text
    )
    for pattern, replacement in (
        ("年代|년대", DECADE),
        ("世[纪紀]|세기", CENTURY),
        (r"(?<=[\d年月日년월일]) ?[~〜] ?(?=\d)|から|至|到", "-"),
        ("頃|ごろ|ころ|大?[约約]|左右|前[后後]|경|약|무렵", ABOUT),
        ("[以之]?前(?![半期])|이전", BEFORE),
        ("以降|[以之]?[后後](?![半期])|이후", AFTER),
        (r"(\d\d?) ?[月월]", r" M\1 "),
        ("[年日년일]|[前後后][半期]|[初中末]期?", " "),
    ):
        text = re.sub(pattern, replacement, text)
    return text


def _roman(numeral: str) -> int:
    values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in numeral]
    return sum(
        -value if value < following else value
        for value, following in zip(values, [*values[1:], 0], strict=True)
    )


_NOT = "(not?|nicht|niet|pas|non|nao|inte|ej|ikke|nie)"
_OR = "(or|and|oder|of|ou|o|eller|lub)"
_EARLIER = "(before|earlier( than)?|vor|fruher|voor|eerder|avant|antes|prima|fore|tidigare|przed|wczesniej)"
_LATER = "(after|later( than)?|nach|spater|na|apres|despues|dopo|efter|senare|po|pozniej)"
_AT_THE_EARLIEST = "later than|onwards?|at the earliest|fruhestens|au plus tot|a partir de|tidigast"
_AT_THE_LATEST = (
    "earlier than|prior to|up to|at the latest|spatestens|au plus tard|jusqu.(en|a)|uiterlijk|senast"
)
# The ordinal in "1er quart" or "prima metà" is no day, and does not mean "before".
_ORDINAL = r"([1-4][^\W\d]{0,3}|i{1,3}|iv|first|second|erste|zweite|prim[ao])"
_PART = (
    "(half|halfte|halften|helft|moitie|mitad|meta|poł|połowa|quarter|quart|viertel|kwart|cuarto|quarto|cw)"
)

_SPELLINGS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\d)(t|,? )\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?$", ""),
        (r"(?<=\d{4})\.0$", ""),
        (r"^\W*(n\. ?d|s\. ?[dfa]|[oz]\. ?[dj]|b\. ?d)\b\.?(?=.*\d)", ""),  # "s.d. [vers 1900]"
        (rf"\b{_NOT} {_EARLIER}\b", AFTER),
        (rf"\b{_NOT} {_LATER}\b", BEFORE),
        (rf"\b{_OR} {_LATER}\W*$|\b({_AT_THE_EARLIEST})\b|^ap\.|^(od|desde)(?= \d{{4}}\W*$)", AFTER),
        (rf"\b{_OR} {_EARLIER}\W*$|\b({_AT_THE_LATEST})\b|^av\.|^by(?= \d)", BEFORE),
        (rf"\b{_ORDINAL}\.? ?{_PART}\b\.?", ""),
        (r"^h\.(?= ?\d)", ABOUT),
        (r"^l\.(?= ?\d0\b)", DECADE),
        (r"\b(\d{3})\.(?=\])", r"\1#"),
        (r"\b(\d\d)\.\.(?=\]|$)", r"\1##"),
        (r"['’]([5-9])00\b", r" 1\1##"),  # "fine '800"
        (r"\b(\d{3})[ux?_](?!\w)|\b(\d{3})-(?=[\]?]|$)", r"\1\2#"),
        (r"\b(\d\d)(?:[ux?_]{2}(?!\w)|-(?=[\]?]|$))", r"\1##"),
        (r"(?<=\d{4})([-./](xx|uu|\?\?)){1,2}|(?<=\d{4}-\d\d)-(xx|uu|\?\?)", ""),
        (r"\b(\d\d)00-?(?:tal(?:et|let)?|luku)\b", r"\1##"),
        (r"(?<=\d0)(?:['’]?s|-?(?:er|tal(?:et|let)?|luku|[ех]|[ae]s evek))\b", DECADE),
        (r"\b(mid|early|late|circa|ca|c|post)-", r"\1 "),
        (r"\b1er\b", "1"),
        (r"(?<=\d)(?:e|eme|de|ste|o|a)\b", ""),
        (r"(?<=\d)(st|nd|rd|th) c\b\.?", CENTURY),
        (r"(?<=\d)(st|nd|rd|th)? of\b", " "),
        (r"(?:^|(?<=\d)[. /-]+)([ivx]{1,4})[. /-]+(?=\d{4})", lambda found: f" M{_roman(found[1])} "),
        (r"\bs\.? ?(?=[xv][ivx]*\b)|(?<=[ivx]e) s\b", f" {CENTURY} "),
        (r"\b([xv][ivx]{0,4})(?:e|eme)\b", lambda found: f"{_roman(found[1])}{CENTURY}"),
        (r"\b([xv][ivx]{0,4})(?:th|o)?\b", lambda found: str(_roman(found[1]))),
    )
]
