"""Cutting local paths out of text. Cataloguers note where a scan lies in any field that is to hand."""

import re

_EXTENSION = r"\.(?:jpe?g|tiff?|png|gif|psd|dng|jp2|heic|pdf|docx?|xlsx?|csv|txt)\b"
_IN_SENTENCE = r"(?!\.\s|https?:)"
_WEB = r"(?: https?:// | \bwww\. | \b[a-z\d-]+\.(?:com|org|net|edu|gov)/ ) \S+"
_START = rf"""
    (?<![\w/\\]) (?: (?:file|smb|cifs|afp|nfs|s?ftp):/+ | [a-z]:(?:\\|/(?!/))
                   | \\\\(?=\w) | (?<!:)//(?=\w[\w.-]*/)
                   | (?:~\w*|\.\.?|%\w+%|\$[a-z]\w+)[\\/](?=\w) )
    | (?<![\w/\\)\].<]) / (?= [^\W\d][\w.-]*/\w | [^\W\d][\w. -]{{0,40}}/[^\n"]{{0,200}}?{_EXTENSION} )
    | (?<![\w/\\.-]) (?= [\w.-]+\\[\w .-]+(?:\\\w|{_EXTENSION}) | [\w.-]+/[\w./-]+{_EXTENSION} )"""
# Names have spaces, so a path ends at a file's extension or, if it has none, where its clause ends.
_REST = rf"""
    (?:{_IN_SENTENCE}[^\n"“”]){{0,250}}?
        (?: {_EXTENSION} | (?<=\w)\.[a-z]{{3,4}}(?=[\s)\]"'”’»,;]|\.?$) ) (?![\\/]|\.\w)
    | (?: (?:{_IN_SENTENCE}[^\n"“”\\/;]){{0,80}}[\\/] )*
        (?: \([^()\n]*\) | [.'](?=\w) | [^\n"“”'’»,;.()\[\]<>] )*"""
_PATH = re.compile(f"(?P<web>{_WEB}) | (?:{_START}) (?:{_REST})", re.IGNORECASE | re.VERBOSE)
_CUT = "\0"
_EMPTIED = re.compile(r""" ?[(\[<"“„'‘«]+ ?\0 ?[)\]>"”“'’»]+| \0(?= )|\0""")


def without_paths(text: str) -> str:
    """Web addresses stay."""
    if "/" not in text and "\\" not in text:
        return text
    cut = _PATH.sub(lambda found: found["web"] or _CUT, text)
    return _EMPTIED.sub("", cut).strip() if cut != text else text
