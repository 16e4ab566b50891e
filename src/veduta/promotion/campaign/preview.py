"""The page on which a campaign is looked over before it is posted."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from veduta.pictures import new_file
from veduta.promotion.campaign.formats import FORMATS
from veduta.promotion.campaign.records import Post

_POST = Template("""<section>
<h2>$entity <small>$language</small></h2>
<div class="pictures">$figures</div>
<div class="words">
<div><h3>Post text <button>Copy</button></h3><p dir="auto" lang="$language">$text</p></div>
<div><h3>Alt text <button>Copy</button></h3><p dir="auto" lang="$language">$alt_text</p>$notes</div>
</div>
</section>""")


def write_preview(out: Path, posts: Sequence[Post], place: str) -> Path:
    template = Template(Path(__file__).with_name("preview.html").read_text(encoding="utf-8"))
    html = template.substitute(
        title=escape(f"Campaign for {place}" if place else "Campaign"), posts="\n".join(map(_section, posts))
    )
    return new_file(out, "index", ".html", lambda draft: draft.write_text(html, encoding="utf-8"))


def _section(post: Post) -> str:
    figures = []
    for format in FORMATS:
        link, (width, height) = quote(post.pictures[format.name].name), format.size
        picture = f'<img src="{link}" alt="{escape(post.alt_text)}" loading="lazy">'
        figures.append(_figure(f'<a href="{link}">{picture}</a>', link, format.name, width, height))
    if post.film:
        link, still = quote(post.film.name), quote(post.pictures["square"].name)
        video = (
            f'<video src="{link}" poster="{still}" controls muted loop playsinline preload="none"></video>'
        )
        figures.append(_figure(video, link, "film", *FORMATS[0].size))
    notes = "".join(f"<li>{escape(note)}</li>" for note in post.notes)
    return _POST.substitute(
        entity=escape(post.entity),
        language=escape(post.language or ""),
        figures="\n".join(figures),
        text=escape(post.text),
        alt_text=escape(post.alt_text),
        notes=f"<h3>Before you post</h3><ul>{notes}</ul>" if notes else "",
    )


def _figure(content: str, link: str, name: str, width: int, height: int) -> str:
    caption = f'<a href="{link}" download>{name.capitalize()}</a> {width} × {height}'
    return (
        f'<figure style="--ratio: {width / height:.4f}">{content}<figcaption>{caption}</figcaption></figure>'
    )
