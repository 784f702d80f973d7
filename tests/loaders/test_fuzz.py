"""Any input gives a result, or an InputError that names the file, in time that grows with its length."""

import os
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kg.loaders.reading.report import InputError
from tests.loaders.readers import KINDS, values
from tests.loaders.samples import SAMPLES
from tests.loaders.test_formats import SAVED

fuzzed = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 25)),
    suppress_health_check=list(HealthCheck),
)
PIECES = [*"\t\n\r,;| \"'#!-.:()[]{}<>\0\x1f²é", "", "NaN", "1e999", "1,234", "9" * 30, "-1", "0", "gene", "\n\n"]


def read_or_refuse(kind, content, name="file.txt"):
    try:
        values(kind, content, name)
    except InputError as error:
        assert name in str(error)


def names_of(kind):
    return st.sampled_from([name for name, sample in SAMPLES.items() if sample.kind == kind])


@st.composite
def mutations(draw, content, pieces):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        content = content[:start] + draw(pieces) + content[start + draw(st.sampled_from([0, 1, 3, 8, 30, 999])) :]
    return content


@pytest.mark.parametrize("kind", KINDS)
@fuzzed
@given(data=st.data())
def test_mutated_text(kind, data):
    name = data.draw(names_of(kind))
    read_or_refuse(kind, data.draw(mutations(SAMPLES[name].text, st.sampled_from(PIECES) | st.text(max_size=5))), name)


@pytest.mark.parametrize("kind", KINDS)
@fuzzed
@given(content=st.binary(max_size=60))
def test_any_bytes(kind, content):
    read_or_refuse(kind, content)


@pytest.mark.parametrize("way", ["gzip", "bzip2", "xz", "zip", "xlsx", "UTF-16"])
@fuzzed
@given(data=st.data())
def test_mutated_container(way, data):
    packed = SAVED[way](SAMPLES["edges.csv"].text)
    start, patch = data.draw(st.integers(0, len(packed))), data.draw(st.binary(min_size=1, max_size=4))
    read_or_refuse("interactions", packed[:start] + patch + packed[start + len(patch) :])


@pytest.mark.parametrize(
    ("name", "at", "unit"),
    [
        ("mitab.txt", "P90001-2", "a:"),
        ("morbidmap.tsv", "syndrome", "(3)"),
        ("morbidmap.tsv", "syndrome", ";"),
        ("morbidmap.tsv", "syndrome", " "),
        ("phenotypes.tsv", "syndrome", "A"),
        ("entrez_list.txt", "9002", "0"),
        ("edges.csv", "0.9", "1,"),
    ],
)
def test_a_long_cell_is_quick(name, at, unit):
    kind, text, _ = SAMPLES[name]
    started = time.process_time()
    read_or_refuse(kind, text.replace(at, unit * 30_000 + "x"), name)
    assert time.process_time() - started < 3
