import re

from app.settings import Settings
from tests.samples import ROOT


def test_the_docs_list_every_setting_and_no_other():
    listed = re.findall(r"^\| `BENCHTABLE_(\w+)` ", (ROOT / "docs/settings.md").read_text(), re.M)
    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


def test_the_default_database_is_in_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("BENCHTABLE_DATABASE_URL")
    monkeypatch.setattr("app.settings.user_data_path", lambda name, **_: tmp_path / name)
    url = Settings().database_url.get_secret_value()
    assert url == f"sqlite:///{tmp_path / 'benchtable' / 'benchtable.db'}"
