import pytest

from parsers import InputError, LimitError, Limits

ROWS = [
    {"name": "device_generate<xorwow,default,poisson(lambda=10.0)>", "real_time": 1},
    {"name": "device_generate<xorwow,dynamic,poisson(lambda=100.0)>", "real_time": 2},
    {"name": "device_generate<mtgp32,default,uniform-uint>", "real_time": 3, "a>b": 7},
    {"name": "copy/8k", "real_time": 4, "label": "a,b"},
    {"name": "copy/64", "real_time": 5, "fails,%": 0.5},
    {"name": "copy/512", "real_time": 0, "error_occurred": True},
]


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        (["engine=xorwow,mtgp32"], [0, 1, 2]),
        (["engine == mtgp32"], [2]),
        (["engine = xorwow , mtgp32"], [0, 1, 2]),
        (["lambda>=10"], [0, 1]),
        (["lambda<100"], [0]),
        (["lambda=1e1,"], [0, 2, 3, 4, 5]),
        (["lambda="], [2, 3, 4, 5]),
        (["lambda!="], [0, 1]),
        (["mode!=dynamic"], [0, 2, 3, 4, 5]),
        (["name~^copy/\\d+$"], [4, 5]),
        (["name!~copy", "real_time>1"], [1, 2]),
        (["name~lambda=100"], [1]),
        (["arg_1>100"], [5]),
        (["arg_1=64"], [4]),
        (['label="a,b"'], [3]),
        ([f"name={ROWS[2]['name']}"], [2]),
        (["a>b=7"], [2]),
        (["fails,%>0"], [4]),
        (["error_occurred=true"], [5]),
        (["error_occurred=false"], [0, 1, 2, 3, 4]),
        (["iterations>0"], []),
        (["engine=__import__('os').system('true')"], []),
    ],
)
def test_a_condition_keeps_the_rows_that_meet_it(cells, conditions, kept):
    found = cells(ROWS, where=conditions, columns=["name"])
    assert found == [("name",), *((ROWS[n]["name"],) for n in kept)]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("engin=x", 'no column "engin"; the columns are "engine", "distribution"'),
        ("engine", "has no operator"),
        ("lambda>ten", '"lambda" holds numbers, but "ten" is not one'),
        ("lambda>", "nothing to compare with"),
        ("error_occurred=maybe", "true or false"),
        ("name~(", "is not valid"),
    ],
)
def test_a_bad_condition_is_explained(shaped, condition, message):
    with pytest.raises(InputError, match=message):
        shaped(ROWS, where=[condition])


def test_a_runaway_expression_is_stopped(shaped):
    rows = [{"name": "a" * 60 + "!", "real_time": 1}]
    with pytest.raises(LimitError, match="BENCHTABLE_MATCH_SECONDS"):
        shaped(rows, where=["name~(a|aa)+$"], limits=Limits(match_seconds=0.05))


def test_comparing_times_in_several_units_is_warned_of(shaped):
    rows = [{"name": unit, "real_time": 1, "time_unit": unit} for unit in ("ms", "ns")]
    assert "real_time_ns has one unit" in shaped(rows, where=["real_time<5"]).warnings[0]
    assert shaped(rows, where=["real_time_ns<5"]).warnings == []


@pytest.mark.parametrize(("condition", "meant"), [("engine<>xorwow", "!="), ("engine=~xor", "~")])
def test_another_languages_operator_is_refused_and_not_misread(shaped, condition, meant):
    with pytest.raises(InputError, match=f"is not an operator; write {meant},"):
        shaped(ROWS, where=[condition])
