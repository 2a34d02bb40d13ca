"""Class lists, as people type them and as spreadsheets save them."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenzi_pi.config import reader
from tenzi_pi.config.class_list import MAX_BYTES, MAX_PEOPLE, load_class_list, read_class_list
from tenzi_pi.errors import InputError

CLASS = ["Ann Smith", "José Núñez", "Zoë O’Brien"]
SHEET = "No,First name,Surname\n1,Ann,Smith\n2,José,Núñez\n3,Zoë,O’Brien\n"


def read(text, taken=()):
    return read_class_list(text.encode(), taken)


def workbook():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "Ann")
    return data.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_ending(separator, newline):
    assert read(SHEET.replace(",", separator).replace("\n", newline)).names == CLASS


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])
def test_unicode_needs_no_guess(encoding, mark):
    assert read_class_list((mark + "\n".join(CLASS)).encode(encoding)) == (CLASS, [])


@pytest.mark.parametrize("names", [CLASS, ["María"], ["D’Arcy"], ["Jürgen", "Émile"]])
@pytest.mark.parametrize(("encoding", "said"), [("cp1252", "Windows"), ("mac_roman", "Mac")])
def test_an_old_encoding_is_guessed_aloud(names, encoding, said):
    found, (note,) = read_class_list("\n".join(names).encode(encoding))
    assert found == names and said in note


@pytest.mark.parametrize(
    "text",
    [
        "\n  Ann   Smith \n\n\u200bBo\xa0Li",
        "Ann Smith, Bo Li",
        "Ann Smith; Bo Li;",
        "Ann Smith, and Bo Li",
        "Ann Smith,\nBo Li,\n",
        "1. Ann Smith\n2) Bo Li",
        "• Ann Smith\n- Bo Li",
        '"Ann Smith" \r\n"Bo Li"\r\n',
        "\tAnn Smith\t\n\t\t\n\tBo Li\t\n",
        "FULL NAME\nAnn Smith\nFULL NAME\nBo Li",
        "Pupil's name:\nAnn Smith\nBo Li",
        "sep=:\nlast_name:firstName\nSmith:Ann\nLi:Bo",
        "Name,Surname\nAnn,Smith\nBo,Li",
        "Name;Vorname\nSmith;Ann\nLi;Bo",
        "Name,First name\nAnn Smith,Ann\nBo Li,Bo",
    ],
)
def test_a_list_that_leaves_no_doubt_has_no_notes(text):
    assert read(text) == (["Ann Smith", "Bo Li"], [])


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        (
            "Teacher name,Class name,Username,Student\nMs X,4B,as,Ann Smith\nMs X,4B,bl,Bo Li",
            "User",
        ),
        ("Student,Name\n17,Ann Smith\n18,Bo Li", "Student"),
        ("Pupils\n\nName\nAnn Smith\nBo Li", "Pupils"),
        ("Oak, autumn, 2026\n;;\nid;name\n1;Ann Smith\n;\n2;Bo Li", "Oak"),
        ("Class 4B\nAnn Smith\nBo Li", "Class 4B"),
        ("Name,Age\nAnn Smith,9\nBo Li,8\nTotal,17", "Total"),
        ("Name,Age\nAnn Smith,9\n,77\nBo Li,8", "77"),
        ('Name,Notes\nAnn Smith,"nuts,\nbees"\nBo Li', "Notes"),
        ("Smith, Ann\nLi, Bo", "Smith, Ann"),
        ("Name\nSmith, Ann\nBo Li", "Smith, Ann"),
        ('Name,Age\n"Smith, Ann",9\n"Li, Bo",8', "Smith, Ann"),
        ("Class 4B\nAnn Smith, Bo Li", "each comma"),
        ("Smith, Ann; Li, Bo", "Smith, Ann"),
        ("1\tAnn\tSmith\tF\n2\tBo\tLi\tM", "No column"),
        ("4B,Ann Smith,Red\n4B,Bo Li,Blue", "No column"),
    ],
)
def test_what_is_guessed_or_left_out_is_noted(text, noted):
    names, notes = read(text)
    assert names == ["Ann Smith", "Bo Li"]
    assert any(noted in note for note in notes)


def test_a_typed_list_may_run_over_lines():
    assert read("Ann, Bo, Cy,\nDi, Ed").names == ["Ann", "Bo", "Cy", "Di", "Ed"]


def test_names_stay_text():
    names = [
        "007",
        "1.5",
        "NA",
        "None",
        "TRUE",
        "=1+1",
        "<b>x</b>",
        "Player 1",
        "李",
        "Al King, Jr.",
    ]
    assert read("\n".join(["Name", *names])) == (names, [])


def test_namesakes_are_numbered_without_taking_anybodys_name():
    names, notes = read("Ann\nANN\nAnn 2\nBo", taken=["bo"])
    assert names == ["Ann", "ANN 3", "Ann 2", "Bo 2"]
    assert notes[1:] == ['"Bo" is shown as "Bo 2", because that name is taken.']


def test_long_names_keep_enough_of_the_surname():
    names, notes = read("Alexandra Featherstone\nAlexandra Fitzwilliam\nMaximilian J Oppenheimer")
    assert names == ["Alexandra Fe.", "Alexandra Fi.", "Maximilian O."]
    assert len(notes) == 3


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no names"),
        (b"Name,Age\n,\n", "no names"),
        (workbook(), "save it as CSV"),
        (b"%PDF-1.7\nAnn", "save it as CSV"),
        (b"{\\rtf1 Ann}", "save it as CSV"),
        (b"Teacher name,Username\nMs X,as", 'head one "Name"'),
        (b"1,2\n3,4", 'head one "Name"'),
        (b'Name,Notes\nAnn,"nuts\nBo,', "line 2 has a stray quote"),
        (b"Ann\x1b[2J", "printable"),
        (b"Ann\n" * (MAX_PEOPLE + 1), "201 names"),
        (b"A" * MAX_BYTES, "too long"),
        (b"\n" * (MAX_BYTES + 1), "256 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_class_list(data)


def test_a_file_is_loaded_or_named(tmp_path):
    with pytest.raises(InputError, match=r"4b\.csv: cannot be read"):
        load_class_list(path := tmp_path / "4b.csv")
    path.write_text("Ann\nBo")
    assert load_class_list(path, ["Bo"]).names == ["Ann", "Bo 2"]


PIECES = [
    *'\n\n\n,;\t" é\u200d',
    "Ann",
    "ANN",
    "Name",
    "Surname",
    " 2",
    "1. ",
    "Wolfeschlegelstein",
]


@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40).map("".join))
def test_any_text_gives_good_names_or_an_error(text):
    try:
        names = read(text, taken=["Ann"]).names
    except InputError:
        return
    assert [reader.name(name, "name") for name in names] == names
    assert len({"ann", *map(str.casefold, names)}) == len(names) + 1
