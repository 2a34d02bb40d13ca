"""Class lists, as people type them and as schools export them."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenzi_pi.config.class_list import MAX_BYTES, preview
from tenzi_pi.errors import InputError
from tenzi_pi.party.people import MAX_PEOPLE
from tenzi_pi.text import name_key, tidy_name
from tenzi_pi.ui.words import worded

TWO = ["Ann Smith", "Bo Li"]
CLASS = ["Ann Smith", "José Núñez", "Zoë O’Brien"]
SHEET = "No,First name,Surname\n1,Ann,Smith\n2,José,Núñez\n3,Zoë,O’Brien\n"
GRADEBOOK = (
    "Student,ID,Login,Section,Essay (7)\n  Points Possible,,,,20\n"
    '"Smith, Ann",41,asmith,3C,18\n"Li, Bo",42,bli,3C,15\n"Student, Test",90,c0ffee,3C,'
)
CALL = (
    "Full Name\tAction\tWhen\nAnn Smith\tJoined\t3/4/2026, 1:00:00 PM\n"
    "Bo Li\tJoined\t3/4/2026, 1:00:00 PM\nAnn Smith\tLeft\t3/4/2026, 1:00:00 PM\n"
    "ann smith\tJoined\t3/4/2026, 1:09:30 PM"
)
FORM = "ID,Sent,Email,Name,Your child\n1,8:00,anonymous,,Ann Smith\n2,8:10,anonymous,,Bo Li"
TIMETABLE = "name\tlongName\tforeName\tborn\nSmithAnn\tSmith\tAnn\t1.2.17\nLiBo\tLi\tBo\t3.4.17"


def read(text, columns=(), seats=()):
    return preview(text.encode(), columns, seats)


def names(found):
    return [row.name for row in found.rows if row.ticked]


def notes(found):
    return [row.note and row.note.id.removeprefix("class_list.") for row in found.rows]


def workbook():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "Ann")
    return data.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_ending(separator, newline):
    found = read(SHEET.replace(",", separator).replace("\n", newline))
    assert (names(found), found.columns, found.is_certain) == (CLASS, [1, 2], True)
    assert found.headings == ["No", "First name", "Surname"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("people", [CLASS, ["Şule", "Ö", "Léa"], ["ÉÉÉÉ"], ["李"], ["👨‍👩‍👧"]])
def test_unicode_is_never_misread(encoding, people):
    found = preview("\n".join(people).encode(encoding))
    assert names(found) == people and not any(notes(found))


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
def test_an_old_encoding_is_guessed_aloud(encoding):
    found = preview("Ann\nFrançois\nJürgen\nRenée".encode(encoding))
    assert names(found) == ["Ann", "François", "Jürgen", "Renée"]
    assert notes(found) == ["", *["old_encoding"] * 3]


@pytest.mark.parametrize(
    "text",
    [
        "\n  Ann   Smith \n\n\u200bBo\xa0Li",
        "Ann Smith, Bo Li",
        "Ann Smith; Bo Li;",
        "Ann Smith, and Bo Li",
        "Ann Smith,\nBo Li,\n",
        "1. Ann Smith\n2) Bo Li",
        "1.\tAnn Smith\n2.\tBo Li",
        "• Ann Smith\n- Bo Li",
        '"Ann Smith" \r\n"Bo Li"\r\n',
        "\tAnn Smith\t\n\t\t\n\tBo Li\t\n",
        "Class 4B\nAnn Smith\nBo Li",
        "Class 4B\nAnn Smith, Bo Li",
        "Smith, Ann\nLi, Bo",
        "Smith, Ann; Li, Bo",
        "Name\nSmith, Ann\nBo Li",
        "Pupils\n\nName\nAnn Smith\nNAME:\nBo Li",
        "sep=;\nlast_name;firstName\nSmith;Ann\nLi;Bo",
        "First name, Surname\nAnn, Smith\nBo, Li",
        "Name,Surname\nAnn,Smith\nBo,Li",
        "Nom;Prénom\nSmith;Ann\nLi;Bo",
        "Фамилия,Имя\nSmith,Ann\nLi,Bo",
        "Name,First name\nAnn Smith,Ann\nBo Li,Bo",
        "Student,Name\n17,Ann Smith\n18,Bo Li",
        "Pupil,House\nAnn Smith,Oak\nBo Li,Ash",
        "Teacher name,Class name,Username,Student\nMs X,4B,as,Ann Smith\nMs X,4B,bl,Bo Li",
        "Oak, autumn\nMs X, room two\n;;\nName;Age\nSmith, Ann;9\n;\nLi, Bo;8",
        "Name,Age\nAnn Smith,9\n,77\nBo Li,8\nTotal,17",
        'Name,Notes\nAnn Smith,"nuts;\nbees;\nwasps;\ncats;"\nBo Li',
        "| Name | Age |\n|---|---|\n| Ann Smith | 9 |\n| Bo Li | 8 |",
        "ID,First Name,Preferred First Name,Last Name\nx1,Annabel,Ann,Smith\nx2,Bo,,Li",
        GRADEBOOK,
        CALL,
    ],
)
def test_a_list_loads_with_no_question(text):
    found = read(text)
    assert (names(found), found.is_certain) == (TWO, True)


@pytest.mark.parametrize(
    "text",
    [
        FORM,
        TIMETABLE,
        "Code*;Prénom usuel*;Autre prénom;Nom de naissance*\n07;Ann;;Smith\n08;Bo;;Li",
        "Name,Child's name\nAnn Smith,Cy Smith\nBo Li,Di Li",
        "1\tAnn\tSmith\t4B\n2\tBo\tLi\t4B",
        "Ann,Smith\nBo,Li",
        "Ann Smith,Student\nBo Li,Student",
    ],
)
def test_a_doubtful_table_has_a_best_choice_that_is_not_certain(text):
    found = read(text)
    assert (names(found), found.is_certain) == (TWO, False)


def test_every_row_is_shown_and_says_why_it_is_left_out():
    found = read(f"Spring term\n\n{GRADEBOOK}\n,43")
    left_out = ["above_header", "header", "not_a_name", "turned", "turned", "not_a_name", "no_name"]
    assert notes(found) == left_out
    assert [row.name for row in found.rows[:3]] == ["Spring term", "Student", "Points Possible"]
    assert {len(row.cells) for row in found.rows} == {len(found.headings)}


def test_a_row_that_runs_past_the_header_is_pointed_out():
    assert notes(read("Name,Age\nSmith,Ann,9\nBo Li,8")) == ["header", "past_header", ""]


def test_the_caller_may_choose_the_columns():
    assert names(read(SHEET, [2, 1]))[0] == "Smith Ann"
    for columns in [3], [-1], [1, 1], [0, 1, 2]:
        with pytest.raises(InputError, match="one column, or two"):
            read(SHEET, columns)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Tom, Dick and Harry", ["Tom", "Dick", "Harry"]),
        ("Ann, Bo, Cy,\nDi & Ed", ["Ann", "Bo", "Cy", "Di", "Ed"]),
        ("Guest\nPink\nLast", ["Guest", "Pink", "Last"]),
        ("Ann\nGuest\nBo", ["Ann", "Guest", "Bo"]),
        ("Guest, Ann\nLi, Bo", ["Ann Guest", "Bo Li"]),
        ("First name,Surname\nAnn,\nBo,\nCy,Li", ["Ann", "Bo", "Cy Li"]),
        (
            "Name\n007\n1.5\nNone\n=1+1\nAl King, Jr.",
            ["007", "1.5", "None", "=1+1", "Al King, Jr."],
        ),
    ],
)
def test_names_that_look_like_something_else(text, people):
    assert names(read(text)) == people


def test_one_who_rejoined_plays_once():
    assert notes(read(CALL, [0])) == ["header", "", "", "rejoined", "rejoined"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Form\nAnn,4B\nAnn,4B",
        "Name,ID,Last seen\nAnn,1,9:00\nAnn,2,9:30",
        "Name,Notes\nAnn,\nAnn,leaves at 2:30\nTotal,3:15",
        "Name,Geboren\nAnn,2017-01-02 00:00:00\nAnn,2017-03-04 00:00:00",
    ],
)
def test_namesakes_in_a_register_stay_two(text):
    found = read(text)
    assert names(found) == ["Ann", "Ann 2"] and "repeated" in notes(found)


def test_namesakes_are_numbered_without_taking_anybodys_name():
    found = read("Ann\nANN\nAnn 2\npink", seats=["Pink"])
    assert names(found) == ["Ann", "ANN 3", "Ann 2", "pink 2"]
    assert notes(found) == ["", "repeated", "", "seat"]


def test_long_names_keep_enough_of_the_surname():
    found = read("Alexandra Featherstone\nAlexandra Fitzwilliam\nMaximilian J Oppenheimer")
    assert names(found) == ["Alexandra Fe.", "Alexandra Fi.", "Maximilian O."]
    assert notes(found) == ["shortened"] * 3


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no names"),
        (workbook(), "save it as CSV"),
        (b"%PDF-1.7\nAnn", "save it as CSV"),
        (b"{\\rtf1 Ann}", "save it as CSV"),
        (bytes(range(256)), "save it as CSV"),
        (b'Name,Notes\nAnn,"nuts\nBo,', "row 2 has a stray quote"),
        (b"Ann\n" * (MAX_PEOPLE + 1), "201 names"),
        (b"A" * MAX_BYTES, "too long"),
        (b"1\n" * 3000, "too big"),
        (b"Name" + b",x" * 600 + b"\nAnn", "too big"),
        (b"\n" * (MAX_BYTES + 1), "256 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        preview(data)


PIECES = [*'\n\n\n,;\t" é\u200d\u0301\x1b', "Ann", "ANN", "Name", "Surname", " 2", "1. ", " and "]


@settings(max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "Wolfeschlegelstein"]), min_size=5).map("".join))
def test_any_text_gives_good_names_or_an_error(text):
    try:
        found = read(text, seats=["Ann"])
    except InputError:
        return
    people = names(found)
    assert all(name and tidy_name(name) == name for name in people)
    assert len({*map(name_key, ["Ann", *people])}) == len(people) + 1
    assert all(worded(row.note) or row.ticked for row in found.rows)


@pytest.fixture
def simulate(tenzi_pi, tmp_path, mocker):
    """Runs `simulate --people`, and returns its exit status, its people and its errors."""
    play = mocker.patch("tenzi_pi.virtual.simulation.simulate_tournament", return_value=[])

    def run(text, *columns):
        (path := tmp_path / "4b.csv").write_text(text, "utf-8")
        flags = [f"--name-column={column}" for column in columns]
        status, _, errors = tenzi_pi("simulate", "--people", path, "--json", *flags)
        return status, play.call_args and play.call_args.args[1], errors

    return run


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (FORM, [" your CHILD? "]),
        (FORM, [5]),
        (TIMETABLE, ["forename", 2]),
        (CALL, ["Full Name"]),
        ("Luokka\nEtunimi,Sukunimi\nAnn,Smith\nBo,Li", ["etunimi", "sukunimi"]),
        ("Ann,Smith\nBo,Li", [1, 2]),
    ],
)
def test_the_command_takes_columns_by_heading_or_number(simulate, text, columns):
    assert simulate(text, *columns)[:2] == (0, TWO)


@pytest.mark.parametrize(
    ("text", "columns", "said"),
    [
        (FORM, [], "4b.csv: it is not certain"),
        (FORM, [], '4 "Name", 5 "Your child"'),
        (FORM, ["Pupil"], '--name-column "Pupil" matches no column'),
        (FORM, [0], "matches no column"),
        (FORM, [6], "matches no column"),
        (FORM, [4], "names nobody"),
        ("Name,Age", [], "names nobody"),
        (FORM, [1, 2, 3], "once or twice"),
        ("Name,Name\nAnn,Cy\nBo,Di", ["name"], "more than one column"),
    ],
)
def test_the_command_says_what_is_wrong_with_the_columns(simulate, text, columns, said):
    status, _, errors = simulate(text, *columns)
    assert status == 2 and said in errors


def test_a_column_needs_a_list(tenzi_pi):
    status, _, errors = tenzi_pi("simulate", "--name-column", "Name")
    assert status == 2 and "--people" in errors


@pytest.mark.parametrize("text", ["Ann\nBo\nCy\x1b[2J\x9b", "A\x1b[2J\x9b,B\nAnn,Li\nBo,Do"])
def test_a_list_cannot_steer_the_terminal(simulate, text):
    errors = simulate(text)[2]
    assert "[2J" in errors and errors.replace("\n", "").isprintable()


def test_notes_stay_out_of_the_json(tenzi_pi, tmp_path):
    (path := tmp_path / "4b.csv").write_text(GRADEBOOK)
    _, lines, errors = tenzi_pi("simulate", "--people", path, "--json", "--seed=1")
    played = {name for line in lines.splitlines() for name in json.loads(line)["names"].values()}
    assert played == {*TWO} and "Points Possible" in errors
