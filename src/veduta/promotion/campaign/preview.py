"""The page on which a campaign is looked over before it is posted."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import StrictUndefined, Template

from veduta.pictures import new_file
from veduta.promotion.campaign.formats import FORMATS, SQUARE
from veduta.promotion.campaign.results import Post


def write_preview(out: Path, posts: Sequence[Post], place: str) -> Path:
    source = Path(__file__).with_name("preview.html").read_text(encoding="utf-8")
    template = Template(source, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    title = f"Campaign for {place}" if place else "Campaign"
    html = template.render(title=title, posts=posts, formats=FORMATS, square=SQUARE)
    return new_file(out, "index", ".html", lambda draft: draft.write_text(html, encoding="utf-8"))
