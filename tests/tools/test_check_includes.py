from check_includes import twice_defined, violations


def test_names_includes_that_go_the_wrong_way(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("motesmith_module(low)\nmotesmith_module(high low)\n")
    for path in ("src/low/a.cpp", "src/high/b.h", "app/main.cpp"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text('#include "low/a.h"\n#include "high/b.h"\n')
    assert list(violations(tmp_path)) == [
        "src/low/a.cpp:2: src/low may not use high",
        "app/main.cpp:1: app may not use low",
        "app/main.cpp:2: app may not use high",
    ]


def test_names_a_type_that_two_headers_define_in_one_namespace(tmp_path):
    (tmp_path / "src").mkdir()
    for name, space in ("a", "one"), ("b", "one::two"), ("c", "one"):
        (tmp_path / f"src/{name}.h").write_text(f"namespace {space} {{\nstruct Place {{}};\n}}\n")
    assert list(twice_defined(tmp_path)) == ["src/c.h: src/a.h defines one::Place too"]
