"""What is installed, and how it is extended."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.commands import Command
from tests.conftest import ROOT

FOLDERS = ("kg", "loaders", "analytics", "cypher")


@pytest.fixture
def clone(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / "clone" / folder)
    return tmp_path / "clone"


def test_the_wheel_has_one_import_name_and_every_file(clone, tmp_path):
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, clone)
    files = [path for folder in FOLDERS for path in (clone / folder).rglob("*.*") if path.suffix != ".pyc"]
    expected = {"kg/" + path.relative_to(clone).as_posix().removeprefix("kg/") for path in files}
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, clone], check=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {name for name in names if ".dist-info" not in name} == expected


def test_a_users_own_modules_do_not_get_in_the_way(cli, tmp_path):
    for folder in FOLDERS[1:]:
        (tmp_path / f"{folder}.py").write_text("raise SystemExit('the wrong module')")
    assert "FAMA1" in cli("rank", "genes", "600101", cwd=tmp_path).out


def test_the_docs_example_adds_a_kind_of_evidence_in_one_file(fresh, clone):
    example = re.search(r"(?s)```py\n(.*?)```", (ROOT / "docs/development.md").read_text())[1]
    (clone / "analytics/evidence/neighbourhood.py").write_text(example)
    command = Command(fresh.home)
    assert "neighbourhood: same chromosome, wide" in command("train", cwd=clone).out
    assert "lies on chromosome 2" in command("explain", "600209", "FAMB11", cwd=clone).out


def test_a_changed_constant_never_meets_the_old_cache(graph, clone):
    def ranking():
        return Command(graph.home)("rank", "genes", "600209", "--format", "tsv", cwd=clone).out

    before, file = ranking(), clone / "analytics/evidence/features.py"
    file.write_text(file.read_text().replace("NEAR = 50, 4", "NEAR = 3, 1"))
    assert ranking() != before


def test_a_clone_and_its_installation_share_their_caches(tmp_path):
    line = [sys.executable, "-c", "from kg.store.cache import code_checksum; print(code_checksum())"]
    assert subprocess.check_output(line, cwd=ROOT) == subprocess.check_output(line, cwd=tmp_path)
