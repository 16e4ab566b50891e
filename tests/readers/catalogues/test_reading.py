import subprocess
import sys

import pytest

from veduta import VedutaError


def ends(record):
    return record.date and (record.date.earliest, record.date.latest)


@pytest.mark.parametrize(
    "header",
    [
        "File Name,TITLE,_date,Photographer",
        "dc:source,dc:title,dcterms:created,dc.creator",
        "* File Name,* Title,* Date Created (human readable),Name.photographer",
        "URL Datei,Bezeichnung,Entstehungsdatum,Fotograf/in",
        "Fichier,Légende,Date de prise de vue,Auteur",
        "Archivo,Título,Fecha,Fotógrafo",
        "Immagine,Titolo,Data,Autore",
        "Bestandsnaam,Titel,Datering,Vervaardiger",
        "Plik,Tytuł,Rok,Autor",
        "Файл,Название,Дата съёмки,Автор",
        "ファイル名,タイトル,撮影年月日,撮影者",
        "文件名,照片标题,拍摄时间,摄影师",
        "파일명,제목,촬영일,촬영자",
    ],
)
def test_headers_in_many_languages(inspect, header):
    found = inspect(f"{header}\na.jpg,Mine,1890,Carleton Watkins\n")
    assert found.columns == dict(zip(("file", "title", "date", "creator"), header.split(","), strict=True))


def test_contents_decide_where_headers_say_nothing(inspect):
    found = inspect(
        "rhif,llun,teitl,pryd,gogledd,dwyrain\n"
        "1901,a.tif,Y castell,c. 1910,53.1393,-4.2769\n"
        "1902,b.tif,Yr harbwr,1923,53.1421,-4.2731\n"
        "1903,c.tif,Y bont,n.d.,53.2201,-4.1631\n"
    )
    assert found.columns == {
        "file": "llun",
        "title": "teitl",
        "date": "pryd",
        "latitude": "gogledd",
        "longitude": "dwyrain",
    }


def test_columns_about_other_things_take_no_role(inspect):
    found = inspect(
        "file,Donor name,Date digitized,scan_date,year_built,image_thumb,Internal description\n"
        "a.jpg,The parish,2019-01-02,2019,1868,a_th.jpg,Ask before use\n"
    )
    assert found.columns == {"file": "file"}
    assert len(found.records[0].extra) == 6


def test_a_caption_is_the_title_only_where_there_is_no_other(inspect):
    assert inspect("file,Légende\na.jpg,Façade\n").records[0].title == "Façade"
    record = inspect("file,Légende,Titre courant\na.jpg,Façade,Cathédrale\n").records[0]
    assert (record.title, record.description) == ("Cathédrale", "Façade")


def test_the_day_that_a_record_was_made_does_not_date_its_photo(inspect):
    found = inspect("file,Date,Date created,Date modified\na.jpg,,2009-01-02,2012-03-04\n")
    assert found.records[0].date is None


def test_the_user_corrects_the_reading(inspect):
    text = "file,title,words,date\na.jpg,IMG 1,Old Main,03/04/1923\n"
    record = inspect(text, columns={"title": "WORDS", "date_dmy": "date"}).records[0]
    assert (record.title, ends(record), record.extra) == ("Old Main", ("1923-04-03",) * 2, {"title": "IMG 1"})
    assert inspect(text, columns={"date": ""}).records[0].date is None
    with pytest.raises(VedutaError, match="It has: file, title"):
        inspect(text, entity_column="building")
    with pytest.raises(VedutaError, match="no column role 'colour'"):
        inspect(text, columns={"colour": "words"})


def test_the_entity_column_keeps_its_other_role(inspect):
    record = inspect("file,title\na.jpg,Old Main\n", entity_column="title").records[0]
    assert (record.title, record.entities) == ("Old Main", ["Old Main"])


def test_doubts_name_their_row_and_keep_their_cell(inspect):
    found = inspect(
        "file,date,latitude,longitude\na.jpg,03/04/1923,0,0\nb.jpg,wartime,142.0,9\nc.jpg,n.d.,,\n"
    )
    assert [problem[:19] for problem in found.problems] == [
        "Row 2: '03/04/1923'",
        "Row 3: '142.0' and ",
        "Row 3: 'wartime' ca",
    ]
    assert [record.latitude for record in found.records] == [None] * 3
    assert found.records[1].extra == {"date": "wartime", "latitude": "142.0", "longitude": "9"}


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("ergänzende Datierung,Datierung", "vor,1897", (None, "1897-12-31")),
        ("ergänzende Datierung,Datierung", "nach ,1909", ("1909-01-01", None)),
        ("ergänzende Datierung,Datierung", "Juli,1913", ("1913-07-01", "1913-07-31")),
        ("year,month,day", "1923,5,3", ("1923-05-03", "1923-05-03")),
        ("date from,date to", "1914,1918", ("1914-01-01", "1918-12-31")),
        ("date,archival_date", "1974,197?-", ("1970-01-01", None)),
        ("date,archival_date", "1913,", ("1913-01-01", "1913-12-31")),
        ("Date (DD/MM/YYYY)", "03/04/1923", ("1923-04-03", "1923-04-03")),
    ],
)
def test_a_date_over_several_columns(inspect, header, cells, expected):
    assert ends(inspect(f"file,{header}\na.jpg,{cells}\n").records[0]) == expected


def test_two_dates_that_disagree_are_reported(inspect):
    found = inspect("file,Date Created,Standardized Date\na.jpg,Octobre 1978,1998-10\n")
    assert ends(found.records[0]) == ("1978-10-01", "1978-10-31")
    assert "'1998-10'" in found.problems[0]


def test_a_column_flags_approximate_dates(inspect):
    found = inspect("file,date,date-is-approximate?\na.jpg,1939,Y\nb.jpg,1939,no\nc.jpg,1939,\n")
    assert [record.date.approximate for record in found.records] == [True, False, False]


def test_both_coordinates_in_one_cell(inspect):
    found = inspect('file,latitude,longitude,location\na.jpg,"46.7,-117.1",,\nb.jpg,,,"46.7,-117.1"\n')
    assert {(record.latitude, record.longitude) for record in found.records} == {(46.7, -117.1)}


def test_lists_in_cells(inspect):
    found = inspect(
        "file,subject,subject,tags,building\n"
        'a.jpg,farms; barns;,"Watkins, Carleton","snow, ice","Old Main; Moscow, Idaho"\n'
        'b.jpg,,,,"Old Main, Library"\nc.jpg,,,,Library\n'
    )
    assert set(found.records[0].keywords) == {"farms", "barns", "Watkins, Carleton", "snow", "ice"}
    assert [record.entities for record in found.records[:2]] == [
        ["Old Main", "Moscow, Idaho"],
        ["Old Main", "Library"],
    ]


def test_a_file_is_shown_by_as_much_of_its_path_as_tells_it_apart(inspect):
    cells = [
        "/objects/a.jpg",
        "Plaza mayor. gif",
        "https://example.org/1/native.jpg",
        "https://example.org/2/native.jpg",
    ]
    found = inspect("\n".join(["file", *cells]))
    assert [record.file for record in found.records] == [
        "a.jpg",
        "Plaza mayor.gif",
        "1/native.jpg",
        "2/native.jpg",
    ]


def test_prose_is_not_taken_for_a_catalogue(veduta, write):
    run = veduta("inspect", write("Dear colleagues\nThe scans are on the drive\n"))
    assert run.code == 2
    assert "does not look like a catalogue" in run.err


def test_inspect_prints_the_reading_and_writes_nothing(veduta, tmp_path):
    (tmp_path / "c.csv").write_text("Bild;Titel;Jahr;lat;lon\na.jpg;Rathaus;um 1920;51,34;12,37\n")
    found = veduta("inspect", tmp_path / "c.csv", "--json").json
    record = found["records"][0]
    assert (found["columns"]["file"], found["problems"]) == ("Bild", [])
    assert [record[key] for key in ("row", "file", "title", "latitude", "longitude")] == [
        2,
        "a.jpg",
        "Rathaus",
        51.34,
        12.37,
    ]
    assert record["date"] == {
        "text": "um 1920",
        "earliest": "1920-01-01",
        "latest": "1920-12-31",
        "approximate": True,
    }
    assert "a.jpg | Rathaus | um 1920 = 1920-01-01..1920-12-31" in veduta("inspect", tmp_path / "c.csv").out
    assert [path.name for path in tmp_path.iterdir()] == ["c.csv"]


def test_inspect_imports_no_torch(write):
    script = "import sys, veduta; veduta.Library().inspect(sys.argv[1]); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, write("file\na.jpg\n")]).returncode == 0
