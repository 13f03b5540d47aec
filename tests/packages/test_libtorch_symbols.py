"""What libtorch's symbols alone say about the errors that its extensions meet."""

from harness import changes_of

ZEROS = (
    "_ZN2at4_ops5zeros4callEN3c108ArrayRefINS2_6SymIntEEENS2_8optionalINS2_10ScalarTypeEEE"
    "NS6_INS2_6LayoutEEENS6_INS2_6DeviceEEENS6_IbEE"
)


def snapshots(releases, *versions):
    return [
        releases.snapshot(f"conda:libtorch={each}", "--evidence", "symbols") for each in versions
    ]


def store(releases, package, paths):
    for path in paths:
        releases.sigtrail.run("add", path, "--package", package, status=0)


def test_one_replaced_type_explains_hundreds_of_symbols(releases):
    report = releases.sigtrail.json("diff", *snapshots(releases, "2.5.1", "2.6.0"))
    (cause,) = changes_of(report, "c10::basic_string_view", "type-replaced")
    assert cause["new"] == "std::basic_string_view"
    assert len(cause["affects"]) > 600
    others = [
        each for each in report["changes"] if "c10::basic_string_view<" in (each["old"] or "")
    ]
    assert len(others) < 10
    assert not any(change["name"].startswith("_Z") for change in report["changes"])


def test_a_missing_symbol_leads_to_its_cause(releases):
    paths = snapshots(releases, "2.1.2", "2.3.0")
    (cause,) = changes_of(releases.sigtrail.json("diff", *paths), "c10::optional", "type-replaced")
    assert cause["new"] == "std::optional" and "at::_ops::zeros::call" in cause["affects"]
    store(releases, "libtorch-optional", paths)
    (match,) = releases.when(ZEROS, "libtorch-optional")
    assert match["present"] == [["2.1.2", "2.1.2"]]
    (event,) = match["events"]
    assert event["kind"] == "signature-changed" and "rebuild" in event["hint"]
    assert [each["old"] for each in event["details"] if each["kind"] == "cause"] == [
        "c10::optional"
    ]
    cause, works, hint = releases.explain(f"undefined symbol: {ZEROS}", "libtorch-optional")
    assert (cause, works) == ("changed", [["2.1.2", "2.1.2"]]) and "rebuild" in hint


def test_a_function_that_became_inline_loses_its_symbol(releases):
    store(releases, "libtorch-inline", snapshots(releases, "2.8.0", "2.9.1"))
    (match,) = releases.when("_ZNK3c106SymInt6sym_neERKS0_", "libtorch-inline")
    assert match["present"] == [["2.8.0", "2.8.0"]]
    (named,) = releases.when("SymInt::sym_ne", "libtorch-inline")
    assert named["name"] == "c10::SymInt::sym_ne"
    assert [event["breaks"] for event in named["events"]] == [["binary"]]
    _, works, hint = releases.explain(
        "undefined symbol: _ZNK3c106SymInt6sym_neERKS0_", "libtorch-inline"
    )
    assert works == [["2.8.0", "2.8.0"]] and "rebuild" in hint
    error = "undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSsb"
    assert releases.explain(error, "libtorch-inline")[:2] == ("build-variant", [])


def test_an_extension_loads_with_a_range_of_releases(releases):
    store(releases, "libtorch-range", snapshots(releases, "2.5.1", "2.6.0", "2.8.0", "2.9.1"))
    (package,) = releases.sigtrail.json(
        "compat", "conda:transformer-engine-torch=2.5", "--package", "libtorch-range"
    )["packages"]
    assert package["works"] == [["2.6.0", "2.8.0"]]
    assert [each["name"].split("(")[0] for each in package["blockers"]] == [
        "c10::StorageImpl::throw_data_ptr_access_error",
        "c10::SymInt::sym_ne",
    ]
    assert sum("cuda" in each["name"].lower() for each in package["unchecked"]) == 8
