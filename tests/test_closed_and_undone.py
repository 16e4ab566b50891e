"""Random sessions with a library. Nothing that is closed reaches an output, and undo restores what was.

Picture n and place n each carry a word of their own. `Session` keeps its own account of which are closed,
from what it did and never from what the library says.
"""

import random
import re
from dataclasses import dataclass, field

import pytest
from PIL import Image
from sketches import draw, outlines, sketch

from veduta import Edit, Library, NotFoundError
from veduta.collect import scanning
from veduta.results import plain

PICTURES, PLACES, STEPS = range(7), range(4), 45
# How each way of heading the column closes a row, and opens it.
COLUMNS = {"private": ("yes", "no"), "Restricted": ("donor's wish", "no"), "Gesperrt": ("x", "nein")}


class Killed(BaseException):
    pass


@dataclass
class Done:
    """A change in the history, and the account as it stood before."""

    number: int
    account: dict
    state: object  # None once something outside the history has happened
    absent: set


@dataclass
class Session:
    folder: object
    library: Library
    random: random.Random
    files: dict = field(default_factory=dict)
    # ("sheet" | "user" | "in", picture) and ("graph" | "keeper", place).
    account: dict = field(default_factory=dict)
    ever_closed: set = field(default_factory=set)
    copies: dict = field(default_factory=dict)
    done: list = field(default_factory=list)
    is_unfinished: bool = False  # a killed add, which the next one finishes outside the history

    def said(self, who, number):
        return self.account.get((who, number))

    def is_closed(self, n):
        return self.said("sheet", n) if self.said("user", n) is None else self.said("user", n)

    def is_place_closed(self, n):
        return self.said("graph", n) if self.said("keeper", n) is None else self.said("keeper", n)

    def present(self):
        return [n for n in PICTURES if self.said("in", n)]

    def some(self, choices, share):
        return [each for each in choices if self.random.random() < share]

    def state(self):
        things = plain([*self.library.photos(), *self.library.entities()])
        return {(each["id"], name): value for each in things for name, value in each.items()}

    def change(self, act, effects):
        before = Done(0, dict(self.account), self.state(), set(PICTURES) - set(self.present()))
        act()
        self.account |= effects
        if change := self.library.last_change:
            before.number = change.number
            before.account = {key: before.account.get(key) for key in effects}
            self.done.append(before)
        if self.is_unfinished:
            self.outside_the_history()

    def outside_the_history(self):
        for each in self.done:
            each.state = None

    def arrive(self, pictures):
        self.account |= {("in", n): True for n in pictures}
        self.outside_the_history()

    def sheet(self):
        """Any rows, under any heading or none, in the usual file or another. Gives the file and its words."""
        header = self.random.choice([*COLUMNS, None])
        name = self.random.choice(["catalogue.csv"] * 3 + ["other.csv"])
        lines, words = [f"file,title,building,{header or 'shelf'}"], {}
        for n in self.some(PICTURES, 0.7):
            word = self.random.choice([True, False, None, None]) if header and n else None
            cell = "" if word is None else COLUMNS[header][not word]
            lines.append(
                f"{self.files[n].name},View zqphoto{n}x {self.random.randrange(3)},Gate {n % 2},{cell}"
            )
            if word is not None:
                words["sheet", n] = word
        (self.folder / name).write_text("\n".join(lines) + "\n")
        self.ever_closed |= {n for (_, n), word in words.items() if word}
        return self.folder / name, words

    def add(self):
        if chosen := self.some(PICTURES, 0.4):
            self.library.add([self.files[n] for n in chosen])
            self.is_unfinished = False
            self.arrive(chosen)

    def import_sheet(self):
        (file, words), chosen = self.sheet(), self.some(PICTURES, self.random.choice([0, 0, 0.5]))
        self.change(lambda: self.library.add([self.files[n] for n in chosen], metadata=file), words)
        self.is_unfinished = False
        if chosen:
            self.arrive(chosen)

    def interrupt(self):
        """An `add --metadata` that is killed while it reads the pictures, or while it applies the rows."""
        (file, words), absent = self.sheet(), [n for n in PICTURES if not self.said("in", n)]
        left = [self.random.randrange(len(absent) + 3)]

        def progress(task, done, total):
            left[0] -= 1
            if left[0] < 0 or task == "Describing":
                raise Killed

        if absent and any(self.files[n].name in file.read_text() for n in absent):
            with pytest.raises(Killed):
                self.library.add([self.files[n] for n in absent], metadata=file, progress=progress)
            self.account |= {("sheet", n): True for n in absent if words.get(("sheet", n))}
            # No undo takes back what a killed import closed.
            for each in self.done:
                each.account |= {key: True for key in each.account if key[1] in absent and words.get(key)}
            self.is_unfinished = True
            self.arrive(n for n in absent if self.is_there(n))

    def is_there(self, n):
        try:
            return bool(self.library.photo(self.files[n]))
        except NotFoundError:
            return False

    def import_graph(self):
        lines, words, has_column = [], {}, self.random.random() < 0.7
        for number, n in enumerate(self.random.sample(PLACES, self.random.randint(2, 4)), 1):
            word = self.random.choice([True, False, None]) if has_column else None
            cell = {True: "yes", False: "no", None: ""}[word]
            lines.append(f"{number},Hall zqplace{n}x,Firm zqplace{n}x,{50 + n},8,{cell}")
            if word is not None:
                words["graph", n] = word
        header = f"no,name,architect,latitude,longitude,{'private' if has_column else 'style'}"
        (self.folder / "places.csv").write_text("\n".join([header, *lines]) + "\n")
        self.change(lambda: self.library.add(graph=self.folder / "places.csv"), words)

    def edit(self):
        if chosen := [n for n in self.some(self.present(), 0.3) if n]:
            private = self.random.choice([True, True, False, None])
            title = f"Retitled {self.random.randrange(99)}" if private is None else None
            places = [each.name for each in self.some(self.library.entities(), 0.3)]
            edit = Edit(private=private, creator=title, link=places)
            words = {} if private is None else {("user", n): private for n in chosen}
            self.ever_closed |= set(chosen) if private else set()
            self.change(lambda: self.library.edit([self.files[n] for n in chosen], edit), words)

    def edit_place(self):
        if places := self.library.entities("zqplace"):
            place, private = self.random.choice(places), self.random.choice([True, False, None])
            n, reference = int(re.search(r"\d", place.name)[0]), f"#{place.id}"
            if private is None:
                forgotten = (
                    {("keeper", n): None, ("graph", n): False} if self.said("keeper", n) is False else {}
                )
                self.change(lambda: self.library.remove_entities(reference), forgotten)
            else:
                self.change(
                    lambda: self.library.set_entity_private(reference, private), {("keeper", n): private}
                )

    def remove(self):
        if chosen := self.some(self.present(), 0.3):
            effects = {("in", n): False for n in chosen}
            for n in chosen:
                if self.said("user", n) is False:
                    effects |= {("user", n): None, ("sheet", n): False}
            self.change(lambda: self.library.remove([self.files[n] for n in chosen]), effects)

    def move(self):
        if present := self.present():
            n, mark = self.random.choice(present), self.random.randrange(10**6)
            (folder := self.folder / f"box{mark}").mkdir()
            self.files[n] = self.files[n].rename(
                folder / self.random.choice([self.files[n].name, f"m{mark}.png"])
            )
            self.library.add(folder)
            self.outside_the_history()

    def retouch(self):
        """A JPEG of a picture, under a name of its own."""
        if present := self.present():
            n, quality = self.random.choice(present), 60 + len(self.copies)
            file = draw(self.folder / f"upload{quality}" / f"copy{quality}.jpg", n, quality=quality)
            self.library.add(file)
            self.copies[file] = n
            self.outside_the_history()

    def undo(self):
        for _ in range(min(self.random.choice([1, 1, 3]), len(self.done))):
            last = self.done.pop()
            assert self.library.undo().number == last.number
            for (who, n), word in last.account.items():
                # A photo that came after a change, and was closed by it, was never public.
                if not (who == "sheet" and n in last.absent and self.said("in", n) and self.is_closed(n)):
                    self.account[who, n] = word
            if last.state is not None:
                assert self.state() == last.state

    def check(self):
        for n in self.present():
            private = self.library.photo(self.files[n]).private
            assert private or not self.is_closed(n), f"picture {n} is open"
        for file, n in self.copies.items():
            if self.said("in", n) and self.is_closed(n):
                assert self.library.photo(file).private, f"a copy of picture {n} is open"

    def export(self):
        self.library.add(self.files[0])  # picture 0 is never closed, and this finishes any killed add
        self.arrive([0])
        out = self.folder / f"out{self.random.randrange(10**9)}"
        self.library.export_site(out / "site", map_tiles=None)
        self.library.export_iiif(out / "iiif", base_url="https://example.org/iiif")
        self.library.export_csv(out / "records.csv")
        self.library.export_rdf(out / "graph.ttl")
        files = [each for each in out.rglob("*") if each.is_file()]
        text = b"".join(bytes(each) + each.read_bytes() for each in files).decode("latin-1").lower()
        pictures = outlines([Image.open(each) for each in files if each.suffix == ".jpg"])
        shown = set((pictures @ outlines([sketch(n) for n in PICTURES]).T > 0.9).nonzero()[1].tolist())
        closed = {n for n in self.present() if self.is_closed(n)}
        assert not shown & closed
        assert not [n for n in PICTURES if self.is_closed(n) and f"zqphoto{n}x" in text]
        assert not [n for n in PLACES if self.is_place_closed(n) and f"zqplace{n}x" in text]
        assert set(self.present()) - self.ever_closed <= shown


ACTIONS = ["add", "interrupt", "import_graph", "edit", "edit_place", "remove", "move", "retouch"] * 2
ACTIONS += ["import_sheet", "undo"] * 5 + ["export"]


@pytest.mark.parametrize("seed", range(20))
def test_nothing_closed_is_published_and_undo_restores_the_earlier_state(
    seed, tmp_path, no_networks, monkeypatch
):
    monkeypatch.setattr(scanning, "BATCH", 1)  # a commit, and a chance to be killed, after every picture
    folder = tmp_path.resolve()
    with Library(folder / "library") as library:
        session = Session(folder, library, random.Random(seed))
        session.files = {n: draw(folder / "photos" / f"p{n}.png", n) for n in PICTURES}
        library.add(session.files[0])
        session.arrive([0])
        for action in [*session.random.choices(ACTIONS, k=STEPS), "export"]:
            print(action, session.account)  # shown on a failure
            getattr(session, action)()
            session.check()
