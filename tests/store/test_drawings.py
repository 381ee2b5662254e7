import os

from ctc_store import drawings
from ctc_store.drawings import Drawing


def test_each_style_has_a_file_and_the_oldest_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(drawings, "_MOST_KEPT", 3)
    shared = {"of": "classification", "format": "png", "folder": tmp_path, "shown": []}
    made = [Drawing(**shared, style={"columns": columns}) for columns in range(1, 6)]
    for second, drawing in enumerate(made):
        drawing.keep(b"drawn")
        os.utime(drawing.path, (second, second))
    assert [drawing.path.exists() for drawing in made] == [False, False, True, True, True]
