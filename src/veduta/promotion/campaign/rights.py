"""Whether a photo may be altered and used in promotion, and how it is credited."""

import re
from collections.abc import Sequence

from veduta.readers.names import name_key, phrases
from veduta.store.photos import Photo

_FORBIDS = re.compile(
    r"""(\b|_)(by|sa)[\W_]*(nc|nd)(\b|_) | rightsstatements\.org/\w+/(inc|noc-(nc|cr|oklr)|cne|und)
    | (contractual|other\sknown\slegal)\srestrictions | status\s(is\s)?(unknown|undetermined)
    | \b(no|not\sfor)\s(commercial|advertising|promotional)
    | non[-\s]?commercial | nicht[-\s]?kommerziell | pas\sd.utilisation\scommerciale | no\s?comercial
    | no[-\s]?deriv | keine\sbearbeitung | pas\sde\smodification | sin\s?(obra\s)?derivada
    | \bin\scopyright | all\srights\sreserved | alle\srechte\svorbehalten | tous\sdroits\sréservés
    | derechos\sreservados | diritti\sriservati | (editorial|educational|personal|research)\suse\sonly
    | \b(not|nicht|non|pas|no)\b[\w\s]{0,20}(public\s?domain|gemeinfrei|domaine\spublic|creative\scommons)""",
    re.IGNORECASE | re.VERBOSE,
)
_FREE = re.compile(
    r"""public\s?domain | \bcc[-\s]?(0|zero)\b | ^pdm?\b | no\sknown\s(copyright|restrictions)
    | no\scopyright | rightsstatements\.org/\w+/(noc-us|nkc) | gemeinfrei | domaine\spublic
    | dom[ií]nio\sp[uú]b+lico | pubblico\sdominio | publiek\sdomein | domena\spubliczna""",
    re.IGNORECASE | re.VERBOSE,
)
_ATTRIBUTION = re.compile(
    r"""(?: \bcc[-\s_]?by | creativecommons\.org/licenses/by
        | creative\scommons\s(?:attribution|namensnennung) )
    (?P<alike> [-–\s_]+(?:sa\b|share[-\s]?alike) )? [-\s/]* (?P<version> \d\.\d )?""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_OPEN = re.compile(
    r"open government licen[cs]e|licence ouverte|(unsplash|pexels) licen[cs]e", re.IGNORECASE
)
# What comes just before a holder's name. One that is only to be contacted, or thanked, holds nothing.
_BEFORE_HOLDER = re.compile(
    r"""(?: \b(?:copyright|holder|reserved|held\sby|owned\sby)\b | © | \(c\) | / | ^ )
    (?: [\W\d_] | \b(?:by|the)\b )*""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORT_NOTICE = 60


def is_own(photo: Photo, own: Sequence[str]) -> bool:
    """Whether one of the user's own holders is its creator, or stands as the holder in its rights."""
    creators = (photo.creator, author_of(photo)) if photo.creator else ()
    named = {key for text in creators for key, _, _ in phrases(text or "")}
    notice = re.sub(r"\S+://\S+", "", photo.rights or "")
    holders = [match.span() for match in _BEFORE_HOLDER.finditer(notice)]
    named |= {key for key, start, _ in phrases(notice) if any(a <= start <= b for a, b in holders)}
    return not named.isdisjoint(map(name_key, own))


def allows_reuse(statement: str) -> bool:
    """Promotion is commercial and relighting is an adaptation, so both must be allowed.

    No statement forbids nothing. A statement that is not understood, such as a bare "© Name", grants nothing.
    """
    if not statement.strip():
        return True
    return not _FORBIDS.search(statement) and any(
        each.search(statement) for each in (_FREE, _ATTRIBUTION, _OTHER_OPEN)
    )


def licence_of(statement: str) -> str | None:
    """The short name of a licence that must be named wherever the photo is shown."""
    if match := _ATTRIBUTION.search(statement):
        return f"CC BY{'-SA' if match['alike'] else ''} {match['version'] or ''}".strip()
    return match[0] if (match := _OTHER_OPEN.search(statement)) else None


def author_of(photo: Photo) -> str | None:
    """The creator as a credit line has it; failing that, a short copyright notice."""
    if photo.creator:
        return ", ".join(_as_spoken(name.strip()) for name in photo.creator.split(";") if name.strip())
    notice = photo.rights or ""
    return notice if len(notice) <= _SHORT_NOTICE and not allows_reuse(notice) else None


def _as_spoken(name: str) -> str:
    """A catalogue's "Watkins, Carleton E., 1829-1916" is Carleton E. Watkins."""
    match = re.fullmatch(r"([^\s,]+), ([^\s,]+(?: \w\.)+|[^\s,]+(?=, \d{4}))(?:, \d{4}[-–]?\d*)?", name)
    return f"{match[2]} {match[1]}" if match else name
